package main

import (
	"context"

	"github.com/callpact/callpact/internal/gate/outcome"
	"github.com/callpact/callpact/internal/refresh"
)

var refreshVerb = verb{
	name:      "refresh",
	arguments: "[SUITE...]",
	summary:   "Run the catalogs' commands, and rewrite their snapshot files.",
	example:   "callpact refresh robot-ops",
	define:    defineRefresh,
}

func defineRefresh(in *invocation) action {
	withTools := in.Bool("tools", false,
		"also rewrite the tools_from file of a suite with a server, from that server's list")
	return func(ctx context.Context, args []string) (outcome.Status, error) {
		return outcome.Clean, refresh.Run(ctx, in.console, in.dir, args, *withTools)
	}
}
