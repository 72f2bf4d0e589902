package schema

import (
	"slices"

	"github.com/callpact/callpact/internal/base/suggest"
	"github.com/callpact/callpact/internal/base/value"
)

// checker is the built-in checker's state for one value.
//
// Its methods return whether the value passes. With no report they stop at the first failure and
// build no message, so a valid value costs next to nothing; only an invalid one is gone over again.
type checker struct {
	budget
	report *report
	depth  int
	// scope lists the resources with dynamic anchors that were entered, outermost first.
	scope []*resource
}

// evaluated marks the kids of a value that some subschema has dealt with.
// It is nil unless an unevaluatedItems or unevaluatedProperties will ask.
type evaluated []bool

func (e evaluated) mark(index int) {
	if e != nil {
		e[index] = true
	}
}

// findings returns none for a value that is valid, or that a limit kept from being judged.
func (c *checker) findings(root *node, v *value.Value) []Finding {
	if c.check(root, v, nil) || c.exceeded != "" {
		return nil
	}
	c.report = &report{}
	c.steps = 0
	c.check(root, v, nil)
	return c.report.sorted()
}

// result is the built-in checker's alone.
func (c *checker) result(root *node, v *value.Value) Result {
	if findings := c.findings(root, v); len(findings) > 0 {
		return Result{Findings: findings}
	}
	return Result{Limit: c.exceeded}
}

// settled reports whether there is no use in looking further.
func (c *checker) settled(ok bool) bool {
	return !ok && (c.report == nil || c.report.full() || c.exceeded != "")
}

func (c *checker) check(n *node, v *value.Value, seen evaluated) bool {
	if c.depth >= maxNesting {
		c.exceed(tooDeep)
	}
	steps := 1
	if v.Kind == value.Number {
		steps += len(v.Text) / bytesPerStep
	}
	if !c.spend(steps) {
		return false
	}
	if !n.types.admits(v) {
		return c.failType(n, v)
	}
	outer := len(c.scope)
	if n.resource.dynamicAnchors != nil && c.spend(outer/8) && !slices.Contains(c.scope, n.resource) {
		c.scope = append(c.scope, n.resource)
	}
	c.depth++
	var ok bool
	if leftovers := n.leftovers(v); leftovers != nil {
		ok = c.checkWithLeftovers(n, leftovers, v, seen)
	} else {
		ok = c.checkKeywords(n, v, seen)
	}
	c.depth--
	c.scope = c.scope[:outer]
	return ok
}

func (c *checker) failType(n *node, v *value.Value) bool {
	if n.refusal != "" {
		return c.fail(n.refusal, func() string { return "is not allowed; leave it out" })
	}
	return c.fail("type", func() string { return "is " + v.Brief() + ", not " + n.types.String() })
}

func (c *checker) checkKeywords(n *node, v *value.Value, seen evaluated) bool {
	ok := c.checkChoices(n, v)
	if c.settled(ok) {
		return false
	}
	switch {
	case v.Kind == value.Number && n.numbers != nil:
		ok = c.checkNumber(n.numbers, v) && ok
	case v.Kind == value.String && n.strings != nil:
		ok = c.checkString(n.strings, v) && ok
	case v.Kind == value.Array && n.arrays != nil:
		ok = c.checkArray(n.arrays, v, seen) && ok
	case v.Kind == value.Object && n.objects != nil:
		ok = c.checkObject(n.objects, v, seen) && ok
	}
	return !c.settled(ok) && c.checkInPlace(n, v, seen) && ok
}

// checkKid checks an element or member of a container.
func (c *checker) checkKid(n *node, container *value.Value, index int) bool {
	if c.report == nil {
		return c.check(n, &container.Kids[index], nil)
	}
	c.report.enter(segmentTo(container, index))
	defer c.report.leave()
	return c.check(n, &container.Kids[index], nil)
}

// passes tries a subschema whose failure is no finding, and keeps its marks only if it holds.
func (c *checker) passes(n *node, v *value.Value, seen evaluated) bool {
	report := c.report
	c.report = nil
	var tried evaluated
	if seen != nil && c.spend(len(seen)/8) {
		tried = make(evaluated, len(seen))
	}
	ok := c.check(n, v, tried)
	for i := range tried {
		seen[i] = seen[i] || ok && tried[i]
	}
	c.report = report
	return ok
}

// leftovers returns the schema for the kids of v that nothing else deals with, or nil.
func (n *node) leftovers(v *value.Value) *node {
	switch v.Kind {
	case value.Array:
		return n.unevaluatedItems
	case value.Object:
		return n.unevaluatedProperties
	}
	return nil
}

func (c *checker) checkWithLeftovers(n, leftovers *node, v *value.Value, seen evaluated) bool {
	if !c.spend(len(v.Kids)) {
		return false
	}
	own := make(evaluated, len(v.Kids))
	ok := c.checkKeywords(n, v, own)
	order := c.orderOf(v)
	for position := 0; position < len(own) && !c.settled(ok); position++ {
		i := order.at(position)
		if !own[i] {
			ok = c.checkKid(leftovers, v, i) && ok
		}
		seen.mark(i)
	}
	return ok
}

func (c *checker) checkChoices(n *node, v *value.Value) bool {
	ok := true
	if n.constant != nil && !c.isAmong(n.constant, v) {
		ok = c.fail("const", func() string { return "is " + v.Brief() + ", not " + n.constant.values[0].Brief() })
	}
	if n.enum != nil && !c.isAmong(n.enum, v) {
		ok = c.fail("enum", func() string { return "is " + v.Brief() + ", not an allowed value" + n.enum.advice(v) })
	}
	return ok
}

func (c *checker) isAmong(allowed *choices, v *value.Value) bool {
	if v.Kind == value.String && allowed.texts != nil {
		return c.spend(len(v.Text)/bytesPerStep) && allowed.texts[v.Text]
	}
	steps := allowed.steps
	if v.Kind != value.String && allowed.types&typesByKind[v.Kind] != 0 {
		steps += len(allowed.values) * size(v) // its numbers are read again for each comparison
	}
	if !c.spend(steps) {
		return false
	}
	for i := range allowed.values {
		if value.Equal(&allowed.values[i], v) {
			return true
		}
	}
	return false
}

func (c *choices) advice(v *value.Value) string {
	const listed = 24
	if v.Kind == value.String {
		var texts []string
		for i := range c.values {
			if c.values[i].Kind == value.String {
				texts = append(texts, c.values[i].Text)
			}
		}
		if hint := suggest.Hint(v.Text, texts); hint != "" {
			return hint
		}
	}
	advice, separator := "", "; use one of "
	for i := range c.values {
		if i == listed {
			return advice + ", …"
		}
		advice, separator = advice+separator+c.values[i].Brief(), ", "
	}
	return advice
}
