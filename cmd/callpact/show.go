package main

import (
	"context"
	"errors"

	"github.com/callpact/callpact/internal/gate/outcome"
	"github.com/callpact/callpact/internal/show"
)

var showVerb = verb{
	name:      "show",
	arguments: "[SUITE] CASE",
	summary:   "Print one case in full, for each model.",
	example:   "callpact show robot-ops go-to-roof --raw",
	define:    defineShow,
}

func defineShow(in *invocation) action {
	var c show.Command
	in.modelFlag(&c.Models)
	in.caseFlag(&c.Cases)
	in.BoolVar(&c.Raw, "raw", false, "add each request and response as it travelled")
	return func(ctx context.Context, args []string) (outcome.Status, error) {
		if len(c.Cases) == 0 && len(args) > 0 {
			args, c.Cases = args[:len(args)-1], args[len(args)-1:]
		}
		if len(c.Cases) == 0 {
			return outcome.Failed, errors.New("no case is named; give one, as in: callpact show SUITE CASE")
		}
		c.Dir = in.dir
		c.Suites = args
		return outcome.Clean, c.Run(ctx, in.console)
	}
}
