package main

import (
	"context"

	"github.com/callpact/callpact/internal/gate/outcome"
	"github.com/callpact/callpact/internal/probe"
)

var probeVerb = verb{
	name:      "probe",
	arguments: "[SUITE...]",
	summary:   "Construct calls that break each keyword and rule, and find rules that never fire.",
	example:   "callpact probe robot-ops --output probes.jsonl",
	define:    defineProbe,
}

func defineProbe(in *invocation) action {
	var c probe.Command
	in.StringVar(&c.Output, "output", "", "write one suite's probes to this `file`, as lines for check")
	return func(_ context.Context, args []string) (outcome.Status, error) {
		c.Dir = in.dir
		return c.Run(in.console, args)
	}
}
