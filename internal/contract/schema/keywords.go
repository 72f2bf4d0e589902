package schema

import (
	"maps"
	"slices"

	"github.com/callpact/callpact/internal/base/value"
)

// traits say what a keyword holds, and where it counts.
type traits uint8

const (
	holdsSchema traits = 1 << iota
	holdsList          // an array of schemas
	holdsMap           // an object of schemas
	holdsBound         // a number
	holdsCount         // a whole number, 0 or more
	annotation         // never changes a verdict
	modernOnly         // means nothing in draft 7
)

var keywords = map[string]traits{
	"$id":              0,
	"$ref":             0,
	"$anchor":          modernOnly,
	"$dynamicAnchor":   modernOnly,
	"$dynamicRef":      modernOnly,
	"$recursiveAnchor": modernOnly,
	"$recursiveRef":    modernOnly,
	"$defs":            holdsMap,
	"definitions":      holdsMap,

	"type":  0,
	"enum":  0,
	"const": 0,

	"allOf": holdsList,
	"anyOf": holdsList,
	"oneOf": holdsList,
	"not":   holdsSchema,
	"if":    holdsSchema,
	"then":  holdsSchema,
	"else":  holdsSchema,

	"minimum":          holdsBound,
	"maximum":          holdsBound,
	"exclusiveMinimum": holdsBound,
	"exclusiveMaximum": holdsBound,
	"multipleOf":       holdsBound,

	"minLength": holdsCount,
	"maxLength": holdsCount,
	"pattern":   0,
	"format":    0,

	"items":            holdsSchema | holdsList,
	"prefixItems":      holdsList | modernOnly,
	"additionalItems":  holdsSchema,
	"unevaluatedItems": holdsSchema | modernOnly,
	"contains":         holdsSchema,
	"minContains":      holdsCount | modernOnly,
	"maxContains":      holdsCount | modernOnly,
	"minItems":         holdsCount,
	"maxItems":         holdsCount,
	"uniqueItems":      0,

	"properties":            holdsMap,
	"patternProperties":     holdsMap,
	"additionalProperties":  holdsSchema,
	"unevaluatedProperties": holdsSchema | modernOnly,
	"propertyNames":         holdsSchema,
	"required":              0,
	"dependencies":          holdsMap,
	"dependentRequired":     modernOnly,
	"dependentSchemas":      holdsMap | modernOnly,
	"minProperties":         holdsCount,
	"maxProperties":         holdsCount,

	"$schema":          annotation,
	"$vocabulary":      annotation,
	"$comment":         annotation,
	"title":            annotation,
	"description":      annotation,
	"default":          annotation,
	"examples":         annotation,
	"deprecated":       annotation,
	"readOnly":         annotation,
	"writeOnly":        annotation,
	"contentEncoding":  annotation,
	"contentMediaType": annotation,
	"contentSchema":    annotation | holdsSchema,
}

// Keywords returns every keyword of the supported drafts, annotations included, in order.
func Keywords() []string { return slices.Sorted(maps.Keys(keywords)) }

func isSchema(v *value.Value) bool { return v.Is(value.Object) || v.Is(value.Bool) }

// holdsSeveral reports whether the kids of a schema's member are subschemas.
func holdsSeveral(member *value.Value) bool {
	t := keywords[member.Key]
	return t&holdsList != 0 && member.Is(value.Array) || t&holdsMap != 0 && member.Is(value.Object)
}
