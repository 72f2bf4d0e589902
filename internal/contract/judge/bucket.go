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
	for _, finding := range c.faults() {
		c.Bucket = Earliest(c.Bucket, bucketOfLayer[finding.Layer])
	}
}

// faults returns the findings that fail the call.
func (c *Call) faults() []contract.Finding {
	onlyWarns := func(f contract.Finding) bool { return f.Level == contract.LevelWarn }
	if !slices.ContainsFunc(c.Findings, onlyWarns) {
		return c.Findings
	}
	return slices.DeleteFunc(slices.Clone(c.Findings), onlyWarns)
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
