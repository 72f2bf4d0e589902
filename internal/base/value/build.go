package value

import (
	"encoding/json"
	"reflect"
	"slices"
	"strconv"
)

// NewNull returns null.
func NewNull() *Value { return &Value{} }

// NewString returns a string.
func NewString(text string) *Value { return &Value{Kind: String, Text: text} }

// NewNumber returns a number from its JSON literal.
func NewNumber(literal string) *Value { return &Value{Kind: Number, Text: literal} }

// NewInt returns a whole number.
func NewInt(n int) *Value { return NewNumber(strconv.Itoa(n)) }

// NewBool returns a boolean.
func NewBool(b bool) *Value { return &Value{Kind: Bool, Text: strconv.FormatBool(b)} }

// NewArray returns an array of the items that are present.
func NewArray(items ...*Value) *Value {
	array := &Value{Kind: Array, Kids: make([]Value, 0, len(items))}
	for _, item := range items {
		if item != nil {
			array.Kids = append(array.Kids, *item)
		}
	}
	return array
}

// NewStrings returns an array of strings.
func NewStrings(texts []string) *Value {
	array := NewArray()
	for _, text := range texts {
		array.Kids = append(array.Kids, *NewString(text))
	}
	return array
}

// Verbatim returns a value that is only good for encoding, and encodes as exactly that JSON text.
func Verbatim(json string) *Value { return &Value{Kind: Number, Text: json} }

// NewObject returns an object from alternating keys and values, leaving out absent values.
// A value is a *Value, []Value, []*Value, string, []string, int or bool.
func NewObject(pairs ...any) *Value { return &Value{Kind: Object, Kids: membersOf(pairs)} }

func membersOf(pairs []any) []Value {
	present := 0
	for i := 1; i < len(pairs); i += 2 {
		if !isAbsent(pairs[i]) {
			present++
		}
	}
	members := make([]Value, 0, present)
	for i := 1; i < len(pairs); i += 2 {
		if !isAbsent(pairs[i]) {
			members = append(members, of(pairs[i]))
			members[len(members)-1].Key = pairs[i-1].(string)
		}
	}
	return members
}

func isAbsent(x any) bool {
	v, isValue := x.(*Value)
	return x == nil || isValue && v == nil
}

func of(x any) Value {
	switch x := x.(type) {
	case *Value:
		return *x
	case []Value:
		return Value{Kind: Array, Kids: x}
	case []*Value:
		return *NewArray(x...)
	case string:
		return *NewString(x)
	case int:
		return *NewInt(x)
	case bool:
		return *NewBool(x)
	case []string:
		return *NewStrings(x)
	}
	panic("value: no JSON form for " + reflect.TypeOf(x).String())
}

// UnlessZero returns x for NewObject, or an absent value if x is its type's zero.
func UnlessZero[T string | int | bool](x T) *Value {
	var zero T
	if x == zero {
		return nil
	}
	return new(of(x))
}

// Named returns a copy of v that can be an object's member.
func (v *Value) Named(key string) Value {
	member := *v
	member.Key = key
	return member
}

// With returns a copy of the object with the member set in place, or added last.
// An absent member removes the key.
func (v *Value) With(key string, member *Value) *Value {
	if member == nil {
		return v.Without(key)
	}
	kids := slices.Clone(v.Members())
	if i := slices.IndexFunc(kids, func(kid Value) bool { return kid.Key == key }); i >= 0 {
		kids[i] = member.Named(key)
	} else {
		kids = append(kids, member.Named(key))
	}
	return &Value{Kind: Object, Kids: kids}
}

// Without returns a copy of the object that lacks those members.
func (v *Value) Without(keys ...string) *Value {
	kids := slices.DeleteFunc(slices.Clone(v.Members()), func(kid Value) bool { return slices.Contains(keys, kid.Key) })
	return &Value{Kind: Object, Kids: kids}
}

// Go returns v as encoding/json would decode it with UseNumber.
func (v *Value) Go() any {
	switch {
	case v.Is(Bool):
		return v.True()
	case v.Is(Number):
		return json.Number(v.Text)
	case v.Is(String):
		return v.Text
	case v.Is(Array):
		items := make([]any, len(v.Kids))
		for i := range v.Kids {
			items[i] = v.Kids[i].Go()
		}
		return items
	case v.Is(Object):
		members := make(map[string]any, len(v.Kids))
		for i := range v.Kids {
			members[v.Kids[i].Key] = v.Kids[i].Go()
		}
		return members
	}
	return nil
}

// Map returns an array with a value for each item.
func Map[T any](items []T, each func(T) *Value) *Value {
	array := &Value{Kind: Array, Kids: make([]Value, len(items))}
	for i, item := range items {
		array.Kids[i] = *each(item)
	}
	return array
}
