package schema

import (
	"math"
	"slices"

	"github.com/callpact/callpact/internal/base/value"
)

// node is one compiled subschema. Its rules for a type are nil if it has none.
type node struct {
	source   *value.Value
	resource *resource
	// refusal is set for the schema false: it is the keyword of the finding.
	refusal string
	types   typeSet
	// possible holds every type that could pass, given the subschemas too.
	possible       typeSet
	constant, enum *choices

	numbers *numberRules
	strings *stringRules
	arrays  *arrayRules
	objects *objectRules

	ref                 *node
	dynamicRef          *dynamicRef
	allOf, anyOf, oneOf []*node
	not                 *node
	when, then, orElse  *node

	unevaluatedItems, unevaluatedProperties *node

	// inPlace lists every subschema that may be applied to the same value as this one.
	inPlace []*node
	// fanOut counts the subschemas that one value meets here. It is 0 until known, and -1 meanwhile.
	fanOut int
}

// span bounds a count of characters, items or properties.
type span struct{ least, most int }

var unbounded = span{0, math.MaxInt}

// choices are the values of an enum, or the one of a const.
type choices struct {
	values []value.Value
	// texts indexes the strings of a long list.
	texts map[string]bool
	types typeSet
	// steps and oraclePrice are the work of comparing one value with them all.
	steps, oraclePrice int
}

func newChoices(values []value.Value) *choices {
	const searchable = 16
	c := &choices{values: values}
	if len(values) > searchable {
		c.texts = make(map[string]bool, len(values))
	}
	for i := range values {
		choice := &values[i]
		c.types |= typeOf(choice)
		c.steps += size(choice)
		c.oraclePrice += comparisonPrice(choice)
		if c.texts != nil && choice.Kind == value.String {
			c.texts[choice.Text] = true
		}
	}
	return c
}

type numberRules struct {
	minimum, maximum, exclusiveMinimum, exclusiveMaximum, multipleOf *bound
}

// bound is an exact number, with the nearest float for quick comparisons.
type bound struct {
	literal string
	nearest float64
}

type stringRules struct {
	length  span
	pattern *pattern
	format  *format
}

type arrayRules struct {
	length   span
	prefix   []*node
	rest     *node
	unique   bool
	contains *node
	matches  span
}

type objectRules struct {
	length       span
	required     []string
	properties   map[string]*node
	patterns     []patternProperty
	additional   *node
	names        *node
	dependencies []dependency
}

type patternProperty struct {
	pattern *pattern
	schema  *node
}

// dependency holds when the trigger is present: either names are required, or a schema applies.
type dependency struct {
	keyword, trigger string
	required         []string
	schema           *node
}

func (n *node) numberRules() *numberRules {
	if n.numbers == nil {
		n.numbers = &numberRules{}
	}
	return n.numbers
}

func (n *node) stringRules() *stringRules {
	if n.strings == nil {
		n.strings = &stringRules{length: unbounded}
	}
	return n.strings
}

func (n *node) arrayRules() *arrayRules {
	if n.arrays == nil {
		n.arrays = &arrayRules{length: unbounded, matches: span{1, math.MaxInt}}
	}
	return n.arrays
}

func (n *node) objectRules() *objectRules {
	if n.objects == nil {
		n.objects = &objectRules{length: unbounded}
	}
	return n.objects
}

// item returns the schema for the element at an index, or nil.
func (r *arrayRules) item(index int) *node {
	if index < len(r.prefix) {
		return r.prefix[index]
	}
	return r.rest
}

// describing returns the subschemas that may describe the same value as n does.
func (n *node) describing() []*node {
	all := slices.Concat(n.allOf, n.anyOf, n.oneOf)
	for _, sub := range [...]*node{n.ref, n.then, n.orElse} {
		if sub != nil {
			all = append(all, sub)
		}
	}
	if n.dynamicRef != nil {
		all = append(all, n.dynamicRef.candidates...)
	}
	if n.objects != nil {
		for _, d := range n.objects.dependencies {
			if d.schema != nil {
				all = append(all, d.schema)
			}
		}
	}
	return all
}
