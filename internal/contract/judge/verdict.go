package judge

import (
	"cmp"
	"slices"

	"github.com/callpact/callpact/internal/base/value"
	"github.com/callpact/callpact/internal/contract"
	"github.com/callpact/callpact/internal/conversation"
)

// Call is a call with its verdict.
type Call struct {
	conversation.Call
	Bucket   string
	Findings []contract.Finding
	// Abstained is set where the oracle could not answer.
	Abstained bool
	// Undescribed is set where neither a log nor the suite has the tool's schema, so that only rules were applied.
	Undescribed bool
	// Result is what came of the last attempt, and nil if the call did not run.
	Result *conversation.Result
	// Decision is what the contract makes of the result. It is nil without either.
	Decision *contract.Decision
	// Injected says that the result is a case's own fault. Its disposition then fails nothing.
	Injected bool

	ending conversation.Ending
}

// Disposition returns the result's disposition, or "" if the call did not run.
func (c *Call) Disposition() string {
	if c.Decision == nil {
		return ""
	}
	return c.Decision.Disposition
}

// Written returns the call's tool and arguments, cut to that many characters.
func (c *Call) Written(characters int) string {
	if c.Arguments == nil {
		return cmp.Or(c.Tool, "(no tool)") + " " + value.Quote(value.Shorten(c.Raw, characters))
	}
	return c.Tool + " " + value.Shorten(c.Arguments.JSON(), characters)
}

// Answer is one response of a model, judged.
type Answer struct {
	Bucket string
	// Error is the provider's, and Text the model's prose.
	Error, Text string
	Calls       []Call
	Model       string
	Ending      conversation.Ending
	// Structured is set where the text is a structured answer. Its Arguments are the answer's value.
	Structured *Call
	// UserTurn is the turn of the case's user, counted from 0, that it belongs to.
	UserTurn int
	// Trial is set in a sweep.
	Trial *Trial

	said  string
	reply *conversation.Reply
}

// Verdict is a conversation, judged.
type Verdict struct {
	Conversation *conversation.Conversation
	Bucket       string
	// Answers are the replies that are not history.
	Answers []Answer
	// Applied holds each rule that applied to some call.
	Applied contract.RuleSet
	// Expectation is nil where the case has none.
	Expectation                          *Outcome
	InputTokens, OutputTokens, ElapsedMS int
}

// Calls returns the calls of all turns, in order.
func (c *Verdict) Calls() []Call {
	if len(c.Answers) == 1 {
		return c.Answers[0].Calls
	}
	count := 0
	for i := range c.Answers {
		count += len(c.Answers[i].Calls)
	}
	calls := slices.Grow([]Call(nil), count)
	for _, answer := range c.Answers {
		calls = append(calls, answer.Calls...)
	}
	return calls
}
