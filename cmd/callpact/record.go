package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/callpact/callpact/internal/base/value"
	"github.com/callpact/callpact/internal/format/goldenfile"
	"github.com/callpact/callpact/internal/format/suite"
	"github.com/callpact/callpact/internal/gate/outcome"
	"github.com/callpact/callpact/internal/report/terminal"
	"github.com/callpact/callpact/internal/shadow"
	"github.com/callpact/callpact/internal/workspace/playback"
	"github.com/callpact/callpact/recorder"
)

var recordVerb = verb{
	name: "record", arguments: "[--model MODEL] [SUITE...]", summary: "Ask a model for the cases that are missing or stale.",
	example: "callpact record --model openai/qwen3 --base-url http://localhost:8000/v1 robot-ops",
	define: func(in *invocation) action {
		o := recorder.Options{Jobs: 4, Samples: 1, Retries: 4}
		in.StringVar(&o.Model, "model", "", "`PROVIDER/NAME`, script, or the name of a run (a bare name is Ollama's); without it an agent keeps its own")
		in.StringVar(&o.As, "as", "", "keep the recordings under this `name`, to record one model in two ways")
		in.StringVar(&o.Shadow, "shadow", "", "ask the model at each step of this `run`'s conversations, and run no tool")
		in.caseFlag(&o.Cases)
		in.BoolVar(&o.Force, "force", false, "ask again for the cases that are current, too")
		in.BoolVar(&o.DryRun, "dry-run", false, "list what would be asked for, and contact no model")
		in.StringVar(&o.BaseURL, "base-url", "", "the server's `URL`, in place of the provider's own")
		in.StringArrayVar(&o.Headers, "header", nil, "send this `'Name: value'` with each request (repeatable)")
		in.StringArrayVar(&o.Params, "param", nil, "set a request parameter, as `KEY=VALUE`; KEY=null removes it (repeatable, remembered)")
		in.Var(newChoice(&o.Mode, suite.Modes...), "mode", "native, prompted or constrained, in place of the suite's (remembered)")
		in.BoolVar(&o.Forget, "forget", false, "drop the remembered --param and --mode")
		in.BoolVar(&o.Stream, "stream", false, "ask for streamed responses")
		in.Var(&atLeast{&o.Samples, 1}, "samples", "how many recordings of each case to have")
		in.Var(&atLeast{&o.Jobs, 1}, "jobs", "how many cases to ask for at once")
		in.DurationVar(&o.Timeout, "timeout", 10*time.Minute, "the time limit for each request")
		in.Var(&atLeast{&o.Retries, 0}, "retries", "how often to repeat a request that failed in transport")
		return func(ctx context.Context, args []string) (outcome.Status, error) {
			meter := newProgress(in.stderr)
			o.Suites, o.Notice = args, meter.notice
			var costs shadow.Costs
			if o.DryRun {
				costs = shadow.Costs{}
			}
			runs, err := recorder.Plan(shadow.WithCosts(ctx, costs), in.dir, o)
			if err != nil {
				return outcome.Failed, err
			}
			if !o.DryRun {
				err = recordAll(ctx, runs, meter)
			}
			return summarise(in, runs, costs, o.DryRun, err)
		}
	},
}

func recordAll(ctx context.Context, runs []*recorder.Run, meter *progress) error {
	for _, run := range runs {
		meter.begin(run)
		err := run.Record(ctx, meter.done)
		if meter.end(); err != nil {
			return err
		}
	}
	return nil
}

func summarise(in *invocation, runs []*recorder.Run, costs shadow.Costs, dryRun bool, stopped error) (outcome.Status, error) {
	var failures []string
	kept := false
	for _, run := range runs {
		counts := map[string]int{}
		for _, task := range run.Tasks {
			if counts[task.Outcome]++; task.Err != nil {
				failures = append(failures, fmt.Sprintf("%s  %s: %s", run.Suite, keyOf(task.Case, task.Sample), strings.ReplaceAll(task.Err.Error(), "\n", "\n    ")))
			}
		}
		kept = kept || counts[recorder.Recorded] > 0
		if !in.wantsJSON() {
			printRecorded(in.out, run, counts, dryRun)
			if cost := costs[run.Suite]; cost.Requests > 0 {
				in.out.Line("  %s, about %d input tokens", terminal.Count(cost.Requests, "request"), cost.Tokens())
			}
		}
	}
	if len(failures) > 0 {
		advice := "Nothing was stored for those cases. The same command asks for them again, and for no others."
		if _, of := shadow.Split(runs[0].Model); of != "" {
			advice = "The steps that were answered are kept, and the same command asks for the rest."
		}
		failures = append(failures, advice)
		stopped = errors.Join(errors.New(strings.Join(failures, "\n")), stopped)
	} else if stopped != nil && kept {
		stopped = fmt.Errorf("%w\nWhat was recorded is kept, and the same command goes on from there", stopped)
	}
	if in.wantsJSON() {
		_, err := in.finishJSON(outcome.Clean, value.NewObject("runs", value.Map(runs, func(run *recorder.Run) *value.Value {
			return withCost(recordedValue(run), costs, run.Suite)
		})))
		return outcome.Clean, errors.Join(stopped, err)
	}
	if kept && stopped == nil {
		in.out.Line("See the verdicts with: callpact replay")
	}
	return outcome.Clean, stopped
}

func printRecorded(s *terminal.Screen, run *recorder.Run, counts map[string]int, dryRun bool) {
	words := map[string]string{recorder.Unchanged: "answered the same", "": "not asked", "imported": "imported, and so skipped"}
	if counts["current"], counts["imported"] = run.Current-run.Imported, run.Imported; dryRun {
		words[""] = "to ask for"
	}
	var parts []string
	for _, outcome := range []string{recorder.Recorded, recorder.Unchanged, recorder.Failed, "", "current", "imported"} {
		if counts[outcome] > 0 {
			parts = append(parts, fmt.Sprintf("%d %s", counts[outcome], cmp.Or(words[outcome], outcome)))
		}
	}
	s.Line("%s  %s", terminal.Bold.Sprintf("%s  %s", run.Suite, playback.Label(run.Model)), strings.Join(parts, ", "))
	for _, task := range run.Tasks {
		if dryRun {
			s.Line("  %-7s  %s", task.Reason, keyOf(task.Case, task.Sample))
		}
	}
}

func recordedValue(run *recorder.Run) *value.Value {
	return value.NewObject("suite", run.Suite, "model", run.Model, "current", run.Current, "tasks", value.Map(run.Tasks, func(task recorder.Task) *value.Value {
		var failure *value.Value
		if task.Err != nil {
			failure = value.NewString(task.Err.Error())
		}
		return value.NewObject(
			"case", task.Case, "sample", task.Sample, "reason", task.Reason,
			"outcome", value.UnlessZero(task.Outcome), "bucket", value.UnlessZero(task.Bucket), "error", failure,
		)
	}))
}

func withCost(run *value.Value, costs shadow.Costs, suite string) *value.Value {
	if cost, known := costs[suite]; known {
		return run.With("requests", value.NewInt(cost.Requests)).With("estimated_tokens", value.NewInt(cost.Tokens()))
	}
	return run
}

func keyOf(caseID string, sample int) goldenfile.Key {
	return goldenfile.Key{Case: caseID, Sample: sample}
}
