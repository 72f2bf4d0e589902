package main

import (
	"context"

	"github.com/callpact/callpact/internal/attach"
	"github.com/callpact/callpact/internal/gate/outcome"
)

var attachVerb = verb{
	name:    "attach",
	summary: "Be the co-process of pytest --callpact or of vitest, which starts it.",
	example: "callpact attach --record",
	define:  defineAttach,
}

func defineAttach(in *invocation) action {
	var c attach.Command
	in.StringVar(&c.Suite, "suite", "", "the suite's `name`, where several have tests")
	in.StringVar(&c.Model, "model", "", "the `run`, where the suite has several")
	in.BoolVar(&c.Record, "record", false, "ask the model for what is missing or stale")
	return func(ctx context.Context, _ []string) (outcome.Status, error) {
		c.Dir = in.dir
		return outcome.Clean, c.Run(ctx, in.console)
	}
}
