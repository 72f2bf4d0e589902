package report

import (
	"fmt"
	"slices"
	"strings"

	"github.com/callpact/callpact/internal/gate/outcome"
	"github.com/callpact/callpact/internal/report/terminal"
)

const rerecordedTitle = "Recorded again"

// changes writes the lists of one kind, under headings of that level.
func (m *markdown) changes(level string, lists []changeList, kind string) {
	lists = slices.DeleteFunc(slices.Clone(lists), func(l changeList) bool { return l.kind() != kind })
	for _, l := range lists[:m.allowed(len(lists), m.runs)] {
		m.line(
			"\n%s %s: %s · %s%s\n",
			level,
			capitalised(kind),
			m.code(l.run.Suite.Name),
			m.code(l.run.Model),
			origin(&l.run.Figures),
		)
		if kind == outcome.Flaky {
			m.flaky(l.cases)
		} else if l.run.HasGolden {
			m.list(len(l.cases), m.entries, true, func(i int) { m.changedCase(l.cases[i]) })
		} else {
			m.line("- %s", m.prose(noGolden(l.run)))
		}
	}
}

// allowed returns how many entries of a list are written.
func (m *markdown) allowed(length, limit int) int {
	m.cut = m.cut || length > limit
	return min(length, limit)
}

func (m *markdown) editedGroups(groups []*editedGroup) {
	for _, g := range groups[:m.allowed(len(groups), m.entries)] {
		m.line(
			"\n### %s after %s\n",
			rerecordedTitle,
			map[bool]string{true: "an edit", false: "these edits"}[len(g.edits) == 1],
		)
		m.list(len(g.edits), m.entries, true, func(i int) {
			t := causeTrouble(rerecordedTitle, g.suiteRuns, g.edits[i])
			if slices.Equal(g.edits[i].touches, g.edits[0].touches) {
				t.remarks = nil // the lists below name them
			}
			m.trouble(t)
		})
		for _, kind := range outcome.Kinds {
			m.changes("####", g.lists, kind)
		}
	}
}

func (m *markdown) changedCase(c changedCase) {
	var causes []string
	shown := m.allowed(len(c), max(m.entries/4, 4))
	for i, change := range c[:shown] {
		lead := "- **" + m.code(change.String()) + "**"
		if i > 0 && change.Key == c[0].Key {
			lead = "  - _also " + change.Kind + ":_"
		} else if i > 0 {
			lead = fmt.Sprintf("  - _sample %d %s:_", change.Sample, change.Kind)
		}
		m.change(lead, change)
		// The edits stand above the case.
		rest := change
		rest.Causes = slices.DeleteFunc(slices.Clone(change.Causes), func(cause outcome.Cause) bool {
			return repeatsEdit(change, cause)
		})
		line := causeLine(rest)
		if hasCause(change) && (len(rest.Causes) > 0 || len(change.Causes) == 0) &&
			!slices.Contains(causes, line) {
			causes = append(causes, line)
		}
	}
	if shown < len(c) {
		m.line("  - …")
	}
	if i := slices.IndexFunc(c, func(change outcome.Change) bool { return change.StillMisses != nil }); i >= 0 {
		m.line("  - **%s** %s", stillMisses, m.prose(missedLine(c[i])))
	}
	if evidence := evidenceLine(c[0]); evidence != "" {
		m.line("  - _evidence:_ %s", m.prose(evidence))
	}
	for _, cause := range causes {
		m.line("  - _cause:_ %s", m.prose(cause))
	}
}

func (m *markdown) change(lead string, c outcome.Change) {
	m.line("%s %s", lead, m.prose(strings.TrimSpace(transition(c))))
	indent := "  "
	if strings.HasPrefix(lead, indent) {
		indent += indent
	}
	shown := min(len(c.Findings), openEntries)
	for _, f := range c.Findings[:shown] {
		m.line("%s- %s%s: %s", indent, m.code(f.Clause), m.prose(Placed("", f.Spot)), m.prose(f.Message))
	}
	if shown < len(c.Findings) {
		m.line("%s- … and %s", indent, terminal.Count(len(c.Findings)-shown, "more finding"))
	}
}

// splitQuietSuites sets apart the suites with nothing to review. Where all are quiet, their figures are all that there
// is to show.
func (m *markdown) splitQuietSuites(r *outcome.Report) (runs []*outcome.Run, quiet []suiteRuns) {
	for _, s := range bySuite(r) {
		if slices.ContainsFunc(s.runs, func(run *outcome.Run) bool {
			return len(run.Changes)+len(runStates(run)) > 0
		}) {
			runs = append(runs, s.runs...)
		} else {
			quiet = append(quiet, s)
		}
	}
	if len(runs) == 0 || m.unfolded {
		return r.Runs, nil
	}
	return runs, quiet
}

// quietSuites names them in one line. Of their notes it keeps only that something was not checked.
func (m *markdown) quietSuites(quiet []suiteRuns) {
	var names []string
	for _, s := range quiet {
		name := m.code(s.Name)
		if slices.ContainsFunc(s.runs, func(run *outcome.Run) bool {
			return slices.ContainsFunc(notes(run), func(note string) bool {
				return strings.HasPrefix(note, outcome.Narrowed)
			})
		}) {
			name += " (not all was checked, and `--all` says what)"
		}
		names = append(names, name)
	}
	if names != nil {
		m.line("\nNo verdict changed in %s.", strings.Join(m.someLines(names), ", "))
	}
}

// flaky folds them all, with a line for each.
func (m *markdown) flaky(cases []changedCase) {
	m.line("<details><summary>Show %s</summary>\n", terminal.Count(len(cases), "case"))
	for _, c := range cases[:m.allowed(len(cases), m.entries)] {
		m.line("- **%s** asked again, %s", m.code(c[0].Case), countsLine(c[0].Retest.Counts))
	}
	m.line("\n</details>")
}
