package main

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/callpact/callpact/cmd/callpact/internal/compare"
	"github.com/callpact/callpact/golden"
	"github.com/callpact/callpact/internal/base/opaque"
	"github.com/callpact/callpact/internal/run/outcome"
	"github.com/callpact/callpact/internal/run/playback"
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
			options.Models, options.Suites = args[:2], args[2:]
			replayed, err := golden.Replay(ctx, in.dir, options)
			if err != nil {
				return outcome.Failed, err
			}
			comparisons := pairRuns(opaque.Unwrap(replayed).Runs, args[0], args[1])
			if len(comparisons) == 0 {
				return outcome.Failed, fmt.Errorf("%s and %s are not two runs with a case in common; record both on one suite", args[0], args[1])
			}
			return finishSections(in, "comparisons", comparisons)
		}
	},
}

func pairRuns(runs []*outcome.Run, first, second string) (comparisons []compare.Comparison) {
	for _, a := range runs {
		for _, b := range runs {
			if a != b && a.Suite == b.Suite && playback.Selects([]string{first}, a.Model) && playback.Selects([]string{second}, b.Model) {
				comparisons = append(comparisons, compare.Compare(a, b))
			}
		}
	}
	return slices.DeleteFunc(comparisons, func(c compare.Comparison) bool { return c.Cases == 0 })
}
