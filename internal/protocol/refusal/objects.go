package refusal

import (
	"github.com/callpact/callpact/internal/base/value"
	"github.com/callpact/callpact/internal/contract/schema"
)

// IsObject reports whether a schema describes an object itself, not through a reference or a union.
func IsObject(s *value.Value) bool {
	return s.Get("properties") != nil || Allows(s, "object") && len(present(s, "$ref", "anyOf", "oneOf")) == 0
}

func isClosed(s *value.Value) bool {
	extra := s.Get("additionalProperties")
	if extra == nil {
		extra = s.Get("unevaluatedProperties")
	}
	return extra.Is(value.Bool) && !extra.True() ||
		len(extra.Get("not").Members()) == 0 && extra.Get("not").Is(value.Object)
}

// Unclosable says why an object would lose keys that its author means it to have, if it were closed
// to all but its own `properties`. It returns "" if it would lose none. A top with no properties is
// a tool without arguments.
func Unclosable(s *value.Value, isTop bool) (fact, remedy string) {
	const asPairs = "declare its keys under `properties`, or make it a list of objects with a key and a value"
	switch extra := s.Get("additionalProperties"); {
	case len(s.Get("patternProperties").Members()) > 0, len(extra.Members()) > 0 && !isClosed(s):
		return "is a map", asPairs
	case !IsObject(s) || isClosed(s):
		return "", ""
	case len(s.Get("properties").Members()) == 0 && s.Get("allOf") == nil && s.Get("$ref") == nil && (!isTop || extra != nil):
		return "is an open object that takes any keys", asPairs
	case extra != nil || s.Get("unevaluatedProperties") != nil:
		return "is an open object that asks for other keys", "declare them under `properties`, and set \"additionalProperties\": false"
	}
	declared := map[string]bool{}
	for _, name := range s.Get("properties").Keys() {
		declared[name] = true
	}
	if name := undeclaredIn(s, declared); name != "" {
		return "is an open object that has " + name + " outside its own `properties`", "declare all its keys there, or make it a union of whole objects"
	}
	return "", ""
}

// undeclaredIn finds a key that a schema, or one that applies to the same object, brings in.
func undeclaredIn(s *value.Value, declared map[string]bool) (found string) {
	names := s.Get("properties").Keys()
	for _, name := range s.Get("required").Items() {
		names = append(names, name.Str())
	}
	for _, name := range names {
		if !declared[name] {
			return quoted([]string{name})
		}
	}
	if ref := s.Get("$ref"); ref != nil {
		return "the keys of " + ref.Brief()
	}
	schema.MapSubschemas(s, func(keyword string, branch *value.Value) *value.Value {
		switch keyword {
		case "allOf", "anyOf", "oneOf", "then", "else", "dependentSchemas", "dependencies":
			if found == "" {
				found = undeclaredIn(branch, declared)
			}
		}
		return branch
	})
	return found
}

// recursion reports each reference that leads back to a schema that it stands in.
func recursion(c *checker) {
	open := map[*value.Value]bool{} // false once a schema is done with
	var visit func(path string, s *value.Value)
	visit = func(path string, s *value.Value) {
		if _, seen := open[s]; seen || !s.Is(value.Object) {
			return
		}
		open[s] = true
		if target := schema.Resolve(c.tool.Parameters, s.Get("$ref").Str()); open[target] {
			c.path = path
			c.refuse(s.Get("$ref"), "is recursive", "unroll it to a fixed depth, or send a flat list with parent ids")
		} else {
			visit(path, target)
		}
		schema.MapSubschemas(s, func(keyword string, sub *value.Value) *value.Value {
			switch {
			case keyword == "properties" && path == "":
				visit(sub.Key, sub)
			case keyword == "properties":
				visit(value.Shorten(path+"."+sub.Key, 200), sub)
			case keyword != "$defs" && keyword != "definitions":
				visit(path, sub)
			}
			return sub
		})
		open[s] = false
	}
	visit("", c.tool.Parameters)
}
