package main

import (
	"context"
	"errors"

	"github.com/callpact/callpact/internal/format/suite"
	"github.com/callpact/callpact/internal/gate/outcome"
	"github.com/callpact/callpact/internal/lint"
)

var lintVerb = verb{
	name:      "lint",
	arguments: "[SUITE|FILE...]",
	summary:   "Find faults in the design of a suite's tools, or of a bare tool list.",
	example:   "callpact lint tools.json --provider ollama",
	define:    defineLint,
}

func defineLint(in *invocation) action {
	var c lint.Command
	in.StringSliceVar(&c.Providers, "provider", nil,
		"also report what the provider of this `name` refuses or silently drops (repeatable)")
	in.Var(newChoice(&c.Mode, suite.Modes...), "mode",
		"check the providers' limits for native, prompted or constrained mode (default: the suite's)")
	return func(_ context.Context, args []string) (outcome.Status, error) {
		if c.Mode != "" && len(c.Providers) == 0 {
			return outcome.Failed, errors.New("--mode only chooses among a provider's limits; name one with --provider")
		}
		c.Dir = in.dir
		return c.Run(in.console, args)
	}
}
