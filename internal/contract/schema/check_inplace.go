package schema

import (
	"fmt"
	"slices"
	"strings"

	"github.com/callpact/callpact/internal/base/value"
)

// checkInPlace applies the subschemas that look at the same value.
func (c *checker) checkInPlace(n *node, v *value.Value, seen evaluated) bool {
	ok := n.ref == nil || c.check(n.ref, v, seen)
	if n.dynamicRef != nil && !c.settled(ok) {
		ok = c.check(c.target(n.dynamicRef), v, seen) && ok
	}
	for i := 0; i < len(n.allOf) && !c.settled(ok); i++ {
		ok = c.check(n.allOf[i], v, seen) && ok
	}
	if n.anyOf != nil && !c.settled(ok) {
		ok = c.checkAnyOf(n.anyOf, v, seen) && ok
	}
	if n.oneOf != nil && !c.settled(ok) {
		ok = c.checkOneOf(n.oneOf, v, seen) && ok
	}
	if n.not != nil && !c.settled(ok) && c.passes(n.not, v, nil) {
		ok = c.fail("not", func() string { return "is " + v.Brief() + ", but must not fit " + n.not.source.Brief() })
	}
	if n.when != nil && !c.settled(ok) {
		branch := n.orElse
		if c.passes(n.when, v, seen) {
			branch = n.then
		}
		ok = (branch == nil || c.check(branch, v, seen)) && ok
	}
	return ok
}

func (c *checker) target(ref *dynamicRef) *node {
	if len(ref.candidates) > 1 {
		for _, entered := range c.scope {
			if n := entered.dynamicAnchors[ref.anchor]; n != nil {
				return n
			}
		}
	}
	return ref.candidates[0]
}

func (c *checker) checkAnyOf(branches []*node, v *value.Value, seen evaluated) bool {
	ok := false
	for _, branch := range branches {
		// Every branch that holds leaves marks, so all are tried if marks are wanted.
		ok = c.passes(branch, v, seen) || ok
		if ok && seen == nil {
			break
		}
	}
	return ok || c.failUnion("anyOf", branches, v, seen)
}

func (c *checker) checkOneOf(branches []*node, v *value.Value, seen evaluated) bool {
	first := -1
	for i, branch := range branches {
		if !c.passes(branch, v, seen) {
			continue
		}
		if first >= 0 {
			return c.fail("oneOf", func() string {
				return fmt.Sprintf("is %s, which fits both form %d and form %d, but must fit exactly one",
					v.Brief(), first+1, i+1)
			})
		}
		first = i
	}
	return first >= 0 || c.failUnion("oneOf", branches, v, seen)
}

// failUnion reports a value that fits no branch. Where only one can have been meant, by its type
// or else by a tag, that branch's own findings say more than the union could.
func (c *checker) failUnion(keyword string, branches []*node, v *value.Value, seen evaluated) bool {
	if c.settled(false) {
		return false
	}
	meant := slices.DeleteFunc(slices.Clone(branches), func(branch *node) bool {
		return branch.possible&typesByKind[v.Kind] == 0
	})
	if len(meant) > 1 {
		hasOtherTag := func(branch *node) bool { return c.hasOtherTag(branch, v) }
		if tagged := slices.DeleteFunc(slices.Clone(meant), hasOtherTag); len(tagged) > 0 {
			meant = tagged
		}
	}
	if len(meant) == 1 {
		c.check(meant[0], v, seen)
		return false
	}
	return c.fail(keyword, func() string {
		if types := possibleInAny(branches); len(meant) == 0 && types != 0 {
			return "is " + v.Brief() + ", not " + types.String()
		}
		return "fits none of its allowed forms" + c.firstFaults(meant, v)
	})
}

// hasOtherTag reports whether the branch fixes a property to one value, and v has another there.
func (c *checker) hasOtherTag(branch *node, v *value.Value) bool {
	for ; branch != nil && c.spend(1+len(v.Members())); branch = branch.ref {
		for i := 0; branch.objects != nil && i < len(v.Members()); i++ {
			property := branch.objects.properties[v.Kids[i].Key]
			if property == nil {
				continue
			}
			for _, tag := range [...]*choices{property.constant, property.enum} {
				if tag != nil && len(tag.values) == 1 && !c.isAmong(tag, &v.Kids[i]) {
					return true
				}
			}
		}
	}
	return false
}

// firstFaults says what is wrong for each of the first few branches. It only words a message, so
// it works on a small budget of its own, and does not go on into unions within them.
func (c *checker) firstFaults(branches []*node, v *value.Value) string {
	const shown = 3
	if c.report.aside {
		return ""
	}
	var faults []string
	for _, branch := range branches[:min(shown, len(branches))] {
		aside := checker{
			budget: c.budget.sliver(),
			report: &report{path: slices.Clone(c.report.path), aside: true},
			scope:  slices.Clone(c.scope),
		}
		aside.check(branch, v, nil)
		c.patternSteps = aside.patternSteps
		if found := aside.report.found; len(found) > 0 {
			fault, _, _ := strings.Cut(found[0].Message, "; ")
			faults = append(faults, fault)
		}
	}
	if len(faults) == 0 {
		return ""
	}
	return " (" + strings.Join(slices.Compact(faults), "; or ") + ")"
}
