// Package value holds JSON values with exact numbers, ordered members and source positions.
package value

import "strconv"

// Kind is a JSON type.
type Kind uint8

// The JSON types.
const (
	Null Kind = iota
	Bool
	Number
	String
	Array
	Object
)

// String returns the kind's name in JSON Schema.
func (k Kind) String() string {
	return [...]string{"null", "boolean", "number", "string", "array", "object"}[k]
}

// Value is one JSON value. A nil *Value is an absent one, and every reading method accepts it,
// so look-ups chain. Values are not changed once built: With and Without return copies.
type Value struct {
	Kind Kind
	// Offset is where the value starts in its source; for a member, where its key starts.
	Offset int32
	// Key is the name of an object's member.
	Key string
	// Text is a string's contents, or the literal of a number or boolean.
	// For a parsed array or object it is the source text.
	Text string
	// Kids are an array's elements or an object's members.
	Kids []Value
}

// Is reports whether v is present and of that kind.
func (v *Value) Is(kind Kind) bool { return v != nil && v.Kind == kind }

// Given reports whether v is neither absent nor null.
func (v *Value) Given() bool { return v != nil && v.Kind != Null }

// Get returns an object's member, or nil. Of duplicates, the last counts.
func (v *Value) Get(key string) *Value {
	members := v.Members()
	for i := len(members) - 1; i >= 0; i-- {
		if members[i].Key == key {
			return &members[i]
		}
	}
	return nil
}

// At returns an array's element, or nil.
func (v *Value) At(index int) *Value {
	if items := v.Items(); index >= 0 && index < len(items) {
		return &items[index]
	}
	return nil
}

// Items returns an array's elements, and nil for anything else.
func (v *Value) Items() []Value {
	if v.Is(Array) {
		return v.Kids
	}
	return nil
}

// Members returns an object's members in order, and nil for anything else.
func (v *Value) Members() []Value {
	if v.Is(Object) {
		return v.Kids
	}
	return nil
}

// Keys returns the names of an object's members in order.
func (v *Value) Keys() []string {
	keys := make([]string, len(v.Members()))
	for i := range keys {
		keys[i] = v.Kids[i].Key
	}
	return keys
}

// Str returns a string's contents, and "" for anything else.
func (v *Value) Str() string {
	if v.Is(String) {
		return v.Text
	}
	return ""
}

// True reports whether v is the boolean true.
func (v *Value) True() bool { return v.Is(Bool) && v.Text == "true" }

// Int returns a whole number that fits an int, such as 3 or 3.0.
func (v *Value) Int() (int, bool) {
	if !v.Is(Number) {
		return 0, false
	}
	n, err := strconv.Atoi(v.Text)
	if err != nil {
		n, err = strconv.Atoi(CanonicalNumber(v.Text))
	}
	if err != nil {
		return 0, false
	}
	return n, true
}

// IntOr returns what Int does, or the fallback.
func (v *Value) IntOr(fallback int) int {
	if n, ok := v.Int(); ok {
		return n
	}
	return fallback
}

// Equal reports whether two values mean the same: 1 equals 1.0, and member order is ignored.
func Equal(a, b *Value) bool {
	if a == nil || b == nil {
		return a == b
	}
	if a.Kind != b.Kind || len(a.Kids) != len(b.Kids) {
		return false
	}
	switch a.Kind {
	case Null:
		return true
	case Number:
		return a.Text == b.Text || CompareNumbers(a.Text, b.Text) == 0
	case Array, Object:
		return equalKids(a, b)
	}
	return a.Text == b.Text
}

func equalKids(a, b *Value) bool {
	left, right := a.Kids, b.Kids
	for i := range left {
		if a.Kind == Object && left[i].Key != right[i].Key {
			left, right = sortedMembers(left), sortedMembers(right)
			break
		}
	}
	for i := range left {
		if a.Kind == Object && left[i].Key != right[i].Key || !Equal(&left[i], &right[i]) {
			return false
		}
	}
	return true
}
