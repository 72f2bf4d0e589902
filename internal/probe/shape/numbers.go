package shape

import (
	"math/big"
	"slices"

	"github.com/callpact/callpact/internal/base/value"
)

var boundKeywords = []string{"minimum", "exclusiveMinimum", "maximum", "exclusiveMaximum"}

func exact(number *value.Value) *big.Rat {
	if r, ok := new(big.Rat).SetString(number.Text); ok {
		return r
	}
	return new(big.Rat)
}

// number writes a decimal fraction. It returns nil past the limits of what callpact reads.
func number(r *big.Rat) *value.Value {
	digits, _ := r.FloatPrec()
	literal := value.CanonicalNumber(r.FloatString(digits))
	if value.CheckNumber(literal, 0) != nil {
		return nil
	}
	return value.NewNumber(literal)
}

// Combine returns two strings joined, or the sum, the differences, the product and the quotient of two numbers.
func Combine(a, b *value.Value) []*value.Value {
	if a.Kind == value.String && b.Kind == value.String {
		return []*value.Value{value.NewString(a.Text + b.Text), value.NewString(b.Text + a.Text)}
	} else if a.Kind != value.Number || b.Kind != value.Number {
		return nil
	}
	x, y := exact(a), exact(b)
	results := []*value.Value{
		number(new(big.Rat).Add(x, y)),
		number(new(big.Rat).Sub(x, y)),
		number(new(big.Rat).Sub(y, x)),
		number(new(big.Rat).Mul(x, y)),
	}
	if y.Sign() != 0 {
		results = append(results, number(floorTo(new(big.Rat).Quo(x, y), big.NewRat(1, 100))))
	}
	return Distinct(results)
}

func floorTo(x, step *big.Rat) *big.Rat {
	quotient := new(big.Rat).Quo(x, step)
	whole := new(big.Rat).SetInt(new(big.Int).Div(quotient.Num(), quotient.Denom()))
	return whole.Mul(whole, step)
}

// step is the distance between neighbouring numbers of the form. Where they have none, it is a
// tenth of the last digit that the pivot is written with.
func (f form) step(pivot *big.Rat) *big.Rat {
	var step *big.Rat
	if f.onlyIntegers() {
		step = big.NewRat(1, 1)
	}
	for _, divisor := range f.all("multipleOf") {
		if next := exact(divisor); step == nil {
			step = next
		} else { // the least common multiple
			step.Mul(step, new(big.Rat).SetInt(new(big.Rat).Quo(next, step).Num()))
		}
	}
	if step == nil {
		digits, _ := pivot.FloatPrec()
		return new(big.Rat).SetFrac(big.NewInt(1), new(big.Int).Exp(big.NewInt(10), big.NewInt(int64(digits+1)), nil))
	}
	return step
}

// near returns the form's numbers at and on each side of a pivot, whatever its bounds.
func (f form) near(pivot *big.Rat) []*value.Value {
	step := f.step(pivot)
	at := floorTo(pivot, step)
	return Distinct([]*value.Value{number(at), number(new(big.Rat).Add(at, step)), number(new(big.Rat).Sub(at, step))})
}

// numbers proposes an ordinary number first, then those at the bounds, then some that may not fit.
func (f form) numbers() []*value.Value {
	proposed := []*value.Value{value.NewInt(1)}
	bounds := f.all(boundKeywords...)
	for _, bound := range bounds {
		proposed = append(proposed, f.near(exact(bound))...)
	}
	for i := 1; i < len(bounds); i++ {
		proposed = append(proposed, f.near(midpoint(exact(bounds[0]), exact(bounds[i])))...)
	}
	proposed = slices.Concat(
		proposed,
		f.near(big.NewRat(2, 1)),
		f.near(new(big.Rat)),
		f.near(big.NewRat(-1, 1)),
		f.near(big.NewRat(1000, 1)),
	)
	// These are off the step, and so may break `type` or `multipleOf` alone.
	if first := slices.IndexFunc(proposed, f.fits); first >= 0 {
		x := exact(proposed[first])
		for _, offset := range []*big.Rat{big.NewRat(1, 1), big.NewRat(1, 2), midpoint(new(big.Rat), f.step(x))} {
			proposed = append(proposed, number(new(big.Rat).Add(x, offset)), number(new(big.Rat).Sub(x, offset)))
		}
	}
	return proposed
}

func midpoint(a, b *big.Rat) *big.Rat {
	sum := new(big.Rat).Add(a, b)
	return sum.Quo(sum, big.NewRat(2, 1))
}
