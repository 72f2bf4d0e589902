package report

import (
	"fmt"
	"slices"
	"strings"

	"github.com/callpact/callpact/internal/contract"
	"github.com/callpact/callpact/internal/contract/judge"
	"github.com/callpact/callpact/internal/format/goldenfile"
	"github.com/callpact/callpact/internal/format/suite"
	"github.com/callpact/callpact/internal/gate/outcome"
	"github.com/callpact/callpact/internal/report/terminal"
)

func hasChanges(r *outcome.Report) bool {
	return slices.ContainsFunc(r.Runs, func(run *outcome.Run) bool { return len(run.Changes) > 0 })
}

// headline says how the replay ended. It has figures only if they are all one model's.
func headline(r *outcome.Report) string {
	regressed := slices.ContainsFunc(r.Runs, (*outcome.Run).Regressed)
	switch status := r.Status(); {
	case status == outcome.Failed:
		return "A suite's program failed"
	case status == outcome.Stale && regressed:
		return "Verdicts regressed, and recordings are stale or missing"
	case status == outcome.Stale:
		return "Recordings are stale or missing"
	case onlyLead(r) != "":
		return strings.TrimSuffix(onlyLead(r), ".")
	case regressed:
		return "Verdicts regressed"
	case hasChanges(r):
		return "Verdicts changed, and none regressed"
	case status == outcome.Clean:
		return "Every verdict matches its golden"
	}
	return "No verdict changed, but the gate fails"
}

// onlyLead returns the lead of the one run that has changed, unless something else fails the gate.
func onlyLead(r *outcome.Report) string {
	changed := slices.DeleteFunc(slices.Clone(r.Runs), func(run *outcome.Run) bool {
		return len(run.Changes)+len(runStates(run)) == 0
	})
	if len(changed) != 1 || len(r.Retired) > 0 || changed[0].Status() > outcome.Differs {
		return ""
	}
	run := changed[0]
	hasOtherFault := len(run.Unacceptable) > 0 || slices.ContainsFunc(run.Changes, outcome.Change.IsRegression)
	if hasOtherFault && !run.Regressed() {
		return ""
	}
	return lead(run)
}

func runName(run *outcome.Figures) string { return run.Suite.Name + " · " + Label(run) }

// axisTitles name goldenfile.Axes.
var axisTitles = [...]string{"buckets", "results", "expectations"}

// tallyLines returns a run's figures, one line for each axis that has any.
func tallyLines(run *outcome.Figures) (lines []string) {
	for i, axis := range goldenfile.Axes {
		if figures := counts(run, axis); len(figures) > 0 {
			lines = append(lines, axisTitles[i]+": "+joinCounts(figures))
		}
	}
	return lines
}

func joinCounts(figures []count) string {
	parts := make([]string, len(figures))
	for i, c := range figures {
		parts[i] = c.String()
	}
	return strings.Join(parts, ", ")
}

// passes sets what a schema check lets through against what the whole contract does.
func passes(t *goldenfile.Tally) string {
	valid := t.Of(judge.Valid)
	return fmt.Sprintf(
		"a schema check passes %d of %d, the contract passes %d",
		valid+t.Of(judge.SemanticViolation), t.Samples, valid,
	)
}

// card is one model's part of either report, as every format shows it.
type card struct {
	*outcome.Figures
	// lead may be "".
	size, lead string
	notes      []string
}

func cardOf(run *outcome.Run) card { return card{&run.Figures, size(run), lead(run), notes(run)} }

// allNotes adds the oracle's abstentions, for formats that have no room for them in the tally.
func (c card) allNotes() []string {
	if c.Abstained == 0 {
		return c.notes
	}
	abstained := "oracle_abstained: only one schema checker answered on " + terminal.Count(c.Abstained, "call")
	return append(slices.Clip(c.notes), abstained)
}

func (c card) lines() []string {
	lines := slices.Concat([]string{c.lead, c.size}, tallyLines(c.Figures), c.allNotes())
	return slices.DeleteFunc(lines, func(line string) bool { return line == "" })
}

// pendingNote names a suite's pending cases, with their reasons.
func pendingNote(source func(id string) *suite.Case, ids []string) string {
	var reasons []string
	for _, id := range ids {
		reasons = append(reasons, id+" ("+source(id).Pending+")")
	}
	return "pending: " + terminal.Some(reasons)
}

// noGolden stands for all the changes of a run that has never been accepted.
func noGolden(run *outcome.Run) string {
	return placedIn(terminal.Count(len(run.Changes), "recording")+", for there is no golden yet", run.Golden)
}

// hasCause is false for a whole case that came or went, which is its own cause.
func hasCause(c outcome.Change) bool {
	return c.Call > 0 || c.Axis != outcome.BucketAxis || c.Before.Tool == contract.AnswerName ||
		c.After.Tool == contract.AnswerName
}

// changeLines returns a change with its findings and its cause.
func changeLines(c outcome.Change) []string {
	lines := []string{strings.TrimSpace(transition(c))}
	for _, finding := range c.Findings {
		lines = append(lines, FindingLine(finding))
	}
	if c.StillMisses != nil {
		lines = append(lines, stillMisses+" "+missedLine(c))
	}
	if evidence := evidenceLine(c); evidence != "" {
		lines = append(lines, evidence)
	}
	if hasCause(c) {
		lines = append(lines, "cause: "+causeLine(c))
	}
	return lines
}

// runStates names, in a word or two each, what fails a run besides its changes.
func runStates(run *outcome.Run) (states []string) {
	for _, state := range []struct {
		name  string
		holds bool
	}{
		{"failed", len(run.Failures) > 0}, {"stale", len(run.Stale) > 0}, {"missing", len(run.Missing) > 0},
		{"cannot be accepted", len(run.Unacceptable) > 0}, {"wrong tally", run.WrongTally},
		{"dropped as a whole", run.Dropped()},
	} {
		if state.holds {
			states = append(states, state.name)
		}
	}
	return states
}

// changeSummary counts a run's changed cases by kind, as in "2 regressed".
func changeSummary(run *outcome.Run) (parts []string) {
	for _, cases := range streaks(changedCases(run), changedCase.kind) {
		parts = append(parts, fmt.Sprintf("%d %s", len(cases), cases[0].kind()))
	}
	return parts
}

// opening is how either report begins, and what it leaves to be done.
type opening struct {
	verb, headline, base string
	status               outcome.Status
	// byChance says that only luck keeps the status from being clean.
	byChance bool
	steps    []advice
}

func openingOf(r *outcome.Report) opening {
	return opening{
		verb:     "replay",
		headline: headline(r),
		base:     r.Base,
		status:   r.Status(),
		byChance: onlyByChance(r),
		steps:    nextSteps(r),
	}
}
