package wire

import (
	"slices"

	"github.com/callpact/callpact/internal/base/value"
	jsonschema "github.com/callpact/callpact/internal/contract/schema"
	"github.com/callpact/callpact/internal/conversation"
	"github.com/callpact/callpact/internal/protocol/refusal"
)

// StrictSubset is the part of JSON Schema that a provider can enforce. It refuses a schema with
// anything more, so the rest moves into descriptions, where the model still reads it. What could
// only be sent by ruling out sound arguments stays as it is, for refusal.Find to name.
type StrictSubset struct {
	// Keywords and Formats are those beyond what every subset has.
	Keywords, Formats []string
	// RequireAll says that every property must be required; null then stands for an absent one.
	RequireAll bool
	// BareEnums says that an enum may have no list of types beside it.
	BareEnums bool
}

var (
	strictKeywords = []string{
		"type",
		"title",
		"description",
		"enum",
		"const",
		"properties",
		"required",
		"items",
		"anyOf",
		"$ref",
		"$defs",
		"definitions",
	}
	strictFormats = []string{"date-time", "date", "time", "duration", "email", "hostname", "ipv4", "ipv6", "uuid"}
)

// SchemaFor returns a tool's schema, narrowed to the subset if the style asks for that.
func (s StrictSubset) SchemaFor(tool conversation.Tool, style Style) *value.Value {
	if style != StrictTools {
		return ObjectSchema(tool)
	}
	return s.Narrow(ObjectSchema(tool))
}

// Narrow returns a schema in the terms of the subset.
func (s StrictSubset) Narrow(schema *value.Value) *value.Value {
	doc := jsonschema.Flatten(schema)
	return withoutUnusedDefinitions(s.narrowPart(&merger{doc: doc}, doc, true))
}

func (s StrictSubset) narrowPart(m *merger, schema *value.Value, isTop bool) *value.Value {
	if !schema.Is(value.Object) {
		return schema
	}
	schema = simplified(m.merged(schema, isTop))
	if fact, _ := refusal.Unclosable(schema, isTop); fact != "" {
		return schema
	}
	if s.BareEnums && schema.Get("enum") != nil && schema.Get("type").Is(value.Array) {
		schema = schema.Without("type")
	}
	isObject := refusal.IsObject(schema)
	schema = jsonschema.MapSubschemas(s.describeTheRest(schema), func(_ string, subschema *value.Value) *value.Value {
		return s.narrowPart(m, subschema, false)
	})
	if isObject {
		if schema.Get("properties") == nil {
			schema = schema.With("properties", value.NewObject())
		}
		schema = schema.With("additionalProperties", value.NewBool(false))
	}
	if isObject && s.RequireAll {
		schema = jsonschema.NullOptionals(schema)
		schema = schema.With("required", value.NewObject("names", schema.Get("properties").Keys()).Get("names"))
	}
	ref := schema.Get("$ref")
	if ref != nil && len(schema.Kids) > 1 &&
		Member(schema, "anyOf", "$defs", "definitions") == nil {
		schema = schema.Without("$ref").
			With("anyOf", value.NewArray(value.NewObject("$ref", ref)))
		// a reference must stand alone
	}
	return schema
}

// simplified says the same in keywords that are in every subset, where it can.
func simplified(schema *value.Value) *value.Value {
	schema = withoutTuple(schema.Without("$schema", "$id", "$comment"))
	if options := schema.Get("oneOf"); options != nil && Member(schema, "anyOf", "properties") == nil {
		schema = schema.Without("oneOf").With("anyOf", options)
	}
	if schema.Get("type") != nil {
		return schema
	}
	if schema.Get("properties") != nil {
		return schema.With("type", value.NewString("object"))
	}
	examples := slices.Concat(schema.Get("enum").Items(), value.NewArray(schema.Get("const")).Kids)
	if len(examples) > 0 &&
		!slices.ContainsFunc(examples, func(v value.Value) bool {
			return v.Kind != examples[0].Kind || v.Kind >= value.Array
		}) {
		return schema.With("type", value.NewString(examples[0].Kind.String()))
	}
	return schema
}

// withoutTuple gives `items` a schema that fits every place of a tuple, or none if any value may follow.
func withoutTuple(schema *value.Value) *value.Value {
	places, rest := schema.Get("prefixItems"), schema.Get("items")
	if rest.Is(value.Array) {
		places, rest = rest, schema.Get("additionalItems")
	}
	if places == nil {
		return schema
	}
	schema = schema.Without("items", "additionalItems").With("prefixItems", places)
	options := slices.Clone(places.Items())
	switch {
	case rest.Is(value.Bool) && !rest.True(), schema.Get("maxItems").IntOr(len(options)+1) <= len(options):
	case len(rest.Members()) > 0:
		options = append(options, rest.Named(""))
	default:
		return schema
	}
	options = slices.CompactFunc(options, func(a, b value.Value) bool { return value.Equal(&a, &b) })
	if len(options) == 1 {
		return schema.With("items", &options[0])
	}
	return schema.With("items", value.NewObject("anyOf", &value.Value{Kind: value.Array, Kids: options}))
}

func (s StrictSubset) describeTheRest(schema *value.Value) *value.Value {
	kept, rest := value.NewObject(), value.NewObject()
	for _, keyword := range schema.Members() {
		if s.enforces(schema, &keyword) {
			kept.Kids = append(kept.Kids, keyword)
		} else if keyword.Key != "additionalProperties" || keyword.Kind != value.Bool {
			rest.Kids = append(rest.Kids, keyword)
		}
	}
	if len(rest.Kids) == 0 {
		return kept
	}
	return kept.With("description", value.NewString(TrimSpace(kept.Get("description").Str()+" "+rest.JSON())))
}

func (s StrictSubset) enforces(schema, keyword *value.Value) bool {
	switch {
	case keyword.Key == "format":
		return slices.Contains(strictFormats, keyword.Str()) || slices.Contains(s.Formats, keyword.Str())
	case keyword.Key == "anyOf" && schema.Get("properties") != nil:
		return false // these are conditions on the properties, and cannot each be closed
	case keyword.Key == "pattern" && refusal.HasLookaround(keyword.Str()):
		return false
	case keyword.Key == "minItems" && keyword.IntOr(2) <= 1:
		return true
	}
	return slices.Contains(strictKeywords, keyword.Key) || slices.Contains(s.Keywords, keyword.Key)
}
