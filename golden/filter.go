package golden

import (
	"fmt"
	"slices"
	"strings"

	"github.com/callpact/callpact/internal/base/suggest"
	"github.com/callpact/callpact/internal/gate/outcome"
	"github.com/callpact/callpact/internal/workspace/playback"
)

// checkModelFilter refuses a --model that selects none of the runs.
func checkModelFilter(runs, typed []string) error {
	slices.Sort(runs)
	for _, text := range typed {
		if slices.ContainsFunc(runs, func(run string) bool { return playback.Selects([]string{text}, run) }) {
			continue
		}
		if len(runs) == 0 {
			return fmt.Errorf("the model %q matches no run, for nothing is recorded; "+
				"record it with: callpact record --model %s", text, text)
		}
		return fmt.Errorf("the model %q matches no run%s", text, suggest.HintOrList(text, slices.Compact(runs)))
	}
	return nil
}

// narrowed says what --model and --case leave unchecked.
func narrowed(options Options) []outcome.Notice {
	var left []string
	if len(options.Models) > 0 {
		left = append(left, "runs other than "+strings.Join(options.Models, ", "))
	}
	if len(options.Cases) > 0 {
		left = append(left, "cases other than "+strings.Join(options.Cases, ", "))
	}
	if left == nil {
		return nil
	}
	return []outcome.Notice{{Kind: outcome.Narrowed, Message: strings.Join(left, "; ")}}
}
