package replay

import (
	"context"
	"encoding/json"
	"fmt"
	"time"

	"github.com/callpact/callpact/cases"
	"github.com/callpact/callpact/internal/base/redact"
	"github.com/callpact/callpact/internal/base/suggest"
	"github.com/callpact/callpact/internal/contract/judge"
	"github.com/callpact/callpact/internal/format/suite"
	"github.com/callpact/callpact/internal/workspace/playback"
)

// Validator judges calls and results by a suite's contracts. It is safe for many goroutines.
type Validator struct {
	suite   *suite.Suite
	lookups map[string]Lookup
	exit    *redact.Exit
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
			loaded, err = playback.Completed(loaded)
			if err != nil {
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
	v := &Validator{suite: loaded, lookups: map[string]Lookup{}, exit: redact.NewExit(loaded.Redact)}
	for _, option := range options {
		option(v)
	}
	for name := range v.lookups {
		if loaded.Catalog(name) == nil {
			return nil, fmt.Errorf(
				"the suite has no catalog %q%s",
				name, suggest.HintOrList(name, loaded.CatalogNames()),
			)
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

// Step is an earlier call and its result or, with a Role, a message.
type Step struct {
	Tool, Arguments string
	Result          Result
	// Role is "system", "user" or "assistant". Any other is taken as the last.
	Role, Text string
}

// Result is what a tool claims to have done. It has failed if it has an Error, or a Payload that says so.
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
	// Refusal is what to tell the model in the place of a result. It is "" for a valid call.
	Refusal string
}

// Valid reports whether the call may be run.
func (v Verdict) Valid() bool { return v.Bucket == judge.Valid }

// Finding is one broken clause. Its Message is fit to be sent to the model, and its wording may change.
type Finding struct {
	Clause, Path, Message string
	// Level is "error", or "warn" for one that leaves the call valid.
	Level string
}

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
	verdict := Verdict{Bucket: judged.Bucket, Refusal: v.exit.Text(judged.Refusal())}
	for _, f := range judged.Findings {
		verdict.Findings = append(
			verdict.Findings,
			redact.Conceal(v.exit, Finding{f.Clause, f.Path, f.Message, f.Level.String()}),
		)
	}
	return verdict
}

// Judge decides on the result of a call.
func (v *Validator) Judge(ctx context.Context, call Call, result Result) Decision {
	d := v.judge(ctx, call, &result).Decision
	return Decision{d.Disposition, v.exit.Text(d.Clause), v.exit.Text(d.Reason), d.Backoff}
}
