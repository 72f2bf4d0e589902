package judge

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/callpact/callpact/internal/base/glob"
	"github.com/callpact/callpact/internal/base/value"
	"github.com/callpact/callpact/internal/contract"
	"github.com/callpact/callpact/internal/conversation"
)

// The outcomes of an expectation.
const (
	Met    = "met"
	Missed = "missed"
)

// Outcome is what came of a case's expectation.
type Outcome struct {
	// Misses say what was wanted and what came. Their clauses are the keys of `expect`.
	Misses []contract.Finding
}

// Name returns met or missed, and "" for a case without an expectation.
func (o *Outcome) Name() string {
	switch {
	case o == nil:
		return ""
	case len(o.Misses) > 0:
		return Missed
	}
	return Met
}

func expect(e *contract.Expectation, c *Verdict) *Outcome {
	outcome := &Outcome{}
	miss := func(clause, format string, args ...any) {
		outcome.Misses = append(
			outcome.Misses,
			contract.Finding{Clause: clause, Message: fmt.Sprintf(format, args...), Spot: e.Spot},
		)
	}
	if c.Bucket == ProviderError {
		miss("answer", "wanted an answer, got a provider error")
		return outcome
	}
	// A prompted refusal is a parse_failure, but it is not a call.
	calls := slices.DeleteFunc(slices.Clone(c.Calls()), func(call Call) bool { return !call.isAttempt() })
	isTool := func(wanted, came int) bool { return e.Tools[wanted] == calls[came].Tool }
	if e.Tools != nil && (!inOrder(e.Order, len(e.Tools), len(calls), isTool) || len(e.Tools) == 0 && len(calls) > 0) {
		miss("tools", "wanted %s, got %s", wantedTools(e), calledTools(calls))
	} else if e.Tools != nil && len(calls) == 0 && !c.hasProse() {
		miss("tools", "wanted an answer in prose, got an empty reply")
	}
	for _, call := range calls {
		clause := "never:" + call.Tool
		if len(e.Never) > 0 && call.Tool != "" && glob.Any(e.Never, call.Tool) &&
			!slices.ContainsFunc(outcome.Misses, func(f contract.Finding) bool { return f.Clause == clause }) {
			miss(clause, "wanted no call to %s, got one with %s", call.Tool, call.Arguments.Brief())
		}
	}
	if gap := answerGap(e.Answer, c); gap != "" {
		miss("answer", "%s", gap)
	}
	for _, wanted := range e.Arguments.SortedMembers() {
		if came, ok := matchArguments(&wanted, e.Order, calls); !ok {
			miss(
				"arguments:"+wanted.Key,
				"wanted %s with %s, got %s",
				wanted.Key,
				value.Shorten(wanted.Sorted(), 200),
				came,
			)
		}
	}
	for _, wanted := range e.Output.SortedMembers() {
		if result := lastSuccess(calls, wanted.Key); result == nil {
			miss("output:"+wanted.Key, "wanted %s from %s, got no successful result", wanted.Brief(), wanted.Key)
		} else if gap := firstGap(&wanted, result.Payload, ""); gap != "" {
			miss("output:"+wanted.Key, "%s: %s", wanted.Key, gap)
		}
	}
	for _, threshold := range []struct {
		name        string
		limit, came *value.Value
	}{
		{"max_calls", e.MaxCalls, value.NewInt(len(calls))},
		{"max_tokens", e.MaxTokens, value.NewInt(c.InputTokens + c.OutputTokens)},
		{"max_seconds", e.MaxSeconds, value.NewNumber(value.CanonicalNumber(strconv.Itoa(c.ElapsedMS) + "e-3"))},
	} {
		if unit := threshold.name[len("max_"):]; !threshold.limit.Given() {
			continue
		} else if value.CompareNumbers(threshold.came.Text, threshold.limit.Text) > 0 {
			miss(threshold.name, "wanted at most %s %s, got %s", threshold.limit.Text, unit, threshold.came.Text)
		} else if unit == "tokens" && threshold.came.Text == "0" {
			miss(threshold.name, "wanted at most %s tokens, but the recording has no token count", threshold.limit.Text)
		}
	}
	if e.Turns != nil {
		outcome.Misses = append(outcome.Misses, expectTurns(e.Turns, c)...)
	}
	return outcome
}

func (c Call) isAttempt() bool {
	return c.Fault == nil || c.Fault.Code != conversation.FaultNoCallObject
}

// answerGap words how the last reply falls short, or returns "". Its text or its JSON may meet what is wanted.
func answerGap(wanted *value.Value, c *Verdict) string {
	if wanted == nil {
		return ""
	}
	var last Answer
	if len(c.Answers) > 0 {
		last = c.Answers[len(c.Answers)-1]
	}
	if last.said == "" || slices.ContainsFunc(last.Calls, Call.isAttempt) {
		return fmt.Sprintf("wanted the answer %s, but the model gave none", wording(wanted))
	}
	gap := firstGap(wanted, value.NewString(last.said), "answer")
	if structured, err := value.Parse(last.said); err == nil && gap != "" {
		gap = firstGap(wanted, structured, "answer")
	}
	return gap
}

func wantedTools(e *contract.Expectation) string {
	if len(e.Tools) == 0 {
		return "no call"
	}
	return strings.Join(e.Tools, ", ") +
		map[string]string{"subsequence": " in that order", "any": " in any order"}[e.Order]
}

func calledTools(calls []Call) string {
	if len(calls) == 0 {
		return "no call"
	}
	names := make([]string, len(calls))
	for i, call := range calls {
		names[i] = call.Tool
		if call.Tool == "" {
			names[i] = "an unreadable call"
		}
	}
	return value.Shorten(strings.Join(names, ", "), 300)
}

func matchArguments(wanted *value.Value, order string, calls []Call) (came string, ok bool) {
	own := slices.DeleteFunc(slices.Clone(calls), func(call Call) bool { return call.Tool != wanted.Key })
	list := wanted.Items()
	if wanted.Kind != value.Array {
		list, order = []value.Value{*wanted}, "subsequence"
	}
	includes := func(w, c int) bool { return own[c].Arguments != nil && Includes(own[c].Arguments, &list[w]) }
	if inOrder(order, len(list), len(own), includes) {
		return "", true
	}
	if len(own) == 0 {
		return "no call to it", false
	}
	arguments := make([]string, len(own))
	for i, call := range own {
		arguments[i] = call.Arguments.Sorted()
		if call.Arguments == nil {
			arguments[i] = "unreadable arguments"
		}
	}
	return value.Shorten(strings.Join(arguments, ", "), 300), false
}

func lastSuccess(calls []Call, tool string) *conversation.Result {
	for _, call := range slices.Backward(calls) {
		if call.Tool == tool && call.Result.Succeeded() {
			return call.Result
		}
	}
	return nil
}
