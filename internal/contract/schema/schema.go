// Package schema is the structural layer: JSON Schema 2020-12 and draft 7, checked twice.
// The built-in checker gives the findings, and an independent library, the oracle, must agree
// with it on whether there are any.
package schema

import (
	"cmp"
	"fmt"
	"sync"

	"github.com/callpact/callpact/internal/base/value"
)

// Options holds for both checkers alike.
type Options struct {
	// Formats asserts the well-known formats, which are otherwise annotations.
	Formats bool
}

// Error says why a document cannot serve as a schema.
type Error struct {
	// Offset is the value.Value.Offset of the offending part.
	Offset  int32
	Message string
}

func (e *Error) Error() string { return e.Message }

func errorAt(part *value.Value, format string, args ...any) *Error {
	return &Error{part.Offset, fmt.Sprintf(format, args...)}
}

// Schema is a compiled schema, safe for many goroutines. A nil *Schema accepts anything.
type Schema struct {
	root   *node
	oracle oracle
	// declarations are by path.
	declarations sync.Map
}

// Finding is one way in which a value breaks its schema.
// Keyword and Field go into goldens, so they never change; Message may be reworded.
type Finding struct {
	Keyword string
	// Path is like stops[1].depot, and "" for the root. For a missing or extra property it ends with its name.
	Path string
	// Field is Path without indexes.
	Field   string
	Message string
}

// Result is the verdict on one value.
type Result struct {
	// Findings are ordered by path, then keyword.
	Findings []Finding
	// Disagreement is set when the oracle gives the other answer, and Abstained when it gives none.
	Disagreement, Abstained bool
	// Limit names the limit that stopped the check. Nothing else is then set: the value is not known to be valid.
	Limit string
}

// Tamper lets a test replace the oracle's answer, to see what a disagreement does. It is nil in the product.
var Tamper func(v *value.Value, valid bool) bool

// Compile normalises and compiles a schema. An absent or null one accepts anything.
// Its error is an *Error.
func Compile(doc *value.Value, o Options) (*Schema, error) {
	if !doc.Given() {
		doc = value.NewBool(true)
	}
	c := &compiler{options: o, doc: Normalise(doc), nodes: map[*value.Value]*node{}}
	root, err := c.compileDocument()
	if err != nil {
		return nil, err
	}
	return &Schema{root: root, oracle: oracle{source: c}}, nil
}

// Check runs the built-in checker and the oracle on a value. An absent value counts as null.
func (s *Schema) Check(v *value.Value) Result {
	result, _ := s.CheckExplained(v)
	return result
}

// CheckAlone is Check without the oracle, for a verdict that nobody is shown.
func (s *Schema) CheckAlone(v *value.Value) Result {
	return new(checker).result(s.root, cmp.Or(v, value.NewNull()))
}

// CheckExplained is Check, and also names the reason if the oracle abstained.
func (s *Schema) CheckExplained(v *value.Value) (Result, Abstention) {
	if s == nil {
		return Result{}, ""
	}
	if v == nil {
		v = value.NewNull()
	}
	var c checker
	alone := c.result(s.root, v)
	if alone.Limit != "" {
		return alone, ""
	}
	findings := alone.Findings
	valid, reason := s.oracle.judge(s.root, v, c.patternSteps)
	if reason == "" && valid != (len(findings) == 0) && !(isStrict(v) && isStrict(s.root.source)) {
		reason = NotStrictJSON
	}
	if reason != "" {
		return Result{Findings: findings, Abstained: true}, reason
	}
	if Tamper != nil {
		valid = Tamper(v, valid)
	}
	return Result{Findings: findings, Disagreement: valid != (len(findings) == 0)}, ""
}

// isStrict is false for a leniently parsed value with a repeated key, which has no one meaning.
func isStrict(v *value.Value) bool {
	_, err := value.Parse(v.JSON())
	return err == nil
}
