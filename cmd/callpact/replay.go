package main

import (
	"context"
	"slices"

	"github.com/callpact/callpact/golden"
	"github.com/callpact/callpact/internal/gate/outcome"
	"github.com/callpact/callpact/internal/report/console"
)

var replayVerb = verb{
	name:      "replay",
	arguments: "[SUITE...]",
	summary:   "Judge the recordings offline, and compare the verdicts with the goldens.",
	example:   "callpact replay robot-ops --format text --format html=report.html",
	define:    defineReplay,
}

func defineReplay(in *invocation) action {
	var options golden.Options
	in.selection(&options)
	in.StringVar(&options.Base, "base", "", "compare with the goldens at this git `revision`")
	failOn := "change"
	in.Var(newChoice(&failOn, "change", "regression"), "fail-on",
		"exit 1 for any change, or only for a regression or a removal")
	all := in.Bool("all", false, "do not fold long lists")
	requests := in.outputFlags()
	return func(ctx context.Context, args []string) (outcome.Status, error) {
		requests.DiscardEarlier()
		outputs, err := requests.Resolve()
		if err != nil {
			return outcome.Failed, err
		}
		options.Suites = args
		options.OnlyRegressions = failOn == "regression"
		options.Details = slices.ContainsFunc(outputs, func(o console.Output) bool { return o.Format.Details })
		replayed, err := golden.Replay(ctx, in.dir, options)
		if err != nil {
			return outcome.Failed, err
		}
		return replayed.Status(), in.console.WriteReplay(outputs, replayed.Report, *all)
	}
}
