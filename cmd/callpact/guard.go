package main

import (
	"context"

	"github.com/callpact/callpact/internal/format/suite"
	"github.com/callpact/callpact/internal/gate/outcome"
	"github.com/callpact/callpact/internal/guard"
	"github.com/callpact/callpact/internal/guard/journal"
)

var guardVerb = verb{
	name:    "guard",
	summary: "Be the co-process of a Python or TypeScript Guard, which starts it.",
	example: "callpact guard --suite cases/shop --live orders",
	define:  defineGuard,
}

func defineGuard(in *invocation) action {
	var o guard.Options
	suitePath := in.String("suite", ".", "the contract: a `path`, or a name in the workspace")
	in.StringArrayVar(&o.Live, "live", nil, "a `catalog` that the program looks up itself")
	logPath := in.logFlag()
	return func(context.Context, []string) (_ outcome.Status, err error) {
		o.Load = func() (*suite.Suite, error) { return in.console.FindSuite(in.dir, *suitePath) }
		var server *guard.Server
		if o.Journal, err = journal.Open(*logPath); err == nil {
			defer o.Journal.Close()
			server, err = guard.New(o)
		}
		if err != nil {
			return outcome.Failed, guard.Refuse(in.console.Stdout(), in.console.Exit().Text(err.Error()))
		}
		return outcome.Clean, server.Serve(in.stdin, in.console.Stdout())
	}
}
