package judge

import (
	"cmp"
	"slices"

	"github.com/callpact/callpact/internal/base/value"
	"github.com/callpact/callpact/internal/contract"
	"github.com/callpact/callpact/internal/conversation"
)

// The buckets.
const (
	ProviderError     = "provider_error"
	Disagreement      = "validator_disagreement"
	ParseFailure      = "parse_failure"
	UnknownTool       = "unknown_tool"
	SchemaViolation   = "schema_violation"
	SemanticViolation = "semantic_violation"
	Valid             = "valid"
	NoCall            = "no_call"
)

// Buckets are in order of precedence: a case gets the earliest among its calls'.
var Buckets = [...]string{ProviderError, Disagreement, ParseFailure, UnknownTool, SchemaViolation, SemanticViolation, Valid, NoCall}

// Earliest returns whichever bucket takes precedence.
func Earliest(a, b string) string {
	if slices.Index(Buckets[:], b) < slices.Index(Buckets[:], a) {
		return b
	}
	return a
}

// Fails reports whether a bucket is a failure. An answer in prose is none.
func Fails(bucket string) bool { return bucket != Valid && bucket != NoCall }

// Call is a call with its verdict.
type Call struct {
	conversation.Call
	Bucket   string
	Findings []contract.Finding
	// Abstained is set where the oracle could not answer.
	Abstained bool
	// Undescribed is set where neither a log nor the suite has the tool's schema, so that only rules were applied.
	Undescribed bool
	// Result is the last attempt's, and Decision what the contract makes of it. Both are nil if the call did not run.
	Result   *conversation.Result
	Decision *contract.Decision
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

func (c Call) failing(bucket, clause, message string) Call {
	c.Bucket, c.Findings = bucket, []contract.Finding{{Clause: clause, Message: message}}
	return c
}

func (c Call) disagreeing() Call {
	return c.failing(Disagreement, "validator:disagreement", "the two schema checkers disagree, which is a bug in callpact; report it with this schema and call")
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

	said  string
	reply *conversation.Reply
}

// settle sets the answer's bucket from its calls'.
func (a *Answer) settle() {
	if a.Error != "" {
		a.Bucket = ProviderError
	}
	if a.Structured != nil && Fails(a.Structured.Bucket) {
		a.Bucket = Earliest(a.Bucket, a.Structured.Bucket)
	}
	for i := range a.Calls {
		a.Bucket = Earliest(a.Bucket, a.Calls[i].Bucket)
	}
}

// Verdict is a conversation, judged.
type Verdict struct {
	Conversation *conversation.Conversation
	Bucket       string
	// Answers are the replies that are not history.
	Answers []Answer
	// Applied holds each rule that applied to some call.
	Applied map[*contract.Rule]bool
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
