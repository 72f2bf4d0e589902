package main

import (
	"context"

	"github.com/callpact/callpact/internal/gate/outcome"
	"github.com/callpact/callpact/internal/guard"
)

var guardVerb = verb{
	name:    "guard",
	summary: "Be the co-process of a Python or TypeScript Guard, which starts it.",
	example: "callpact guard --suite cases/shop --live orders",
	define:  defineGuard,
}

func defineGuard(in *invocation) action {
	suitePath := in.String("suite", ".", "the contract: a `path`, or a name in the workspace")
	live := in.StringArray("live", nil, "a `catalog` that the program looks up itself")
	return func(context.Context, []string) (outcome.Status, error) {
		var server *guard.Server
		s, err := in.console.FindSuite(in.dir, *suitePath)
		if err == nil {
			server, err = guard.New(s, *live)
		}
		if err != nil {
			return outcome.Failed, guard.Refuse(in.console.Stdout(), in.console.Exit().Text(err.Error()))
		}
		return outcome.Clean, server.Serve(in.stdin, in.console.Stdout())
	}
}
