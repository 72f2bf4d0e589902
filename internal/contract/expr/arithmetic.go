package expr

import (
	"math"
	"math/big"

	"cel.dev/cel-go/cel"
	"cel.dev/cel-go/common/operators"
	"cel.dev/cel-go/common/types"
	"cel.dev/cel-go/common/types/ref"
	"cel.dev/cel-go/common/types/traits"

	"github.com/callpact/callpact/internal/base/limits"
	"github.com/callpact/callpact/internal/base/value"
)

const longestString = 2 * limits.ArgumentBytes

func errTooLong() ref.Val { return types.NewErr("a string grows past the cost limit") }

type operation struct {
	name  string
	exact func(z, x, y *big.Rat) *big.Rat
}

// arithmetic is done in decimals, so that 7 / 2 is 3.5 and 0.1 + 0.2 is 0.3.
var arithmetic = map[string]operation{
	operators.Add:      {"+", (*big.Rat).Add},
	operators.Subtract: {"-", (*big.Rat).Sub},
	operators.Multiply: {"*", (*big.Rat).Mul},
	operators.Divide:   {"/", (*big.Rat).Quo},
	operators.Modulo:   {"%", remainder},
}

func remainder(z, x, y *big.Rat) *big.Rat {
	z.Quo(x, y)
	z.SetInt(new(big.Int).Quo(z.Num(), z.Denom()))
	return z.Sub(x, z.Mul(z, y))
}

func arithmeticFunctions() (functions []cel.EnvOption) {
	for _, op := range arithmetic {
		operands := []*cel.Type{cel.DynType, cel.DynType}
		overload := cel.Overload(op.name, operands, cel.DynType, cel.BinaryBinding(op.apply))
		functions = append(functions, cel.Function(op.name, overload))
	}
	return functions
}

// sumFunction adds up a list of numbers, as sum(list) or list.sum().
func sumFunction() cel.EnvOption {
	sum := cel.UnaryBinding(func(list ref.Val) ref.Val {
		total := new(big.Rat)
		for each := list.(traits.Lister).Iterator(); each.HasNext() == types.True; {
			element := each.Next()
			n := toRat(element)
			if n == nil {
				return types.NewErr("sum takes numbers, and was given a %s", element.Type().TypeName())
			}
			total.Add(total, n)
		}
		return fromRat(total)
	})
	list := []*cel.Type{cel.ListType(cel.DynType)}
	return cel.Function("sum",
		cel.Overload("sum of list", list, cel.DynType, sum),
		cel.MemberOverload("list sum", list, cel.DynType, sum))
}

func (op operation) apply(left, right ref.Val) ref.Val {
	x, y := toRat(left), toRat(right)
	if x == nil || y == nil {
		return op.applyToOthers(left, right)
	}
	if y.Sign() == 0 && (op.name == "/" || op.name == "%") {
		return types.NewErr("division by zero")
	}
	return fromRat(op.exact(new(big.Rat), x, y))
}

func fromRat(z *big.Rat) ref.Val {
	if z.IsInt() && z.Num().IsInt64() {
		return types.Int(z.Num().Int64())
	}
	nearest, _ := z.Float64()
	return types.Double(nearest)
}

// applyToOthers leaves strings, lists, times and durations to CEL.
func (op operation) applyToOthers(left, right ref.Val) ref.Val {
	if adder, ok := left.(traits.Adder); ok && op.name == "+" && toRat(left) == nil {
		sum := adder.Add(right)
		// CEL's cost limit does not see this function's work, so doubling is stopped here.
		if text, ok := sum.(types.String); ok && len(text) > longestString {
			return errTooLong()
		}
		return sum
	}
	if subtractor, ok := left.(traits.Subtractor); ok && op.name == "-" && toRat(left) == nil {
		return subtractor.Subtract(right)
	}
	return types.NewErr("%s %s %s has no meaning", left.Type().TypeName(), op.name, right.Type().TypeName())
}

func toRat(v ref.Val) *big.Rat {
	if n, ok := v.(types.Int); ok {
		return new(big.Rat).SetInt64(int64(n))
	}
	if number := fromCEL(v); number.Is(value.Number) {
		exact, _ := new(big.Rat).SetString(number.Text)
		return exact
	}
	return nil
}

func fromFloat(n float64) ref.Val {
	if n == math.Trunc(n) && math.Abs(n) < 1<<53 {
		return types.Int(n)
	}
	return types.Double(n)
}
