package logs

import (
	"cmp"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/callpact/callpact/internal/base/value"
)

// attribute is a span's attributes as a tree. Exporters give them with dotted keys, nested, or as strings of JSON,
// and a look-up takes all three. A nil one is absent, so look-ups chain.
type attribute struct {
	own      *value.Value
	kids     map[string]*attribute
	expanded bool
	// taken says that a reader has asked for it.
	taken bool
}

// attributesOf reads an object, or OTLP's list of keys and values.
func attributesOf(v *value.Value) *attribute {
	root := &attribute{}
	root.add(v)
	return root
}

func (a *attribute) add(v *value.Value) {
	v = decoded(v)
	if v.Is(value.Array) {
		v = fromPairs(v)
	}
	for i := range v.Members() {
		a.set(v.Kids[i].Key, &v.Kids[i])
	}
}

func (a *attribute) set(path string, v *value.Value) {
	if !v.Given() {
		return
	}
	for key := range strings.SplitSeq(path, ".") {
		if a.kids == nil {
			a.kids = map[string]*attribute{}
		}
		if a.kids[key] == nil {
			a.kids[key] = &attribute{}
		}
		a = a.kids[key]
	}
	a.own = cmp.Or(a.own, v)
}

func (a *attribute) expand() {
	if a.expanded {
		return
	}
	a.expanded = true
	if v := decoded(a.own); v != nil {
		for i := range v.Kids {
			if v.Kind == value.Array {
				a.set(strconv.Itoa(i), &v.Kids[i])
			} else {
				a.set(v.Kids[i].Key, &v.Kids[i])
			}
		}
	}
}

func (a *attribute) at(path string) *attribute {
	for key := range strings.SplitSeq(path, ".") {
		if a == nil {
			return nil
		}
		a.expand()
		a = a.kids[key]
	}
	return a
}

// get returns the value at the first of the paths that has one.
func (a *attribute) get(paths ...string) *value.Value {
	for _, path := range paths {
		if found := a.at(path); found != nil && found.own != nil {
			found.taken = true
			return found.own
		}
	}
	return nil
}

func (a *attribute) text(paths ...string) string { return written(a.get(paths...)) }

// list returns the numbered entries under a path, in order.
func (a *attribute) list(path string) (entries []*attribute) {
	a = a.at(path)
	if a == nil {
		return nil
	}
	a.expand()
	byNumber := func(x, y string) int { return cmp.Or(len(x)-len(y), strings.Compare(x, y)) }
	for _, key := range slices.SortedFunc(maps.Keys(a.kids), byNumber) {
		if _, err := strconv.Atoi(key); err == nil {
			entries = append(entries, a.kids[key])
		}
	}
	return entries
}

var callField = regexp.MustCompile(`(?i)(tool_?calls?\.\d+|function_call)\b.*(name|arg)`)

// eachLeft visits the values that no reader has asked for, in order.
func (a *attribute) eachLeft(path string, visit func(path string, v *value.Value)) {
	if a.taken {
		return
	}
	if a.own != nil && (len(a.kids) == 0 || !a.expanded) {
		visit(path, a.own)
	}
	for _, key := range slices.Sorted(maps.Keys(a.kids)) {
		a.kids[key].eachLeft(path+"."+key, visit)
	}
}

// glimpseLeft looks through the attributes that no convention has read.
func (s *segment) glimpseLeft(a *attribute) {
	a.eachLeft("", func(path string, v *value.Value) {
		if callField.MatchString(path) && s.kind != ran && strings.Count(path, ".") > 2 && v.Kind == value.String {
			s.cannotRead("the attribute %s may be part of a call, and is in no known convention", value.Quote(path[1:]))
		} else if v.Kind >= value.Array || opensAsJSON(v.Str()) {
			s.glimpse(v)
		}
	})
}

func fromPairs(pairs *value.Value) *value.Value {
	object := value.NewObject()
	for _, pair := range pairs.Items() {
		object.Kids = append(object.Kids, fromAnyValue(pair.Get("value")).Named(pair.Get("key").Str()))
	}
	return object
}

// fromAnyValue reads one of OTLP's tagged values. Any other is itself.
func fromAnyValue(v *value.Value) *value.Value {
	if !v.Given() || v.Is(value.Object) && len(v.Kids) == 0 {
		return value.NewNull()
	}
	if len(v.Members()) != 1 {
		return v
	}
	switch inner := &v.Kids[0]; inner.Key {
	case "stringValue",
		"string_value",
		"boolValue",
		"bool_value",
		"doubleValue",
		"double_value",
		"bytesValue",
		"bytes_value":
		return inner
	case "intValue", "int_value":
		if number, err := value.Parse(inner.Text); err == nil {
			return number
		}
	case "arrayValue", "array_value":
		return value.Map(inner.Get("values").Items(), func(item value.Value) *value.Value {
			return fromAnyValue(&item)
		})
	case "kvlistValue", "kvlist_value":
		return fromPairs(inner.Get("values"))
	}
	return v
}
