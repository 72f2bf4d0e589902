package shape

import (
	"math/big"
	"slices"

	"github.com/callpact/callpact/internal/base/value"
)

// MayLack reports whether a field can be absent or null.
func (s Shape) MayLack(field []string) bool {
	for i, name := range field {
		holder := s.At(field[:i])
		optional := func(f form) bool { return !slices.Contains(f.required(), name) }
		// The root is an object if it can be one, since anything else is refused before any rule.
		if i > 0 && !holder.Only(value.Object) || slices.ContainsFunc(holder.forms, optional) || holder.At(field[i:i+1]).Admits(value.NewNull()) {
			return true
		}
	}
	return false
}

// Every returns all the values that may stand here, if there are no more than limit.
func (s Shape) Every(limit int) (values []*value.Value, finite bool) {
	finite = true
	values = s.collect(func(f form) []*value.Value {
		choices, closed := f.choices()
		if closed {
			return choices
		}
		finite = finite && !f.allows(value.String) && !f.allows(value.Array) && !f.allows(value.Object)
		if f.allows(value.Number) {
			low, high := f.interval()
			step := f.step(low)
			steps := new(big.Rat).Quo(new(big.Rat).Sub(high, low), step)
			finite = finite && (f.onlyIntegers() || f.all("multipleOf") != nil) && steps.Sign() >= 0 && steps.Cmp(big.NewRat(int64(limit), 1)) < 0
			for x := floorTo(low, step); finite && x.Cmp(high) <= 0; x = x.Add(x, step) {
				choices = append(choices, number(x))
			}
		}
		return append(choices, value.NewBool(true), value.NewBool(false), value.NewNull())
	})
	return values, finite && len(values) <= limit
}

// interval returns the tightest bounds. Where there is none, it gives one past any that is likely to be written.
func (f form) interval() (low, high *big.Rat) {
	low, high = exact(value.NewNumber("-1e300")), exact(value.NewNumber("1e300"))
	for _, bound := range f.all("minimum", "exclusiveMinimum") {
		low = slices.MaxFunc([]*big.Rat{low, exact(bound)}, (*big.Rat).Cmp)
	}
	for _, bound := range f.all("maximum", "exclusiveMaximum") {
		high = slices.MinFunc([]*big.Rat{high, exact(bound)}, (*big.Rat).Cmp)
	}
	return low, high
}

// Extremes returns the lowest and the highest number of each form, or the open bound that its numbers approach.
func (s Shape) Extremes() (values []*value.Value) {
	for _, f := range s.forms {
		if choices, closed := f.choices(); closed {
			values = append(values, choices...)
		} else if low, high := f.interval(); f.allows(value.Number) {
			values = append(values, number(low), number(high))
		}
	}
	return Distinct(values)
}

// Between returns a number that may stand here from each stretch into which the pivots cut the line.
func (s Shape) Between(pivots []*value.Value) []*value.Value {
	return s.collect(func(f form) (proposed []*value.Value) {
		proposed, _ = f.choices()
		low, high := f.interval()
		cuts := []*big.Rat{low, high}
		for _, pivot := range pivots {
			cuts = append(cuts, exact(pivot))
		}
		slices.SortFunc(cuts, (*big.Rat).Cmp)
		for i, cut := range cuts {
			proposed = append(proposed, f.near(cut)...)
			proposed = append(proposed, number(midpoint(cut, cuts[max(0, i-1)])))
		}
		return proposed
	})
}
