package schema

import (
	"slices"
	"strconv"
	"strings"

	"github.com/callpact/callpact/internal/base/value"
)

// Repair is a place where a document is not JSON Schema, but its meaning is plain.
type Repair struct {
	// Offset is the value.Value.Offset of the part.
	Offset int32
	// Fault says what stands there, and Remedy how to write what it is taken for.
	Fault, Remedy string
}

// Repairs lists the habits of generators that Normalise mends in a document. The keywords of
// older drafts, OpenAPI and Gemini are dialects, and are not among them.
func Repairs(doc *value.Value) []Repair {
	var n normaliser
	n.document(doc)
	return n.repairs
}

func (n *normaliser) replace(part, meant *value.Value) {
	n.repairs = append(n.repairs, Repair{part.Offset, "`" + part.Key + "`: " + part.Brief(), "write " + meant.Brief()})
	offset := part.Offset
	*part = meant.Named(part.Key)
	part.Offset = offset
}

// typeAliases are programming languages' names for the types, in lower case.
var typeAliases = map[string]string{
	"int": "integer", "int32": "integer", "int64": "integer", "long": "integer", "float": "number", "float32": "number",
	"float64": "number", "double": "number", "str": "string", "bool": "boolean", "dict": "object", "hash": "object",
	"map": "object", "list": "array", "tuple": "array", "nonetype": "null",
}

// mendHabits mends one schema's own keywords.
func (n *normaliser) mendHabits(s *value.Value) {
	s.Kids = slices.DeleteFunc(s.Kids, func(member value.Value) bool {
		idle := saysNothing(&member)
		if idle {
			n.repairs = append(n.repairs, Repair{member.Offset, "`" + member.Key + "`: " + member.Brief(), "remove it"})
		}
		return idle
	})
	for i := range s.Kids {
		switch member, t := &s.Kids[i], keywords[s.Kids[i].Key]; {
		case member.Key == "type":
			if meant := standardTypes(member); meant != nil {
				n.replace(member, meant)
			}
		case member.Key == "items" && s.Get("additionalItems") != nil: // a tuple of nothing, and no empty schema
		case t&(holdsSchema|holdsMap) != 0 && isEmptyList(member):
			n.replace(member, value.NewObject())
		case (member.Key == "required" || member.Key == "enum") && isNumberedList(member):
			unnamed := func(item value.Value) *value.Value { return new(item.Named("")) }
			n.replace(member, value.Map(member.Kids, unnamed))
		}
	}
}

// saysNothing finds the zero values of Go and Java structs, and ways to say "anything".
func saysNothing(member *value.Value) bool {
	switch member.Key {
	case "type":
		return member.Is(value.String) && (member.Text == "" || strings.EqualFold(member.Text, "any"))
	case "$schema": // OpenAPI's dialects add only annotations to 2020-12
		return member.Is(value.String) &&
			(member.Text == "" || strings.HasPrefix(member.Text, "https://spec.openapis.org/oas/3."))
	case "required":
		return member.Is(value.Object) && len(member.Kids) == 0
	case "prefixItems":
		return isEmptyList(member)
	}
	return false
}

// standardTypes respells a type or a list of them, or returns nil if there is nothing to respell.
func standardTypes(names *value.Value) *value.Value {
	if !names.Is(value.Array) {
		name := strings.ToLower(names.Str())
		if alias := typeAliases[name]; alias != "" {
			return value.NewString(alias)
		}
		if typesByName[name] != 0 && name != names.Text && !isUpperType(names.Text) {
			return value.NewString(name)
		}
		return nil
	}
	var respelt *value.Value
	for i := range names.Kids {
		if meant := standardTypes(&names.Kids[i]); meant != nil && meant.Is(value.String) {
			if respelt == nil {
				respelt = new(editable(names))
			}
			respelt.Kids[i].Text = meant.Text
		}
	}
	return respelt
}

// isEmptyList finds what PHP and Lua write for an empty object.
func isEmptyList(v *value.Value) bool { return v.Is(value.Array) && len(v.Kids) == 0 }

// isNumberedList finds what PHP writes for a list from which an item was filtered: {"0": "a", "2": "c"}.
func isNumberedList(v *value.Value) bool {
	return len(v.Members()) > 0 && !slices.ContainsFunc(v.Kids, func(item value.Value) bool {
		_, err := strconv.Atoi(item.Key)
		return err != nil
	})
}

// liftRequired moves draft 3's flag on a property into the list of the object that holds it.
func liftRequired(s *value.Value) {
	if s.Get("required").Is(value.Bool) {
		remove(s, "required") // the enclosing object has taken it
	}
	var flagged []value.Value
	listed := map[string]bool{}
	for _, name := range s.Get("required").Items() {
		listed[name.Str()] = true
	}
	for _, property := range s.Get("properties").Members() {
		if flag := property.Get("required"); flag.True() && !listed[property.Key] {
			flagged = append(flagged, value.Value{Kind: value.String, Offset: flag.Offset, Text: property.Key})
		}
	}
	switch list := s.Get("required"); {
	case flagged == nil:
	case list == nil:
		required := value.Value{Kind: value.Array, Offset: flagged[0].Offset, Key: "required", Kids: flagged}
		s.Kids = append(s.Kids, required)
	case list.Is(value.Array):
		*list = editable(list)
		list.Kids = append(list.Kids, flagged...)
	}
}
