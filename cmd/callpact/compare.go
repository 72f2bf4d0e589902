package main

import (
	"context"
	"errors"

	"github.com/callpact/callpact/internal/compare"
	"github.com/callpact/callpact/internal/gate/outcome"
)

var compareVerb = verb{
	name:      "compare",
	arguments: "MODEL_A MODEL_B [SUITE...]",
	summary:   "Set two models side by side, case by case.",
	example:   "callpact compare ollama/smollm2:1.7b-q8 ollama/smollm2:360m-q8 robot-ops",
	define:    defineCompare,
}

func defineCompare(in *invocation) action {
	var c compare.Command
	in.caseFlag(&c.Cases)
	return func(ctx context.Context, args []string) (outcome.Status, error) {
		if len(args) < 2 {
			return outcome.Failed, errors.New(
				"two models are needed; name them, as in: callpact compare MODEL_A MODEL_B",
			)
		}
		c.Dir = in.dir
		c.First = args[0]
		c.Second = args[1]
		c.Suites = args[2:]
		return outcome.Clean, c.Run(ctx, in.console)
	}
}
