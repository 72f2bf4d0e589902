package main

import (
	"context"
	"errors"

	"github.com/callpact/callpact/golden"
	"github.com/callpact/callpact/internal/accept"
	"github.com/callpact/callpact/internal/gate/outcome"
)

var acceptVerb = verb{
	name:      "accept",
	arguments: "[SUITE...]",
	summary:   "Write today's verdicts to the goldens.",
	example:   "callpact accept robot-ops --interactive",
	define:    defineAccept,
}

func defineAccept(in *invocation) action {
	var options golden.Options
	in.selection(&options)
	var manner accept.Manner
	in.BoolVarP(&manner.Interactive, "interactive", "i", false,
		"step through the changed cases, and accept or skip each")
	in.BoolVar(&manner.OnlyFlaky, "flaky", false, "take only the cases that record --confirm has shown to be flaky")
	return func(ctx context.Context, args []string) (outcome.Status, error) {
		if manner.Interactive && in.wantsJSON() {
			return outcome.Failed, errors.New("--interactive talks to a person; drop it, or --format json")
		}
		options.Suites = args
		return accept.Run(ctx, in.console, in.dir, options, manner)
	}
}
