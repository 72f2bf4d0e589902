package shape

import (
	"math/big"
	"slices"

	"github.com/callpact/callpact/internal/base/value"
)

// MayLack reports whether a field can be absent or null. The root is an object, since anything else is refused before
// any rule.
func (s *Shape) MayLack(field []string) bool {
	for i, name := range field {
		holder := s.At(field[:i])
		optional := func(f form) bool { return !slices.Contains(f.required(), name) }
		if i > 0 && !holder.Only(value.Object) || slices.ContainsFunc(holder.forms, optional) ||
			s.At(field[:i+1]).Admits(value.NewNull()) {
			return true
		}
	}
	return false
}

// Bounds returns the numbers at which the schema cuts the line.
func (s *Shape) Bounds() (bounds []*value.Value) {
	for _, f := range s.forms {
		choices, _ := f.choices()
		bounds = slices.Concat(bounds, choices, f.all(boundKeywords...))
	}
	return bounds
}

// StandIns returns all the values that may stand here, if they are few. Otherwise it returns those of the
// pivots that may, and a number from each stretch into which the pivots and the bounds cut the line.
func (s *Shape) StandIns(pivots []*value.Value) (values []*value.Value, all bool) {
	const most = 1000
	all = true
	values = s.collect(func(f form) []*value.Value {
		proposed, closed := f.choices()
		if closed {
			return proposed
		}
		low := f.all(boundKeywords[:2]...)
		high := f.all(boundKeywords[2:]...)
		counted := low != nil && high != nil && (f.onlyIntegers() || f.all("multipleOf") != nil)
		if counted {
			step := f.step(exact(low[0]))
			last := exact(high[0])
			for x := floorTo(exact(low[0]), step); counted && x.Cmp(last) <= 0; x.Add(x, step) {
				proposed, counted = append(proposed, number(x)), len(proposed) < most
			}
		}
		all = all && (counted || !f.allows(value.Number)) &&
			!slices.ContainsFunc([]value.Kind{value.String, value.Array, value.Object}, f.allows)
		cuts := []*big.Rat{new(big.Rat)}
		for _, pivot := range slices.Concat(pivots, low, high) {
			cuts = append(cuts, exact(pivot))
		}
		slices.SortFunc(cuts, (*big.Rat).Cmp)
		for i, cut := range cuts {
			between := midpoint(cut, cuts[max(0, i-1)])
			proposed = slices.Concat(
				proposed,
				f.near(cut),
				[]*value.Value{number(between), number(midpoint(between, cut))},
			)
		}
		return slices.Concat(proposed, pivots, kids(value.MustParse("[true, false, null]")))
	})
	return values, all
}
