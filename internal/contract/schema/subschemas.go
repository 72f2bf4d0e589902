package schema

import (
	"slices"

	"github.com/callpact/callpact/internal/base/value"
)

// The keywords that hold subschemas: by name, or else one or a list of them.
var (
	namedSubschemas = []string{
		"properties", "patternProperties", "dependentSchemas", "dependencies", "$defs", "definitions",
	}
	bareSubschemas = []string{
		"items", "prefixItems", "additionalItems", "unevaluatedItems", "contains", "additionalProperties",
		"unevaluatedProperties", "propertyNames", "allOf", "anyOf", "oneOf", "not", "if", "then", "else",
	}
)

// MapSubschemas returns a schema with each direct subschema rewritten.
func MapSubschemas(
	schema *value.Value,
	rewrite func(keyword string, subschema *value.Value) *value.Value,
) *value.Value {
	if !schema.Is(value.Object) {
		return schema
	}
	return mapKids(schema, func(held *value.Value) *value.Value {
		one := func(subschema *value.Value) *value.Value { return rewrite(held.Key, subschema) }
		switch bare := slices.Contains(bareSubschemas, held.Key); {
		case bare && held.Kind == value.Array, slices.Contains(namedSubschemas, held.Key) && held.Kind == value.Object:
			return mapKids(held, one)
		case bare:
			return one(held)
		}
		return held
	})
}

func mapKids(container *value.Value, rewrite func(*value.Value) *value.Value) *value.Value {
	kids := make([]value.Value, len(container.Kids))
	for i := range kids {
		kids[i] = rewrite(&container.Kids[i]).Named(container.Kids[i].Key)
	}
	return &value.Value{Kind: container.Kind, Kids: kids}
}

// AllowNullOptionals returns the schema with null allowed for each optional property. OpenAI's
// strict tools require every property, so null is how a model leaves one out there.
func AllowNullOptionals(schema *value.Value) *value.Value {
	return NullOptionals(MapSubschemas(schema, func(keyword string, subschema *value.Value) *value.Value {
		if keyword == "if" || keyword == "not" {
			return subschema // to widen a condition would narrow the schema
		}
		return AllowNullOptionals(subschema)
	}))
}

// NullOptionals allows null for the optional properties of this one schema.
func NullOptionals(schema *value.Value) *value.Value {
	properties := schema.Get("properties")
	if !properties.Is(value.Object) {
		return schema
	}
	required := map[string]bool{}
	for _, name := range schema.Get("required").Items() {
		required[name.Str()] = true
	}
	return schema.With("properties", mapKids(properties, func(property *value.Value) *value.Value {
		if required[property.Key] {
			return property
		}
		return orNull(property)
	}))
}

// orNull widens a schema in place where it can, which keeps findings and references simple.
func orNull(schema *value.Value) *value.Value {
	onlyNull := value.NewObject("type", "null")
	switch {
	case schema.True():
		return schema
	case !schema.Is(value.Object):
		return onlyNull
	case hasAny(schema, "const", "$ref", "$dynamicRef", "allOf", "oneOf", "not", "if"):
		return value.NewObject("anyOf", value.NewArray(schema, onlyNull))
	}
	nulls := map[string]*value.Value{"type": value.NewString("null"), "enum": value.NewNull(), "anyOf": onlyNull}
	for keyword, null := range nulls {
		options := schema.Get(keyword)
		if options.Is(value.String) {
			options = value.NewArray(options)
		}
		isNull := func(option value.Value) bool { return value.Equal(&option, null) }
		if options.Is(value.Array) && !slices.ContainsFunc(options.Kids, isNull) {
			widened := append(slices.Clone(options.Kids), *null)
			schema = schema.With(keyword, &value.Value{Kind: value.Array, Kids: widened})
		}
	}
	return schema
}

func hasAny(schema *value.Value, keywords ...string) bool {
	return slices.ContainsFunc(keywords, func(keyword string) bool { return schema.Get(keyword).Given() })
}
