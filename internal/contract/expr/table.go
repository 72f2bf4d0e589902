package expr

import (
	"reflect"
	"slices"

	"cel.dev/cel-go/common/types"
	"cel.dev/cel-go/common/types/ref"
	"cel.dev/cel-go/common/types/traits"

	"github.com/callpact/callpact/internal/base/value"
)

// Members are those of a map that is read as it is used, so that one which is never read costs nothing.
type Members interface {
	// Member returns nil for a key that is not there.
	Member(key string) Value
	// Keys may come in any order, and are not changed.
	Keys() []string
}

// Table returns a map with those members. It is walked in key order, and a number finds the key that spells it.
func Table(members Members) Value { return table{members} }

type table struct{ members Members }

func (t table) Find(key ref.Val) (ref.Val, bool) {
	var found Value
	if name, isText := key.(types.String); isText {
		found = t.members.Member(string(name))
	} else if _, isJSON := t.members.(*object); !isJSON && fromCEL(key).Is(value.Number) {
		found = t.members.Member(fromCEL(key).Canonical())
	}
	return found, found != nil
}

func (t table) Get(key ref.Val) ref.Val {
	if found, ok := t.Find(key); ok {
		return found
	}
	return types.NewErr("no such key: %v", key)
}

func (t table) Contains(key ref.Val) ref.Val {
	_, ok := t.Find(key)
	return types.Bool(ok)
}

func (t table) Iterator() traits.Iterator {
	return types.NewStringList(types.DefaultTypeAdapter, slices.Sorted(slices.Values(t.members.Keys()))).Iterator()
}

func (t table) Size() ref.Val                                { return types.Int(len(t.members.Keys())) }
func (t table) IsZeroValue() bool                            { return len(t.members.Keys()) == 0 }
func (t table) Type() ref.Type                               { return types.MapType }
func (t table) Equal(other ref.Val) ref.Val                  { return t.whole().Equal(other) }
func (t table) ConvertToType(to ref.Type) ref.Val            { return t.whole().ConvertToType(to) }
func (t table) ConvertToNative(to reflect.Type) (any, error) { return t.whole().ConvertToNative(to) }
func (t table) Value() any                                   { return t.whole().Value() }

func (t table) whole() traits.Mapper {
	members := map[ref.Val]ref.Val{}
	for _, key := range t.members.Keys() {
		members[types.String(key)] = t.members.Member(key)
	}
	return types.NewRefValMap(types.DefaultTypeAdapter, members)
}

// object is a JSON object's members, less those that are null.
type object struct {
	json      *value.Value
	converted []Value
	// places is made only for a large object, where a search for each key would be quadratic.
	places map[string]int
	keys   []string
}

func (o *object) Member(key string) Value {
	at := o.place(key)
	if at < 0 || !o.json.Kids[at].Given() {
		return nil
	}
	if o.converted == nil {
		o.converted = make([]Value, len(o.json.Kids))
	}
	if o.converted[at] == nil {
		o.converted[at] = toCEL(&o.json.Kids[at])
	}
	return o.converted[at]
}

func (o *object) place(key string) int {
	const searched = 32
	kids := o.json.Kids
	if len(kids) <= searched {
		at := len(kids) - 1
		for at >= 0 && kids[at].Key != key {
			at--
		}
		return at
	}
	if o.places == nil {
		o.places = make(map[string]int, len(kids))
		for i := range kids {
			o.places[kids[i].Key] = i + 1
		}
	}
	return o.places[key] - 1
}

func (o *object) Keys() []string {
	if o.keys == nil {
		for i, kid := range o.json.Kids {
			if kid.Given() && o.place(kid.Key) == i {
				o.keys = append(o.keys, kid.Key)
			}
		}
	}
	return o.keys
}
