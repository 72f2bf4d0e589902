package main

import (
	"context"
	"errors"
	"time"

	"github.com/callpact/callpact/internal/confirm"
	"github.com/callpact/callpact/internal/format/suite"
	"github.com/callpact/callpact/internal/gate/chance"
	"github.com/callpact/callpact/internal/gate/outcome"
	"github.com/callpact/callpact/internal/record"
	"github.com/callpact/callpact/recorder"
)

var recordVerb = verb{
	name:      "record",
	arguments: "[--model MODEL] [SUITE...]",
	summary:   "Ask a model for the cases that are missing or stale.",
	example:   "callpact record --model openai/qwen3 --base-url http://localhost:8000/v1 robot-ops",
	define:    defineRecord,
}

func defineRecord(in *invocation) action {
	o := recorder.Options{Jobs: 4, Retries: 4}
	in.StringVar(&o.Model, "model", "",
		"`PROVIDER/NAME`, script, or the name of a run (a bare name is Ollama's); without it an agent keeps its own")
	in.StringVar(&o.As, "as", "", "keep the recordings under this `name`, to record one model in two ways")
	in.StringVar(&o.Shadow, "shadow", "",
		"ask the model at each step of this `run`'s conversations, and run no tool")
	in.BoolVar(&o.Faults, "faults", false,
		"then ask the model again at each tool's result, with an error, a timeout and an empty one in its place")
	in.caseFlag(&o.Cases)
	in.BoolVar(&o.Force, "force", false, "ask again for the cases that are current, too")
	in.BoolVar(&o.DryRun, "dry-run", false, "list what would be asked for, and contact no model")
	in.StringVar(&o.BaseURL, "base-url", "", "the server's `URL`, in place of the provider's own")
	in.StringArrayVar(&o.Headers, "header", nil, "send this `'Name: value'` with each request (repeatable)")
	in.StringArrayVar(&o.Params, "param", nil,
		"set a request parameter, as `KEY=VALUE`; KEY=null removes it (repeatable, remembered)")
	in.Var(newChoice(&o.Mode, suite.Modes...), "mode",
		"native, prompted or constrained, in place of the suite's (remembered)")
	in.BoolVar(&o.Forget, "forget", false, "drop the remembered --param and --mode")
	in.BoolVar(&o.Stream, "stream", false, "ask for streamed responses")
	in.Var(&atLeast{&o.Samples, 1}, "samples", "how many recordings of each case to have (default: the suite's, or 1)")
	in.Var(&atLeast{&o.Jobs, 1}, "jobs", "how many cases to ask for at once")
	in.DurationVar(&o.Timeout, "timeout", 10*time.Minute, "the time limit for each request")
	in.Var(&atLeast{&o.Retries, 0}, "retries", "how often to repeat a request that failed in transport")
	confirming := confirm.Options{MaxSamples: chance.DefaultMaxSamples}
	confirms := in.Bool("confirm", false,
		"then ask both sides again about the cases that got worse, to tell a regression from chance")
	in.StringVar(&confirming.Base, "base", "HEAD", "with --confirm, the git `revision` of the old side")
	in.Var(&atLeast{&confirming.MaxSamples, 1}, "max-samples", "with --confirm, how often to ask each side at most")
	return func(ctx context.Context, args []string) (outcome.Status, error) {
		o.Suites = args
		if *confirms && o.Faults {
			return outcome.Failed, errors.New("--confirm and --faults are two jobs; run one after the other")
		}
		if *confirms {
			confirming.Recording = o
			return outcome.Clean, record.Confirm(ctx, in.console, in.dir, confirming)
		}
		if in.Changed("base") || in.Changed("max-samples") {
			return outcome.Failed, errors.New("--base and --max-samples are for --confirm; add that, or drop them")
		}
		return outcome.Clean, record.Run(ctx, in.console, in.dir, o)
	}
}
