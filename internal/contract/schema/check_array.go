package schema

import (
	"fmt"

	"github.com/callpact/callpact/internal/base/value"
)

func (c *checker) checkArray(r *arrayRules, v *value.Value, seen evaluated) bool {
	ok := c.checkCount(r.length, len(v.Kids), items)
	if r.unique && !c.settled(ok) {
		ok = c.checkUnique(v) && ok
	}
	if r.contains != nil && !c.settled(ok) {
		ok = c.checkContains(r, v, seen) && ok
	}
	for i := 0; i < len(v.Kids) && r.item(i) != nil && !c.settled(ok); i++ {
		ok = c.checkKid(r.item(i), v, i) && ok
		seen.mark(i)
	}
	return ok
}

func (c *checker) checkUnique(v *value.Value) bool {
	if !c.spend(4 * size(v)) {
		return false
	}
	first, second, found := firstRepeat(v.Kids)
	return !found || c.fail("uniqueItems", func() string {
		return fmt.Sprintf("has %s at both [%d] and [%d]; list each item once", v.Kids[first].Brief(), first, second)
	})
}

func firstRepeat(list []value.Value) (first, second int, found bool) {
	const pairwise = 8
	if len(list) <= pairwise {
		for second := range list {
			for first := range second {
				if value.Equal(&list[first], &list[second]) {
					return first, second, true
				}
			}
		}
		return 0, 0, false
	}
	indexes := make(map[string]int, len(list))
	for second := range list {
		text := list[second].Canonical()
		if first, found := indexes[text]; found {
			return first, second, true
		}
		indexes[text] = second
	}
	return 0, 0, false
}

func (c *checker) checkContains(r *arrayRules, v *value.Value, seen evaluated) bool {
	count := 0
	for i := range v.Kids {
		if c.passes(r.contains, &v.Kids[i], nil) {
			count++
			seen.mark(i)
		} else if c.exceeded != "" {
			return false
		}
	}
	if count == 0 && r.matches.least == 1 {
		return c.fail("contains", func() string {
			return "has no item that fits " + r.contains.source.Brief() + "; add one"
		})
	}
	return c.checkCount(r.matches, count, matches)
}
