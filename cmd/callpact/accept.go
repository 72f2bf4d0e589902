package main

import (
	"context"
	"errors"
	"os"
	"slices"

	"github.com/callpact/callpact/golden"
	"github.com/callpact/callpact/internal/base/value"
	"github.com/callpact/callpact/internal/format/goldenfile"
	"github.com/callpact/callpact/internal/gate/outcome"
	"github.com/callpact/callpact/internal/report"
	"github.com/callpact/callpact/internal/report/terminal"
	"github.com/callpact/callpact/internal/workspace"
)

var acceptVerb = verb{
	name: "accept", arguments: "[SUITE...]", summary: "Write today's verdicts to the goldens.", example: "callpact accept robot-ops --interactive",
	define: func(in *invocation) action {
		options := golden.Options{Accepting: true}
		in.selection(&options)
		interactive := in.BoolP("interactive", "i", false, "step through the changed cases, and accept or skip each")
		return func(ctx context.Context, args []string) (outcome.Status, error) {
			if *interactive && in.wantsJSON() {
				return outcome.Failed, errors.New("--interactive talks to a person; drop it, or --format json")
			}
			options.Suites = args
			replayed, err := golden.Replay(ctx, in.dir, options)
			if err != nil {
				return outcome.Failed, err
			}
			choose := func(run *outcome.Run) ([]goldenfile.Key, error) { return run.Acceptable(), nil }
			if *interactive {
				choose = newReview(ctx, in).choose
			}
			return accept(in, replayed, choose)
		}
	},
}

func accept(in *invocation, replayed *golden.Gate, choose func(*outcome.Run) ([]goldenfile.Key, error)) (outcome.Status, error) {
	result := replayed.Report
	bases := make([]string, len(result.Runs))
	for i, run := range result.Runs {
		bases[i] = basisText(run)
	}
	var accepted [][]string
	if err := replayed.Accept(func(string, string, []string) ([]string, error) {
		keys, err := choose(result.Runs[len(accepted)])
		accepted = append(accepted, goldenfile.Names(keys))
		return goldenfile.Names(keys), err
	}); err != nil {
		return outcome.Failed, err
	}
	status, document := outcome.Clean, report.Value(result)
	for i, run := range result.Runs {
		// Changes are what accept is for, so only what it could not take counts.
		if own := run.Status(); own != outcome.Differs || len(run.Unacceptable) > 0 {
			status = outcome.Worst(status, own)
		}
		entry := document.Get("runs").At(i)
		*entry = *entry.Without("exit").With("accepted", value.NewStrings(accepted[i]))
		if !in.wantsJSON() {
			printAccepted(in.out, run, len(accepted[i]), basisText(run) != bases[i])
		}
	}
	if slices.ContainsFunc(result.Unrecorded, func(gap outcome.Unrecorded) bool { return len(gap.Cases) > 0 }) {
		status = outcome.Worst(status, outcome.Stale)
	}
	if in.wantsJSON() {
		return in.finishJSON(status, document.With("exit", value.NewInt(int(status))))
	}
	report.Held(in.out, result)
	return status, nil
}

// basisText returns a run's basis file as it stands, or "" if there is none.
func basisText(run *outcome.Run) string {
	text, _ := os.ReadFile(run.Plan.Workspace.Path(workspace.BasisName(run.Golden)))
	return string(text)
}

func printAccepted(s *terminal.Screen, run *outcome.Run, accepted int, refreshed bool) {
	heading := terminal.Bold.Sprintf("%s  %s", run.Suite.Name, report.Label(run))
	switch skipped := len(run.Acceptable()) - accepted; {
	case skipped > 0:
		s.Line("%s  accepted %s, skipped %d", heading, terminal.Count(accepted, "case"), skipped)
	case accepted > 0:
		s.Line("%s  accepted %s into %s", heading, terminal.Count(accepted, "case"), run.Golden)
	case run.WrongTally:
		s.Line("%s  corrected the tally of %s", heading, run.Golden)
	case refreshed:
		s.Line("%s  no verdict changed; updated the fingerprints in %s", heading, workspace.BasisName(run.Golden))
	default:
		s.Line("%s  nothing to accept", heading)
	}
}
