package main

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/callpact/callpact/cases"
	"github.com/callpact/callpact/golden"
	"github.com/callpact/callpact/internal/compare"
	"github.com/callpact/callpact/internal/gate/outcome"
	"github.com/callpact/callpact/internal/shadow"
	"github.com/callpact/callpact/internal/workspace/playback"
	"github.com/callpact/callpact/replay"
)

var compareVerb = verb{
	name: "compare", arguments: "MODEL_A MODEL_B [SUITE...]", summary: "Set two models side by side, case by case.",
	example: "callpact compare ollama/smollm2:1.7b-q8 ollama/smollm2:360m-q8 robot-ops",
	define: func(in *invocation) action {
		options := golden.Options{Details: true, WithoutGoldens: true, Options: replay.Options{NoExec: true}}
		in.caseFlag(&options.Cases)
		return func(ctx context.Context, args []string) (outcome.Status, error) {
			if len(args) < 2 {
				return outcome.Failed, errors.New("two models are needed; name them, as in: callpact compare MODEL_A MODEL_B")
			}
			models, err := runsToCompare(in.dir, args[2:], args[0], args[1])
			if err != nil {
				return outcome.Failed, err
			}
			options.Models, options.Suites = models, args[2:]
			replayed, err := golden.Replay(ctx, in.dir, options)
			if err != nil {
				return outcome.Failed, err
			}
			comparisons := pairRuns(replayed.Runs, args[0], args[1])
			if len(comparisons) == 0 {
				return outcome.Failed, fmt.Errorf("%s and %s are not two runs with a case in common; record both on one suite", args[0], args[1])
			}
			return finishSections(in, "comparisons", comparisons)
		}
	},
}

// means reports whether a typed name stands for a run. Beside the run that a shadow follows, its model's name will do.
func means(typed, run, beside string) bool {
	if model, of := shadow.Split(run); of == beside && playback.Selects([]string{typed}, model) {
		return true
	}
	return playback.Selects([]string{typed}, run)
}

// runsToCompare returns what to replay: the two names, and the shadows that they stand for. A model may have only such a run.
func runsToCompare(dir string, typed []string, first, second string) ([]string, error) {
	suites, err := cases.Select(dir, typed, nil)
	if err != nil {
		return nil, err
	}
	var names []string
	for _, s := range suites {
		own, err := s.RunNames()
		if err != nil {
			return nil, err
		}
		names = append(names, own...)
	}
	var models []string
	for _, pair := range [][2]string{{first, second}, {second, first}} {
		shadows := slices.DeleteFunc(slices.Clone(names), func(name string) bool {
			model, of := shadow.Split(name)
			return of == "" || !playback.Selects(pair[:1], model) || !playback.Selects(pair[1:], of)
		})
		if models = append(models, shadows...); len(shadows) == 0 || slices.ContainsFunc(names, func(name string) bool { return playback.Selects(pair[:1], name) }) {
			models = append(models, pair[0])
		}
	}
	return models, nil
}

func pairRuns(runs []*outcome.Run, first, second string) (comparisons []compare.Comparison) {
	for _, a := range runs {
		for _, b := range runs {
			if a != b && a.Suite == b.Suite && means(first, a.Model, b.Model) && means(second, b.Model, a.Model) {
				comparisons = append(comparisons, compare.Compare(a, b))
			}
		}
	}
	return slices.DeleteFunc(comparisons, func(c compare.Comparison) bool { return c.Cases == 0 })
}
