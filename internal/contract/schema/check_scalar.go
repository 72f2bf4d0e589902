package schema

import (
	"cmp"
	"fmt"
	"unicode/utf8"

	"github.com/callpact/callpact/internal/base/value"
)

func (c *checker) checkNumber(r *numberRules, v *value.Value) bool {
	ok, number := true, bound{v.Text, nearestFloat(v.Text)}
	fail := func(keyword, relation string, b *bound) {
		ok = c.fail(keyword, func() string {
			return "is " + v.Brief() + ", " + relation + " " + value.Shorten(b.literal, 80)
		})
	}
	if r.minimum != nil && c.compare(number, r.minimum) < 0 {
		fail("minimum", "below the minimum of", r.minimum)
	}
	if r.maximum != nil && c.compare(number, r.maximum) > 0 {
		fail("maximum", "above the maximum of", r.maximum)
	}
	if r.exclusiveMinimum != nil && c.compare(number, r.exclusiveMinimum) <= 0 {
		fail("exclusiveMinimum", "but must be above", r.exclusiveMinimum)
	}
	if r.exclusiveMaximum != nil && c.compare(number, r.exclusiveMaximum) >= 0 {
		fail("exclusiveMaximum", "but must be below", r.exclusiveMaximum)
	}
	if m := r.multipleOf; m != nil && !(c.spend(8+len(v.Text)+len(m.literal)) && value.IsMultiple(v.Text, m.literal)) {
		fail("multipleOf", "not a multiple of", m)
	}
	return ok
}

// compare is exact: rounding never swaps two numbers, so digits are needed only when the floats tie.
func (c *checker) compare(number bound, b *bound) int {
	if order := cmp.Compare(number.nearest, b.nearest); order != 0 || number.literal == b.literal {
		return order
	}
	c.spend(1 + len(b.literal)/bytesPerStep)
	return value.CompareNumbers(number.literal, b.literal)
}

func (c *checker) checkString(r *stringRules, v *value.Value) bool {
	ok := true
	if r.length != unbounded {
		ok = c.spend(len(v.Text)/bytesPerStep) && c.checkCount(r.length, utf8.RuneCountInString(v.Text), characters)
	}
	if f := r.format; f != nil && !(c.spend(8+len(v.Text)/4) && f.holds(v.Text)) {
		ok = c.fail("format", func() string {
			return fmt.Sprintf("is %s, not in the %s format; write it like %s",
				v.Brief(), f.name, value.Quote(f.example))
		})
	}
	if r.pattern != nil && !c.settled(ok) && !c.match(r.pattern, v.Text) {
		ok = c.fail("pattern", func() string {
			return "is " + v.Brief() + ", which does not match the pattern " + value.Shorten(r.pattern.source, 200)
		})
	}
	return ok
}

// measure is something that a pair of keywords counts.
type measure struct{ minKeyword, maxKeyword, one, many string }

var (
	characters = &measure{"minLength", "maxLength", "character", "characters"}
	items      = &measure{"minItems", "maxItems", "item", "items"}
	properties = &measure{"minProperties", "maxProperties", "property", "properties"}
	matches    = &measure{"minContains", "maxContains", "item of the required kind", "items of the required kind"}
)

func (m *measure) of(count int) string {
	if count == 1 {
		return "1 " + m.one
	}
	return fmt.Sprint(count, " ", m.many)
}

func (c *checker) checkCount(allowed span, count int, m *measure) bool {
	switch {
	case count < allowed.least:
		return c.fail(m.minKeyword, func() string {
			return fmt.Sprintf("has %s, below the minimum of %d", m.of(count), allowed.least)
		})
	case count > allowed.most:
		return c.fail(m.maxKeyword, func() string {
			return fmt.Sprintf("has %s, above the maximum of %d", m.of(count), allowed.most)
		})
	}
	return true
}
