package judge

import (
	"slices"

	"github.com/callpact/callpact/internal/contract"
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
var Buckets = [...]string{
	ProviderError, Disagreement, ParseFailure, UnknownTool, SchemaViolation, SemanticViolation, Valid, NoCall,
}

// Earliest returns whichever bucket takes precedence.
func Earliest(a, b string) string {
	if slices.Index(Buckets[:], b) < slices.Index(Buckets[:], a) {
		return b
	}
	return a
}

var bucketOfLayer = [...]string{
	contract.RuleLayer:   SemanticViolation,
	contract.SchemaLayer: SchemaViolation,
	contract.OfferLayer:  UnknownTool,
	contract.ParseLayer:  ParseFailure,
	contract.OracleLayer: Disagreement,
}

// settle derives the call's bucket from its findings.
func (c *Call) settle() {
	c.Bucket = Valid
	for _, finding := range c.Faults() {
		c.Bucket = Earliest(c.Bucket, bucketOfLayer[finding.Layer])
	}
}

// Faults returns the findings that fail the call.
func (c *Call) Faults() []contract.Finding {
	if !slices.ContainsFunc(c.Findings, contract.Finding.Warns) {
		return c.Findings
	}
	return slices.DeleteFunc(slices.Clone(c.Findings), contract.Finding.Warns)
}

// Warnings returns the findings on the call and on its result that fail nothing.
func (c *Call) Warnings() (warnings []contract.Finding) {
	all := c.Findings
	if c.Decision != nil && c.Decision.Findings != nil {
		all = slices.Concat(all, c.Decision.Findings)
	}
	for _, finding := range all {
		if finding.Warns() {
			warnings = append(warnings, finding)
		}
	}
	return warnings
}

// settle derives the answer's bucket from its parts'.
func (a *Answer) settle() {
	a.Bucket = NoCall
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
