package replay

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"time"

	"github.com/callpact/callpact/cases"
	"github.com/callpact/callpact/internal/base/suggest"
	"github.com/callpact/callpact/internal/base/value"
	"github.com/callpact/callpact/internal/contract"
	"github.com/callpact/callpact/internal/contract/judge"
	"github.com/callpact/callpact/internal/conversation"
	"github.com/callpact/callpact/internal/format/suite"
	"github.com/callpact/callpact/internal/protocol/wire"
	"github.com/callpact/callpact/internal/workspace/playback"
)

// Validator judges calls and results by a suite's contracts. It is safe for many goroutines.
type Validator struct {
	suite   *suite.Suite
	lookups map[string]Lookup
	earlier []Message
}

// Lookup reports whether an entry is in a catalog. A number comes as its JSON literal.
// An error breaks the rule, since one that cannot be evaluated never passes.
type Lookup func(ctx context.Context, entry string) (bool, error)

// Option changes a Validator as it is made.
type Option func(*Validator)

// WithCatalog puts a live look-up in the place of a catalog's entries.
func WithCatalog(name string, lookup Lookup) Option {
	return func(v *Validator) { v.lookups[name] = lookup }
}

// NewValidator returns the validator for a suite's tools.
func NewValidator(s *cases.Suite, options ...Option) (*Validator, error) {
	loaded := s.Suite
	for _, tool := range loaded.Tools {
		if loaded.Agent != nil && tool.Parameters == nil && loaded.Recorded == nil {
			var err error
			if loaded, err = playback.Completed(loaded); err != nil {
				return nil, err
			}
		}
		if loaded.Mode == suite.Constrained {
			if _, err := tool.NullableSchema(loaded.Formats); err != nil {
				return nil, err
			}
		}
	}
	if err := playback.RequireSchemas(loaded); err != nil {
		return nil, err
	}
	v := &Validator{suite: loaded, lookups: map[string]Lookup{}}
	for _, option := range options {
		option(v)
	}
	for name := range v.lookups {
		if loaded.Catalog(name) == nil {
			return nil, fmt.Errorf("the suite has no catalog %q%s", name, suggest.HintOrList(name, loaded.CatalogNames()))
		}
	}
	return v, nil
}

// Call is a call as a model made it.
type Call struct {
	Tool string
	// Arguments is the text that the model wrote. It need not be JSON.
	Arguments string
	// History holds the calls and messages of earlier turns, in order, for the rules that look back.
	History []Step
	// Intent is a JSON object of what the user meant, for `intent` rules. It may be nil.
	Intent json.RawMessage
}

// Step is an earlier call and its result, or else a message.
type Step struct {
	Tool, Arguments string
	Result          Result
}

// Message is one message of a conversation.
type Message struct {
	// Role is "system", "user" or "assistant". Any other is taken as the last.
	Role, Text string
	// Calls are those that an assistant made in it.
	Calls []Step
}

// After returns a Validator for the calls that follow those messages, for the rules that read what was said.
// A call's own History comes after them.
func (v *Validator) After(messages ...Message) *Validator {
	return &Validator{v.suite, v.lookups, slices.Concat(v.earlier, messages)}
}

// Result is what a tool claims to have done. It succeeded if Error is empty.
type Result struct {
	// Payload is JSON. Anything else is taken as a string.
	Payload json.RawMessage
	// Error is the class of a failure, as the contract's `failures` names it.
	Error   string
	Partial bool
	// Attempt counts from 1; 0 is the first, too.
	Attempt int
	// ContractVersion, if set, must be the contract's `version`.
	ContractVersion string
}

// Verdict is what the two layers make of a call.
type Verdict struct {
	// Bucket is valid, semantic_violation, schema_violation, unknown_tool, parse_failure or validator_disagreement.
	Bucket   string
	Findings []Finding
}

// Valid reports whether the call may be run.
func (v Verdict) Valid() bool { return v.Bucket == judge.Valid }

// Finding is one broken clause. Its Message is fit to be sent to the model, and its wording may change.
type Finding struct{ Clause, Path, Message string }

// The dispositions.
const (
	Accept   = "accept"
	Reject   = "reject"
	Retry    = "retry"
	Escalate = "escalate"
)

// Decision is what a contract makes of a result.
type Decision struct {
	Disposition, Clause, Reason string
	// Backoff is how long to wait before a Retry.
	Backoff time.Duration
}

// Validate judges a call before it is run.
func (v *Validator) Validate(ctx context.Context, call Call) Verdict {
	judged := v.judge(ctx, call, nil)
	outcome := Verdict{Bucket: judged.Bucket}
	for _, finding := range judged.Findings {
		outcome.Findings = append(outcome.Findings, Finding{finding.Clause, finding.Path, finding.Message})
	}
	return outcome
}

// Judge decides on the result of a call.
func (v *Validator) Judge(ctx context.Context, call Call, result Result) Decision {
	judged := v.judge(ctx, call, &result)
	return Decision{judged.Decision.Disposition, judged.Decision.Clause, judged.Decision.Reason, judged.Decision.Backoff}
}

func (r Result) read() *conversation.Result {
	result := conversation.ResultOfText(string(r.Payload), r.Error != "")
	result.Error, result.Partial, result.Attempt, result.ContractVersion = r.Error, r.Partial, max(r.Attempt, 1), value.UnlessZero(r.ContractVersion)
	return result
}

func (v *Validator) judge(ctx context.Context, call Call, result *Result) judge.Call {
	var talk conversation.Conversation
	add := func(tool, arguments string, result *Result, reply *conversation.Reply) {
		calls := []conversation.Call{wire.NewCall(tool, value.NewString(arguments))}
		if talk.Add(conversation.Event{Kind: conversation.Assistant, Calls: calls, History: reply == nil, Reply: reply}); result != nil {
			talk.Add(conversation.Event{Kind: conversation.ToolResult, Call: talk.Calls(), Result: result.read()})
		}
	}
	for _, message := range append(slices.Clip(v.earlier), Message{Calls: call.History}) {
		kind, known := map[string]conversation.Kind{"system": conversation.System, "user": conversation.User}[message.Role]
		if known {
			talk.Add(conversation.Event{Kind: kind, Text: message.Text})
		} else if message.Text != "" {
			talk.Add(conversation.Event{Kind: conversation.Assistant, Text: message.Text, History: true})
		}
		for _, step := range message.Calls {
			add(step.Tool, step.Arguments, &step.Result, nil)
		}
	}
	add(call.Tool, call.Arguments, result, &conversation.Reply{Strict: v.suite.Mode == suite.Constrained})
	options := judge.Options{Lookups: map[string]contract.Lookup{}}
	options.Intent, _ = value.Parse(string(call.Intent)) // one that cannot be read is absent, and its rules say so
	for name, lookup := range v.lookups {
		options.Lookups[name] = func(entry *value.Value) (bool, error) { return lookup(ctx, entry.Text) }
	}
	judged, _ := judge.Whole(&v.suite.Contract, &talk, options, nil) // NewValidator has compiled every schema
	return judged.Answers[0].Calls[0]
}
