package expr

import (
	"math"
	"strconv"

	"cel.dev/cel-go/common/types"
	"cel.dev/cel-go/common/types/ref"

	"github.com/callpact/callpact/internal/base/value"
)

func toCEL(v *value.Value) ref.Val {
	switch v.Kind {
	case value.Bool:
		return types.Bool(v.True())
	case value.String:
		return types.String(v.Text)
	case value.Number:
		if n, ok := v.Int(); ok {
			return types.Int(n)
		}
		n, _ := strconv.ParseFloat(v.Text, 64) // out of range gives an infinity, which still orders
		return types.Double(n)
	case value.Array:
		items := make([]ref.Val, len(v.Kids))
		for i := range v.Kids {
			items[i] = toCEL(&v.Kids[i])
		}
		return types.NewRefValList(types.DefaultTypeAdapter, items)
	case value.Object:
		return table{&object{json: v}}
	}
	return types.NullValue
}

// fromCEL returns a scalar as JSON, and nil for anything else.
func fromCEL(v ref.Val) *value.Value {
	switch v := v.(type) {
	case types.String:
		return value.NewString(string(v))
	case types.Bool:
		return value.NewBool(bool(v))
	case types.Int:
		return value.NewNumber(strconv.FormatInt(int64(v), 10))
	case types.Uint:
		return value.NewNumber(strconv.FormatUint(uint64(v), 10))
	case types.Double:
		if n := float64(v); !math.IsInf(n, 0) && !math.IsNaN(n) {
			return value.NewNumber(strconv.FormatFloat(n, 'g', -1, 64))
		}
	}
	return nil
}

// Converted is a value that many evaluations read, and that is converted for the first.
type Converted struct {
	JSON *value.Value
	cel  ref.Val
}

// Value returns it for an expression.
func (c *Converted) Value() Value {
	if c.cel == nil {
		c.cel = toCEL(c.JSON)
	}
	return c.cel
}

// Value is a value as an expression has it.
type Value = ref.Val

// List returns a slice as a list. An element that is never read is not converted.
func List(slice any, convert func(element any) *Converted) Value {
	return types.NewDynamicList(elements(convert), slice)
}

type elements func(element any) *Converted

func (convert elements) NativeToValue(element any) ref.Val {
	if known, ok := element.(ref.Val); ok {
		return known
	}
	return convert(element).Value()
}
