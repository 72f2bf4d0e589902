package report

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/callpact/callpact/internal/format/suite"
	"github.com/callpact/callpact/internal/gate/outcome"
	"github.com/callpact/callpact/internal/report/terminal"
	"github.com/callpact/callpact/internal/shadow"
)

// advice is one thing to do for the gate to pass: a sentence that leads to a command.
type advice struct{ sentence, command string }

func (s advice) String() string { return s.sentence + " " + s.command }

// nextSteps returns what must be done for the gate to pass. It is empty for a clean report.
func nextSteps(r *outcome.Report) []advice {
	return slices.Concat(mendingSteps(r), confirmSteps(r), acceptSteps(r), pruneSteps(r))
}

// closingLines returns the next steps as text, or else the conclusion.
func closingLines(r *outcome.Report) (lines []string) {
	for _, s := range nextSteps(r) {
		lines = append(lines, s.String())
	}
	if len(lines) == len(confirmSteps(r)) {
		return slices.Insert(lines, 0, conclusion(r))
	}
	return lines
}

func mendingSteps(r *outcome.Report) (steps []advice) {
	for _, run := range r.Runs {
		name := terminal.Argument(run.Suite.Name)
		if left := leavingSteps(run); left != nil {
			steps = append(steps, left...)
		} else if len(run.Stale)+len(run.Missing) > 0 {
			steps = append(
				steps,
				advice{"Recordings are stale or missing. Record them with:", recordCommand(&run.Figures)},
			)
		}
		if run.Tally.Cases == 0 && len(run.Missing) > 0 && run.Suite.Listed(run.Model) == nil {
			steps = append(steps, advice{"Or remove that orphan golden with:", "callpact prune " + name})
		}
		if len(run.Failures) > 0 {
			sentence := fmt.Sprintf(
				"The suite's program failed in %s of %s. Mend it, or replay without it with:",
				terminal.Count(len(run.Failures), "case"), run.Model,
			)
			steps = append(steps, advice{sentence, "callpact replay --no-exec"})
		}
		if len(run.Unacceptable) > 0 {
			sentence := fmt.Sprintf(
				"%s of %s cannot be accepted. See the first with:",
				terminal.Count(len(run.Unacceptable), "case"), run.Model,
			)
			steps = append(
				steps,
				advice{sentence, "callpact show " + name + " " + terminal.Argument(run.Unacceptable[0].Case)},
			)
		}
	}
	for _, gap := range r.Unrecorded {
		if len(gap.Cases) > 0 && len(r.Strays) > 0 {
			var moves []string
			for _, stray := range r.Strays {
				if path.Base(stray) == path.Base(r.Strays[0]) {
					moves = append(
						moves,
						"git mv "+terminal.Argument(stray)+" "+terminal.Argument(path.Dir(stray)+"/"+gap.Suite.Name),
					)
				}
			}
			steps = append(steps, advice{
				"If the suite was renamed, do nothing else, and keep its recordings with:",
				strings.Join(moves, " && "),
			})
		}
		if len(gap.Cases) > 0 {
			steps = append(steps, advice{
				"Recordings are missing. Record them with:",
				recordCommand(&outcome.Figures{Suite: gap.Suite, Model: firstModel(gap.Suite)}),
			})
		}
	}
	return steps
}

func acceptSteps(r *outcome.Report) (steps []advice) {
	differs := func(run *outcome.Run) bool { return len(run.Acceptable()) > 0 || run.WrongTally }
	hasFlaky := func(run *outcome.Run) bool { return slices.ContainsFunc(changedCases(run), changedCase.isFlaky) }
	for _, group := range bySuite(r) {
		if r.Base != "" || !slices.ContainsFunc(group.runs, differs) {
			continue
		}
		command := "callpact accept " + terminal.Argument(group.Name)
		steps = append(steps, advice{"Verdicts differ from the goldens. Accept them with:", command})
		if slices.ContainsFunc(group.runs, hasFlaky) {
			steps = append(steps, advice{"Or accept only the flaky cases with:", command + " --flaky"})
		}
	}
	return steps
}

func pruneSteps(r *outcome.Report) []advice {
	if len(r.Orphans) == 0 {
		return nil
	}
	return []advice{{"Orphans belong to no case, run or suite. Remove them with:", "callpact prune"}}
}

func recordCommand(run *outcome.Figures) string {
	if shadow.IsSweep(run.Model) {
		return "callpact record --faults --model " + terminal.Argument(shadow.Followed(run.Model)) + " " +
			terminal.Argument(run.Suite.Name)
	}
	if model, of := shadow.Split(run.Model); of != "" {
		return "callpact record --model " + terminal.Argument(model) + " --shadow " + terminal.Argument(of) + " " +
			terminal.Argument(run.Suite.Name)
	}
	if run.Suite.IsInProcess() {
		return "CALLPACT_RECORD=" + terminal.Argument(run.Model) + " go test -count=1"
	}
	if run.Suite.Agent != nil && run.Model == suite.OwnModels {
		return "callpact record " + terminal.Argument(run.Suite.Name)
	}
	return "callpact record --model " + terminal.Argument(run.Model) + " " + terminal.Argument(run.Suite.Name)
}

// conclusion is the last line of a report that has no next step.
func conclusion(r *outcome.Report) string {
	at := ""
	if r.Base != "" {
		at = " at " + r.Base
	}
	switch {
	case r.Status() != outcome.Clean:
		return "Verdicts differ from the goldens" + at + "."
	case hasChanges(r):
		return "Verdicts differ from the goldens" + at + ", and none is a regression."
	}
	return "Every verdict matches its golden" + at + "."
}
