// Package judge is the validator: it gives calls their buckets, results their dispositions,
// and conversations their expectation's outcome. It reads no file and starts no program.
package judge

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/callpact/callpact/internal/base/source"
	"github.com/callpact/callpact/internal/base/suggest"
	"github.com/callpact/callpact/internal/base/value"
	"github.com/callpact/callpact/internal/contract"
	"github.com/callpact/callpact/internal/contract/schema"
	"github.com/callpact/callpact/internal/format/suite"
	"github.com/callpact/callpact/internal/protocol/wire"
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
	wire.Call
	Bucket   string
	Findings []contract.Finding
	// Abstained is set where the oracle could not answer.
	Abstained bool
	// Result is the last attempt's, and Decision what the contract makes of it. Both are nil if the call did not run.
	Result   *contract.Result
	Decision *contract.Decision
}

// Disposition returns the result's disposition, or "" if the call did not run.
func (c *Call) Disposition() string {
	if c.Decision == nil {
		return ""
	}
	return c.Decision.Disposition
}

// Situation is what a call's rules may know beyond the call.
type Situation struct {
	History []contract.Earlier
	Intent  *value.Value
	Lookups map[string]contract.Lookup
}

// Validator judges calls to one set of tools. It is safe for many goroutines.
type Validator struct {
	suite *suite.Suite
	names []string
	tools map[string]offer
}

type offer struct {
	schema *schema.Schema
	// contract is nil for a tool that the suite does not know.
	contract *suite.Tool
}

// New returns the validator for a suite's own tools.
func New(s *suite.Suite) *Validator {
	v := &Validator{suite: s, names: s.ToolNames(), tools: map[string]offer{}}
	for _, tool := range s.Tools {
		v.tools[tool.Name] = offer{tool.Schema, tool}
	}
	return v
}

// NewStrict is New for a provider whose strict decoding gives null for each optional argument.
func NewStrict(s *suite.Suite) (*Validator, error) {
	v := New(s)
	for _, tool := range s.Tools {
		if tool.Parameters == nil {
			continue
		}
		compiled, err := schema.Compile(wire.AllowNullOptionals(schema.Normalise(tool.Parameters)), schema.Options{Formats: s.Formats})
		if err != nil {
			return nil, tool.SchemaSpot().Errorf("with null allowed for optional arguments, as constrained mode needs: %v", err)
		}
		v.tools[tool.Name] = offer{compiled, tool}
	}
	return v, nil
}

// Offers reports whether a name is exactly that of a tool.
func (v *Validator) Offers(name string) bool { return slices.Contains(v.names, name) }

// Call gives a call its bucket and findings.
func (v *Validator) Call(call wire.Call, at Situation) Call {
	c := Call{Call: call, Bucket: Valid}
	tool, offered := v.tools[call.Tool]
	if call.Fault != nil {
		return c.failing(ParseFailure, "parse:"+call.Fault.Code, call.Fault.Message)
	}
	if !offered {
		message := fmt.Sprintf("there is no tool %s%s", value.NewString(call.Tool).Brief(), suggest.HintOrList(call.Tool, v.names))
		return c.failing(UnknownTool, "tool:unknown", message)
	}
	structure := tool.schema.Check(call.Arguments)
	c.Abstained = structure.Abstained
	switch {
	case structure.Limit != "":
		return c.failing(ParseFailure, "parse:limit", structure.Limit)
	case structure.Disagreement:
		return c.disagreeing()
	case len(structure.Findings) > 0:
		var spot source.Spot
		if tool.contract != nil {
			spot = tool.contract.SchemaSpot()
		}
		c.Bucket, c.Findings = SchemaViolation, contract.SchemaFindings(structure, spot)
	case tool.contract != nil && len(tool.contract.Rules) > 0:
		if c.Findings = v.subject(&c, at).Check(); len(c.Findings) > 0 {
			c.Bucket = SemanticViolation
		}
	}
	return c
}

// Dispose gives a judged call its result, and decides on that.
func (v *Validator) Dispose(c *Call, result *contract.Result, at Situation) {
	c.Result, c.Decision = result, new(v.subject(c, at).Dispose(result, c.Findings))
	c.Abstained = c.Abstained || c.Decision.Abstained
	if c.Decision.Disagreement {
		*c = c.disagreeing()
	}
}

func (v *Validator) subject(c *Call, at Situation) *contract.Call {
	tool := v.tools[c.Tool]
	return &contract.Call{
		Suite: v.suite, Tool: tool.contract, Schema: tool.schema, Arguments: cmp.Or(c.Arguments, &noArguments),
		History: at.History, Intent: at.Intent, Lookups: at.Lookups,
	}
}

var noArguments = value.Value{Kind: value.Object}

func (c Call) failing(bucket, clause, message string) Call {
	c.Bucket, c.Findings = bucket, []contract.Finding{{Clause: clause, Message: message}}
	return c
}

func (c Call) disagreeing() Call {
	return c.failing(Disagreement, "validator:disagreement", "the two schema checkers disagree, which is a bug in callpact; report it with this schema and call")
}
