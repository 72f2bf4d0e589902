package expr

import (
	"math"
	"slices"
	"strconv"

	"cel.dev/cel-go/common/types"
	"cel.dev/cel-go/common/types/ref"
	"cel.dev/cel-go/common/types/traits"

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
		members := make(map[ref.Val]ref.Val, len(v.Kids))
		for i := range v.Kids {
			if v.Kids[i].Given() {
				members[types.String(v.Kids[i].Key)] = toCEL(&v.Kids[i])
			}
		}
		return sortedMap{types.NewRefValMap(types.DefaultTypeAdapter, members), v}
	}
	return types.NullValue
}

// sortedMap is walked in key order, where CEL's own order would change from run to run.
type sortedMap struct {
	traits.Mapper
	object *value.Value
}

func (m sortedMap) Iterator() traits.Iterator {
	keys := slices.DeleteFunc(m.object.Keys(), func(key string) bool { return m.Contains(types.String(key)) != types.True })
	slices.Sort(keys)
	return types.NewStringList(types.DefaultTypeAdapter, keys).Iterator()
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

// elements adapts those of a list as CEL reads them, so that one which is never read costs nothing.
type elements func(element any) *Converted

func (convert elements) NativeToValue(element any) ref.Val {
	if known, ok := element.(ref.Val); ok {
		return known
	}
	c := convert(element)
	if c.cel == nil {
		c.cel = toCEL(c.JSON)
	}
	return c.cel
}
