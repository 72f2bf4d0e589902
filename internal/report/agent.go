package report

import (
	"fmt"
	"slices"

	"github.com/callpact/callpact/internal/format/suite"
	"github.com/callpact/callpact/internal/gate/outcome"
	"github.com/callpact/callpact/internal/report/terminal"
)

// firstModel returns what to record a suite with that has no run yet.
func firstModel(s *suite.Suite) string {
	if s.Agent != nil {
		return suite.OwnModels
	}
	return "PROVIDER/NAME"
}

// leavingSteps are for a run whose provider does not speak the agent's protocol, so that it cannot be recorded again.
func leavingSteps(run *outcome.Run) []advice {
	if !slices.ContainsFunc(run.Stale, func(s outcome.Staleness) bool { return s.LeftProvider }) {
		return nil
	}
	how := "Retire that run with:"
	if run.Suite.Listed(run.Model) != nil {
		how = "Take that run out of `models`, and retire it with:"
	}
	return []advice{
		{
			fmt.Sprintf("The agent asks in a protocol that %s does not speak. %s", run.Model, how),
			"callpact prune --model " + terminal.Argument(run.Model) + " " + terminal.Argument(run.Suite.Name),
		},
		{
			"Record the agent's own models with:",
			recordCommand(&outcome.Figures{Suite: run.Suite, Model: suite.OwnModels}),
		},
	}
}

// unkept returns the requests that got 404 since their recordings hold only answers, and those cases.
func unkept(run *outcome.Run) (cases, requests []string) {
	for i := range run.Cases {
		if c := &run.Cases[i]; c.Unkept != nil {
			cases = append(cases, c.String())
			requests = append(requests, c.Unkept...)
		}
	}
	slices.Sort(requests)
	return cases, slices.Compact(requests)
}

func unkeptNotes(run *outcome.Run) []string {
	cases, requests := unkept(run)
	if cases == nil {
		return nil
	}
	return []string{
		fmt.Sprintf(
			"not checked: %s got 404 in %s, whose recording holds only requests for answers; record --force keeps the others too",
			terminal.Some(requests), terminal.Some(cases),
		),
	}
}
