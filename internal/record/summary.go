package record

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/callpact/callpact/internal/base/value"
	"github.com/callpact/callpact/internal/report/terminal"
	"github.com/callpact/callpact/internal/shadow"
	"github.com/callpact/callpact/internal/workspace/playback"
	"github.com/callpact/callpact/recorder"
)

// summary is what came of the runs.
type summary struct {
	runs []*recorder.Run
	// costs are known only in a dry run.
	costs  shadow.Costs
	dryRun bool
}

func (s summary) keptAny() bool {
	return slices.ContainsFunc(s.runs, func(run *recorder.Run) bool {
		return countOutcomes(run)[recorder.Recorded] > 0
	})
}

func countOutcomes(run *recorder.Run) map[string]int {
	counts := map[string]int{"current": run.Current - run.Imported, "imported": run.Imported}
	for _, task := range run.Tasks {
		counts[task.Outcome]++
	}
	return counts
}

// explain returns the cases' failures and what stopped the recording, with what the same command would do next.
func (s summary) explain(stopped error) error {
	var failures []string
	for _, run := range s.runs {
		for _, task := range run.Tasks {
			if task.Err != nil {
				indented := strings.ReplaceAll(task.Err.Error(), "\n", "\n    ")
				failures = append(failures, fmt.Sprintf("%s  %s: %s", run.Suite, keyOf(&task), indented))
			}
		}
	}
	if len(failures) > 0 {
		advice := "Nothing was stored for those cases. The same command asks for them again, and for no others."
		if _, of := shadow.Split(s.runs[0].Model); of != "" {
			advice = "The steps that were answered are kept, and the same command asks for the rest."
		}
		return errors.Join(errors.New(strings.Join(append(failures, advice), "\n")), stopped)
	}
	if stopped != nil && s.keptAny() {
		return fmt.Errorf("%w\nWhat was recorded is kept, and the same command goes on from there", stopped)
	}
	return stopped
}

func (s summary) print(screen *terminal.Screen) {
	for _, run := range s.runs {
		screen.Line("%s  %s", terminal.Bold.Sprintf("%s  %s", run.Suite, playback.Label(run.Model)), s.outcomes(run))
		if s.dryRun {
			for _, task := range run.Tasks {
				screen.Line("  %-7s  %s", task.Reason, keyOf(&task))
			}
		}
		if cost := s.costs[run.Suite]; cost.Requests > 0 {
			screen.Line("  %s, about %d input tokens", terminal.Count(cost.Requests, "request"), cost.Tokens())
		}
	}
}

// outcomes counts a run's cases by what came of them, as in "2 recorded, 5 current".
func (s summary) outcomes(run *recorder.Run) string {
	words := map[string]string{
		recorder.Unchanged: "answered the same",
		"":                 "not asked",
		"imported":         "imported, and so skipped",
	}
	if s.dryRun {
		words[""] = "to ask for"
	}
	counts := countOutcomes(run)
	var parts []string
	for _, outcome := range []string{recorder.Recorded, recorder.Unchanged, recorder.Failed, "", "current", "imported"} {
		if counts[outcome] > 0 {
			parts = append(parts, fmt.Sprintf("%d %s", counts[outcome], cmp.Or(words[outcome], outcome)))
		}
	}
	return strings.Join(parts, ", ")
}

func (s summary) value() *value.Value { return value.NewObject("runs", value.Map(s.runs, s.runValue)) }

func (s summary) runValue(run *recorder.Run) *value.Value {
	pairs := []any{
		"suite",
		run.Suite,
		"model",
		run.Model,
		"current",
		run.Current,
		"tasks",
		value.Map(run.Tasks, taskValue),
	}
	if cost, known := s.costs[run.Suite]; known {
		pairs = append(pairs, "requests", cost.Requests, "estimated_tokens", cost.Tokens())
	}
	return value.NewObject(pairs...)
}

func taskValue(task recorder.Task) *value.Value {
	var failure *value.Value
	if task.Err != nil {
		failure = value.NewString(task.Err.Error())
	}
	return value.NewObject(
		"case", task.Case,
		"sample", task.Sample,
		"reason", task.Reason,
		"outcome", value.UnlessZero(task.Outcome),
		"bucket", value.UnlessZero(task.Bucket),
		"error", failure,
	)
}
