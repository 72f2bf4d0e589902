package report

import (
	"slices"
	"strings"

	"github.com/callpact/callpact/internal/format/goldenfile"
	"github.com/callpact/callpact/internal/run/outcome"
)

// changedCase is one case with all its changes, the gravest first.
type changedCase struct {
	changes []outcome.Change
	// stillMisses are the clauses of an expectation that was missed before, and is today.
	stillMisses []string
}

func (c changedCase) kind() string { return c.changes[0].Kind }

// changedCases lists each of a run's changed cases once, under the kind of its gravest change.
func changedCases(run *outcome.Run) [][]changedCase {
	var cases []changedCase
	indexes := map[goldenfile.Key]int{}
	for _, c := range run.Changes {
		if _, known := indexes[c.Key]; !known {
			indexes[c.Key], cases = len(cases), append(cases, changedCase{})
		}
		cases[indexes[c.Key]].changes = append(cases[indexes[c.Key]].changes, c)
	}
	onExpectation := func(c outcome.Change) bool {
		return c.Axis == outcome.ExpectationAxis || c.Kind == outcome.New && !hasCause(c)
	}
	for i := range run.Cases {
		if at, changed := indexes[run.Cases[i].Key]; changed && !slices.ContainsFunc(cases[at].changes, onExpectation) {
			cases[at].stillMisses = run.Cases[i].Misses
		}
	}
	return streaks(cases, changedCase.kind)
}

func (m *markdown) changedCase(c changedCase) {
	m.change("- **"+m.code(c.changes[0].String())+"**", c.changes[0])
	shown := min(len(c.changes), max(m.entries/4, 4))
	for _, also := range c.changes[1:shown] {
		m.change("  - _also "+also.Kind+":_", also)
	}
	if shown < len(c.changes) {
		m.cut = true
		m.line("  - …")
	}
	if len(c.stillMisses) > 0 {
		m.line("  - **still misses its expectation:** %s", m.code(strings.Join(c.stillMisses, ", ")))
	}
}

// foldQuietSuites names in one line the suites with nothing to review, and returns the runs of the others.
// Where all are quiet, their figures are all that there is to show.
func (m *markdown) foldQuietSuites(r *outcome.Report) (runs []*outcome.Run) {
	var quiet []string
	for _, s := range bySuite(r) {
		if slices.ContainsFunc(s.runs, func(run *outcome.Run) bool { return run.Traffic != nil || len(run.Changes)+len(runStates(run)) > 0 }) {
			runs = append(runs, s.runs...)
		} else {
			quiet = append(quiet, m.code(s.Name))
		}
	}
	if len(runs) == 0 {
		return r.Runs
	}
	if len(quiet) > 0 {
		m.line("\nNo verdict changed in %s.", strings.Join(m.someLines(quiet), ", "))
	}
	return runs
}
