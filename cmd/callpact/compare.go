package main

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/callpact/callpact/cmd/callpact/internal/compare"
	"github.com/callpact/callpact/internal/gate"
	"github.com/callpact/callpact/internal/run/playback"
)

var compareVerb = verb{
	name: "compare", arguments: "MODEL_A MODEL_B [SUITE...]", summary: "Set two models side by side, case by case.",
	example: "callpact compare ollama/smollm2:1.7b-q8 ollama/smollm2:360m-q8 robot-ops",
	define: func(in *invocation) action {
		options := gate.Options{Details: true, WithoutGoldens: true, Execution: playback.Execution{Off: true}}
		in.caseFlag(&options.Cases)
		return func(ctx context.Context, args []string) (gate.Status, error) {
			if len(args) < 2 {
				return gate.Failed, errors.New("two models are needed; name them, as in: callpact compare MODEL_A MODEL_B")
			}
			w, err := in.workspace()
			if err != nil {
				return gate.Failed, err
			}
			options.Models, options.Suites = args[:2], args[2:]
			result, err := gate.Replay(ctx, w, options)
			if err != nil {
				return gate.Failed, err
			}
			comparisons := pairRuns(result.Runs, args[0], args[1])
			if len(comparisons) == 0 {
				return gate.Failed, fmt.Errorf("%s and %s are not two runs with a case in common; record both on one suite", args[0], args[1])
			}
			return finishSections(in, "comparisons", comparisons)
		}
	},
}

func pairRuns(runs []*gate.Run, first, second string) (comparisons []compare.Comparison) {
	for _, a := range runs {
		for _, b := range runs {
			if a != b && a.Suite == b.Suite && playback.Selects([]string{first}, a.Model) && playback.Selects([]string{second}, b.Model) {
				comparisons = append(comparisons, compare.Compare(a, b))
			}
		}
	}
	return slices.DeleteFunc(comparisons, func(c compare.Comparison) bool { return c.Cases == 0 })
}
