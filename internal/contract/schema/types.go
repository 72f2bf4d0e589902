package schema

import (
	"strings"

	"github.com/callpact/callpact/internal/base/value"
)

// typeSet is a set of JSON Schema types. A number is an integer or a fraction.
type typeSet uint8

const (
	nullType typeSet = 1 << iota
	booleanType
	integerType
	fractionType
	stringType
	arrayType
	objectType

	numberType = integerType | fractionType
	anyType    = objectType<<1 - 1
)

var typeNames = []string{"array", "boolean", "integer", "number", "object", "string", "null"}

var typesByName = map[string]typeSet{
	"array": arrayType, "boolean": booleanType, "integer": integerType, "number": numberType,
	"object": objectType, "string": stringType, "null": nullType,
}

var typesByKind = [...]typeSet{
	value.Null: nullType, value.Bool: booleanType, value.Number: numberType,
	value.String: stringType, value.Array: arrayType, value.Object: objectType,
}

func typeOf(v *value.Value) typeSet {
	switch {
	case v.Kind != value.Number:
		return typesByKind[v.Kind]
	case value.IsInteger(v.Text):
		return integerType
	}
	return fractionType
}

func (t typeSet) admits(v *value.Value) bool {
	kind := typesByKind[v.Kind]
	return t&kind == kind || t&typeOf(v) != 0
}

func (t typeSet) names() []string {
	var names []string
	for _, name := range typeNames {
		if name == "integer" && t&fractionType != 0 || name == "number" && t&fractionType == 0 {
			continue
		}
		if t&typesByName[name] != 0 {
			names = append(names, name)
		}
	}
	return names
}

// String gives the set as prose, such as "a string or null".
func (t typeSet) String() string {
	names := t.names()
	for i, name := range names {
		if strings.ContainsAny(name[:1], "aio") {
			names[i] = "an " + name
		} else if name != "null" {
			names[i] = "a " + name
		}
	}
	return strings.Join(names, " or ")
}
