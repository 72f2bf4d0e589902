package applied

import (
	"slices"
	"strings"

	"github.com/callpact/callpact/internal/base/source"
	"github.com/callpact/callpact/internal/base/value"
	"github.com/callpact/callpact/internal/contract"
	"github.com/callpact/callpact/internal/contract/schema"
	"github.com/callpact/callpact/internal/format/suite"
)

// checkExpectation warns of each wanted argument that the tool's schema forbids.
func (l *Ledger) checkExpectation(c *suite.Case, e *contract.Expectation, found *findings) {
	for _, wanted := range e.Arguments.Members() {
		declaring := l.schemaOf(wanted.Key)
		if own := l.suite.For(c).Tool(wanted.Key); c.Defined != nil && own != nil {
			declaring = own.Schema
		}
		for _, arguments := range source.OneOrMore(&wanted) {
			for _, f := range forbidden(declaring, &arguments) {
				found.warnings = append(found.warnings, e.Spot.Errorf(
					"no valid call to %s can meet the expectation of %s: %s",
					wanted.Key, c.ID, f.Message,
				))
			}
		}
	}
}

// checkGuards reports each guard's value that the schema forbids. A `when` with no other value is a rule that never
// applies.
func (l *Ledger) checkGuards(tool *contract.Tool, found *findings) {
	check := func(rules []*contract.Rule, declaring func() *schema.Schema) {
		for _, rule := range rules {
			for i, guard := range rule.Guards() {
				var impossible source.Errors
				for _, wanted := range guard.Values {
					if reason := neverHolds(declaring(), guard.Field, &wanted); reason != "" {
						impossible = append(impossible, rule.Spot.Errorf(
							"the rule %s waits for a value that the schema forbids: %s",
							rule.Name, reason,
						))
					}
				}
				if i < len(rule.When) && len(impossible) == len(guard.Values) {
					found.faults = append(found.faults, impossible...)
				} else {
					found.warnings = append(found.warnings, impossible...)
				}
			}
		}
	}
	check(tool.Rules, func() *schema.Schema { return l.schemaOf(tool.Name) })
	if tool.Result != nil {
		check(tool.Result.Rules, func() *schema.Schema { return tool.Result.Schema })
	}
}

// neverHolds says why a field can have a value neither alone nor in a list, or returns "".
func neverHolds(declaring *schema.Schema, field contract.Field, wanted *value.Value) (reason string) {
	for _, v := range []*value.Value{value.NewArray(wanted), wanted} {
		for _, name := range slices.Backward(field) {
			v = value.NewObject(name, v)
		}
		findings := forbidden(declaring, v)
		at := slices.IndexFunc(findings, func(f schema.Finding) bool { return f.Field == field.String() })
		if at < 0 || !wanted.Given() {
			return ""
		}
		reason = findings[at].Message
	}
	return reason
}

// ofOneValue are the keywords that judge a value by itself, whatever stands beside it.
var ofOneValue = strings.Fields(
	"type enum const minimum maximum exclusiveMinimum exclusiveMaximum multipleOf minLength maxLength pattern format anyOf",
)

// forbidden returns what is wrong with the values that a part of an object gives, however the rest is filled in.
func forbidden(declaring *schema.Schema, part *value.Value) []schema.Finding {
	part = literals(part)
	return slices.DeleteFunc(declaring.Check(part).Findings, func(f schema.Finding) bool {
		// A union may be broken by what an object leaves out.
		return !slices.Contains(ofOneValue, f.Keyword) || f.Keyword == "anyOf" && !isScalarAt(part, f.Path)
	})
}

func isScalarAt(v *value.Value, path string) bool {
	for name := range strings.SplitSeq(path, ".") {
		v = v.Get(name)
	}
	return v != nil && v.Kind < value.Array
}

// literals returns a wanted value without what is no value: a null, which stands for absent, and a matcher.
func literals(wanted *value.Value) *value.Value {
	if wanted.Kind < value.Array {
		return wanted
	}
	kept := &value.Value{Kind: wanted.Kind}
	for _, kid := range wanted.Kids {
		if kid.Given() &&
			!slices.ContainsFunc(kid.Keys(), func(key string) bool { return strings.HasPrefix(key, "$") }) {
			kept.Kids = append(kept.Kids, literals(&kid).Named(kid.Key))
		}
	}
	return kept
}
