package schema

import (
	"slices"
	"strings"

	"github.com/callpact/callpact/internal/base/value"
)

// Normalise rewrites the Gemini and OpenAPI dialects, and the habits of generators, as JSON Schema.
// It changes only schemas, never a property that is named like a keyword, and every part keeps the
// Offset that it had.
func Normalise(doc *value.Value) *value.Value { return new(normaliser).document(doc) }

type normaliser struct{ repairs []Repair }

func (n *normaliser) document(doc *value.Value) *value.Value {
	if !doc.Is(value.Object) && !isEmptyList(doc) {
		return doc
	}
	s := *doc
	n.subschema(&s)
	return n.mendReferences(&s)
}

// editable copies one level, and forgets the source text, which an edit would make untrue.
func editable(container *value.Value) value.Value {
	return value.Value{
		Kind:   container.Kind,
		Offset: container.Offset,
		Key:    container.Key,
		Kids:   slices.Clone(container.Kids),
	}
}

func (n *normaliser) normalise(s *value.Value) {
	s.Kids = slices.DeleteFunc(s.Kids, isStray)
	n.mendHabits(s)
	liftRequired(s)
	isGeminis := func(branch value.Value) bool { return hasGeminiType(&branch) }
	gemini := hasGeminiType(s) || slices.ContainsFunc(s.Get("any_of").Items(), isGeminis)
	for i := range s.Kids {
		member := &s.Kids[i]
		if name, ok := protobufNames[member.Key]; ok && gemini && s.Get(name) == nil {
			member.Key = name
		}
		switch t := keywords[member.Key]; {
		case member.Key == "type":
			lowerTypes(member)
		case t&(holdsBound|holdsCount) != 0:
			unquoteNumber(member)
		case holdsSeveral(member):
			*member = editable(member)
			if member.Is(value.Object) { // a table gives every tool the properties of all, as null
				member.Kids = slices.DeleteFunc(member.Kids, func(kid value.Value) bool { return !kid.Given() })
			}
			for j := range member.Kids {
				if member.Key != "dependencies" || !member.Kids[j].Is(value.Array) { // a list there is of names
					n.subschema(&member.Kids[j])
				}
			}
		case t&holdsSchema != 0:
			n.subschema(member)
		}
	}
	if gemini {
		unquoteNumericEnum(s)
	}
	foldExclusive(s, "exclusiveMinimum", "minimum")
	foldExclusive(s, "exclusiveMaximum", "maximum")
	if nullable := s.Get("nullable"); nullable.Is(value.Bool) {
		allowed, offset := nullable.True(), nullable.Offset
		remove(s, "nullable")
		if allowed {
			allowNull(s, offset)
		}
	}
}

func (n *normaliser) subschema(s *value.Value) {
	if isEmptyList(s) {
		n.replace(s, value.NewObject())
	}
	if s.Is(value.Object) {
		*s = editable(s)
		n.normalise(s)
	}
}

// protobufNames are spellings that Gemini takes beside the usual ones.
var protobufNames = map[string]string{
	"any_of": "anyOf", "min_items": "minItems", "max_items": "maxItems", "min_length": "minLength",
	"max_length": "maxLength", "min_properties": "minProperties", "max_properties": "maxProperties",
}

// isStray finds what SDKs leave in a schema: OpenAI's flag, and fields that were never set.
func isStray(member value.Value) bool {
	switch member.Key {
	case "const", "default":
		return false
	case "strict":
		return member.Kind == value.Bool || member.Kind == value.Null
	case "type":
		return member.Kind == value.Null || member.Str() == "TYPE_UNSPECIFIED"
	}
	_, known := keywords[member.Key]
	return member.Kind == value.Null && (known || member.Key == "nullable")
}

func hasGeminiType(s *value.Value) bool { return isUpperType(s.Get("type").Str()) }

func isUpperType(name string) bool {
	return name != "" && name[0] < 'a' && name == strings.ToUpper(name) && typesByName[strings.ToLower(name)] != 0
}

func lowerTypes(names *value.Value) {
	if isUpperType(names.Str()) {
		names.Text = strings.ToLower(names.Text)
	} else if names.Is(value.Array) {
		*names = editable(names)
		for i := range names.Kids {
			lowerTypes(&names.Kids[i])
		}
	}
}

// unquoteNumber undoes protobuf's JSON, which writes 64-bit integers as strings.
func unquoteNumber(v *value.Value) {
	if v.Is(value.String) {
		if number, err := value.Parse(v.Text); err == nil && number.Is(value.Number) {
			v.Kind, v.Text = value.Number, number.Text
		}
	}
}

// unquoteNumericEnum is for Gemini, whose enum can only list strings, even for an INTEGER.
func unquoteNumericEnum(s *value.Value) {
	name := s.Get("type").Str()
	if enum := s.Get("enum"); enum.Is(value.Array) && (name == "integer" || name == "number") {
		*enum = editable(enum)
		for i := range enum.Kids {
			unquoteNumber(&enum.Kids[i])
		}
	}
}

// foldExclusive turns draft 4's flag on a bound into a bound of its own.
func foldExclusive(s *value.Value, exclusive, inclusive string) {
	flag := s.Get(exclusive)
	if !flag.Is(value.Bool) {
		return
	}
	set := flag.True()
	remove(s, exclusive)
	if bound := s.Get(inclusive); set && bound != nil {
		bound.Key = exclusive
	}
}

func allowNull(s *value.Value, offset int32) {
	nullName := value.Value{Kind: value.String, Offset: offset, Text: "null"}
	if names := s.Get("type"); names.Is(value.String) && names.Text != "null" {
		both := []value.Value{names.Named(""), nullName}
		*names = value.Value{Kind: value.Array, Offset: names.Offset, Key: "type", Kids: both}
	} else {
		include(names, nullName)
	}
	include(s.Get("enum"), value.Value{Offset: offset})

	onlyNull := value.Value{Kind: value.Object, Offset: offset, Kids: []value.Value{nullName.Named("type")}}
	// These can refuse null and have no list to add it to, so they move into a branch beside it.
	closed := []string{"$ref", "const", "allOf", "oneOf"}
	if !slices.ContainsFunc(s.Kids, func(member value.Value) bool { return slices.Contains(closed, member.Key) }) {
		include(s.Get("anyOf"), onlyNull)
		return
	}
	branch := value.Value{Kind: value.Object, Offset: s.Offset}
	for _, key := range append(closed, "anyOf") {
		if member := s.Get(key); member != nil {
			branch.Kids = append(branch.Kids, *member)
			remove(s, key)
		}
	}
	either := value.Value{Kind: value.Array, Offset: offset, Key: "anyOf", Kids: []value.Value{branch, onlyNull}}
	s.Kids = append(s.Kids, either)
}

func include(list *value.Value, item value.Value) {
	isItem := func(kid value.Value) bool { return value.Equal(&kid, &item) }
	if list.Is(value.Array) && !slices.ContainsFunc(list.Kids, isItem) {
		*list = editable(list)
		list.Kids = append(list.Kids, item)
	}
}

func remove(s *value.Value, key string) {
	s.Kids = slices.DeleteFunc(s.Kids, func(member value.Value) bool { return member.Key == key })
}
