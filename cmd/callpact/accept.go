package main

import (
	"context"
	"errors"
	"slices"

	"github.com/callpact/callpact/internal/base/value"
	"github.com/callpact/callpact/internal/format/goldenfile"
	"github.com/callpact/callpact/internal/gate"
	"github.com/callpact/callpact/internal/report"
	"github.com/callpact/callpact/internal/report/terminal"
)

var acceptVerb = verb{
	name: "accept", arguments: "[SUITE...]", summary: "Write today's verdicts to the goldens.", example: "callpact accept robot-ops --interactive",
	define: func(in *invocation) action {
		options := gate.Options{Accepting: true}
		in.selection(&options)
		interactive := in.BoolP("interactive", "i", false, "step through the changed cases, and accept or skip each")
		return func(ctx context.Context, args []string) (gate.Status, error) {
			if *interactive && in.wantsJSON() {
				return gate.Failed, errors.New("--interactive talks to a person; drop it, or --format json")
			}
			w, err := in.workspace()
			if err != nil {
				return gate.Failed, err
			}
			options.Suites = args
			result, err := gate.Replay(ctx, w, options)
			if err != nil {
				return gate.Failed, err
			}
			choose := func(run *gate.Run) ([]goldenfile.Key, error) { return run.Acceptable(), nil }
			if *interactive {
				choose = newReview(ctx, in).choose
			}
			return accept(in, result, choose)
		}
	},
}

func accept(in *invocation, result *gate.Report, choose func(*gate.Run) ([]goldenfile.Key, error)) (gate.Status, error) {
	status, document := gate.Clean, report.Value(result)
	for i, run := range result.Runs {
		keys, err := choose(run)
		if err == nil {
			err = run.Accept(keys)
		}
		if err != nil {
			return gate.Failed, err
		}
		// Changes are what accept is for, so only what it could not take counts.
		if own := run.Status(); own != gate.Differs || len(run.Unacceptable) > 0 {
			status = gate.Worst(status, own)
		}
		entry := document.Get("runs").At(i)
		*entry = *entry.Without("exit").With("accepted", value.Map(keys, func(key goldenfile.Key) *value.Value { return value.NewString(key.String()) }))
		if !in.wantsJSON() {
			printAccepted(in.out, run, len(keys))
		}
	}
	if slices.ContainsFunc(result.Unrecorded, func(gap gate.Unrecorded) bool { return len(gap.Cases) > 0 }) {
		status = gate.Worst(status, gate.Stale)
	}
	if in.wantsJSON() {
		return in.finishJSON(status, document.With("exit", value.NewInt(int(status))))
	}
	report.Held(in.out, result)
	return status, nil
}

func printAccepted(s *terminal.Screen, run *gate.Run, accepted int) {
	heading := terminal.Bold.Sprintf("%s  %s", run.Suite.Name, report.Label(run))
	switch skipped := len(run.Acceptable()) - accepted; {
	case skipped > 0:
		s.Line("%s  accepted %s, skipped %d", heading, terminal.Count(accepted, "case"), skipped)
	case accepted > 0:
		s.Line("%s  accepted %s into %s", heading, terminal.Count(accepted, "case"), run.Golden)
	case run.WrongTally:
		s.Line("%s  corrected the tally of %s", heading, run.Golden)
	default:
		s.Line("%s  nothing to accept", heading)
	}
}
