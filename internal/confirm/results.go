package confirm

import (
	"github.com/callpact/callpact/internal/base/value"
	"github.com/callpact/callpact/internal/format/transcript"
	"github.com/callpact/callpact/internal/gate/retest"
	"github.com/callpact/callpact/internal/report"
	"github.com/callpact/callpact/internal/report/terminal"
)

// Results are what came of the runs that had a case to ask again.
type Results struct {
	Base   string
	DryRun bool
	Runs   []Result
}

// Result is what came of one run.
type Result struct {
	Suite, Model string
	Retests      []*retest.Retest
	// Cost is the most that is left to spend.
	Cost Cost
}

// Cost bounds the asking. Tokens go by the recordings, and are only an estimate.
type Cost struct{ Conversations, Requests, Tokens int }

func (q *inquiry) result() Result {
	result := Result{Suite: q.run.Suite.Name, Model: q.run.Model, Retests: q.retests}
	for _, r := range q.retests {
		left := len(sides) * max(0, q.MaxSamples-r.Counts.New.Of)
		wasCapped := r.Counts.New.Of >= q.evidence(r.Case).Inquiry().MaxSamples
		if !r.Open && !wasCapped {
			continue
		}
		requests, tokens := q.sizeOf(r.Case)
		result.Cost.Conversations += left
		result.Cost.Requests += left * requests
		result.Cost.Tokens += left * tokens
	}
	return result
}

// sizeOf returns the most requests that one conversation of a case can take, and the tokens that its recording took.
func (q *inquiry) sizeOf(id string) (requests, tokens int) {
	requests = q.run.Suite.TurnLimit() * max(1, len(q.run.Suite.Case(id).UserTurns()))
	if t, err := q.run.Plan.Load(transcript.FileName(id, 1)); err == nil {
		requests = max(requests, len(t.Turns))
		for _, turn := range t.Turns {
			tokens += turn.InputTokens + turn.OutputTokens
		}
	}
	return requests, tokens
}

// Print writes them for people.
func (r Results) Print(s *terminal.Screen) {
	if len(r.Runs) == 0 {
		s.Line("No case that was recorded again is worse than at %s, so there is nothing to confirm.", r.Base)
		return
	}
	for _, run := range r.Runs {
		heading := terminal.Bold.Sprintf("%s  %s", run.Suite, run.Model)
		s.Line("%s  %s to confirm", heading, terminal.Count(len(run.Retests), "case"))
		for _, each := range run.Retests {
			s.Line("  %s  %s", each.Case, report.RetestLine(each))
		}
		if cost := run.Cost; r.DryRun {
			s.Line(
				"  at most %s and %s; as long as the recorded ones, that is about %d tokens",
				terminal.Count(cost.Conversations, "conversation"), terminal.Count(cost.Requests, "request"), cost.Tokens,
			)
		}
	}
	if !r.DryRun {
		s.Line("See the verdicts with: callpact replay --base %s --fail-on regression", terminal.Argument(r.Base))
	}
}

// Value returns them as JSON.
func (r Results) Value() *value.Value {
	return value.Map(r.Runs, func(run Result) *value.Value {
		v := value.NewObject("suite", run.Suite, "model", run.Model, "retests", value.Map(run.Retests, report.RetestValue))
		if !r.DryRun {
			return v
		}
		return v.With("conversations", value.NewInt(run.Cost.Conversations)).
			With("requests", value.NewInt(run.Cost.Requests)).
			With("estimated_tokens", value.NewInt(run.Cost.Tokens))
	})
}
