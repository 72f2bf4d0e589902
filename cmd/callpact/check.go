package main

import (
	"context"

	"github.com/callpact/callpact/internal/check"
	"github.com/callpact/callpact/internal/gate/outcome"
)

var checkVerb = verb{
	name:      "check",
	arguments: "[FILE...]",
	summary:   "Judge calls, results or exchanges from JSON Lines, logs, traces or cassettes.",
	example:   `echo '{"tool": "drive_to", "arguments": {"waypoint": "roof"}}' | callpact check --suite robot-ops`,
	define:    defineCheck,
}

func defineCheck(in *invocation) action {
	c := check.Command{PassedOver: in.notePassedOver}
	in.StringVar(
		&c.Suite,
		"suite",
		"",
		"take tools and contracts from this suite: a `path`, or a name in the workspace",
	)
	in.StringVar(&c.Answers, "answers", "", "grade the dispositions and reasons in this `file` against the contract's")
	in.Var(&atLeast{&c.Jobs, 1}, "jobs", "how many records to judge at once (default: one for each core)")
	in.BoolVar(&c.All, "all", false,
		"print every call of a conversation, not only those that fail, and do not fold long lists")
	failOn := "error"
	in.Var(newChoice(&failOn, "error", "warning"), "fail-on", "exit 1 for an error, or for a warning too")
	c.Outputs = in.outputFlags()
	return func(ctx context.Context, args []string) (outcome.Status, error) {
		c.Dir = in.dir
		c.FailOnWarning = failOn == "warning"
		return c.Run(ctx, in.console, args)
	}
}
