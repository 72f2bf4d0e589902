package main

import (
	"context"

	"github.com/callpact/callpact/internal/gate/outcome"
	"github.com/callpact/callpact/internal/learn"
)

var learnVerb = verb{
	name:      "learn",
	arguments: "[FILE...]",
	summary:   "Propose a contract from logs, or the rules that a suite lacks from its recordings.",
	example:   "callpact learn conversations.jsonl > suite.yaml",
	define:    defineLearn,
}

func defineLearn(in *invocation) action {
	var c learn.Command
	in.StringVar(
		&c.Suite,
		"suite",
		"",
		"print only what this suite lacks, learnt from its recordings or else the files: "+
			"a `path`, or a name in the workspace",
	)
	return func(ctx context.Context, args []string) (outcome.Status, error) {
		c.Dir = in.dir
		return outcome.Clean, c.Run(ctx, in.console, args)
	}
}
