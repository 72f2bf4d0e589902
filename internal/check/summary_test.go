package check

import (
	"fmt"
	"strings"
	"testing"

	"github.com/callpact/callpact/internal/base/limits"
	"github.com/callpact/callpact/internal/base/source"
	"github.com/callpact/callpact/internal/gate/outcome"
)

// summed checks that many conversations, each with one call to a tool that takes no arguments.
func summed(t *testing.T, count int, modelAndArguments func(index int) (string, string)) *outcome.Checked {
	t.Helper()
	summary := NewSummary(nil, SummaryOptions{Cases: true, Details: true})
	for i := range count {
		model, arguments := modelAndArguments(i)
		text := fmt.Sprintf(`{"id": "c%d", "model": %q, "tools": [{"name": "go", "input_schema": {"additionalProperties": false}}],
			"messages": [{"role": "assistant", "content": [{"type": "tool_use", "name": "go", "input": %s}]}]}`, i, model, arguments)
		verdicts, err := Checker{}.Check(Item{Place: source.Place{File: "log", Line: i + 1, Col: 1}, Text: text})
		if err != nil {
			t.Fatal(err)
		}
		summary.Add(new(verdicts[0].Digest()))
	}
	return summary.Report(0, nil)
}

func TestASummaryBoundsItsModelsAndClauses(t *testing.T) {
	r := summed(t, limits.TalliedModels+1, func(i int) (string, string) {
		return fmt.Sprint("m", i), map[bool]string{false: "{}", true: `{"x": 1}`}[i == limits.TalliedModels]
	})
	if len(r.Models) != limits.TalliedModels || !r.Untallied || r.Status() != outcome.Differs {
		t.Errorf("%d runs, %+v", len(r.Models), r)
	}
	run := summed(t, limits.RankedClauses+5, func(i int) (string, string) { return "m", fmt.Sprintf(`{"x%d": 1}`, i) }).Models[0]
	if got := run; len(got.Breaches) != limits.RankedClauses || !got.Unranked || got.Failing != limits.RankedClauses+5 {
		t.Errorf("%d breaches, unranked %v, %d failing", len(got.Breaches), got.Unranked, got.Failing)
	}
}

func TestAFailureIsListedAfterAnyNumberOfPasses(t *testing.T) {
	const count = limits.ListedRecords + 10
	run := summed(t, count, func(i int) (string, string) { return "m", map[bool]string{false: "{}", true: `{"x": 1}`}[i == count-1] }).Models[0]
	last := run.Records[len(run.Records)-1]
	if run.Tally.Cases != count || len(run.Records) != limits.ListedRecords+1 || last != run.Breaches[0].Example || last.Detail == nil {
		t.Errorf("%d of %d are listed, and the last is %+v", len(run.Records), run.Tally.Cases, last)
	}
}

func TestRoomIsLeftForTheConversationOfALateExample(t *testing.T) {
	const count = 20
	long := strings.Repeat("a", limits.FailingDetailBytes/count)
	cases := summed(t, count, func(i int) (string, string) { return "m", fmt.Sprintf(`{"x%d": %q}`, i/(count-1), long) }).Models[0].Records
	if cases[count-2].Detail != nil || len(cases[count-2].Faults) != 1 || cases[count-1].Detail == nil {
		t.Error("the last but one should keep only its finding, and the last its conversation")
	}
}
