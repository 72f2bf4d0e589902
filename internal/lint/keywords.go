package lint

import (
	"slices"
	"strings"
	"sync"

	"github.com/callpact/callpact/internal/base/suggest"
	"github.com/callpact/callpact/internal/base/value"
	"github.com/callpact/callpact/internal/contract/schema"
)

var knownKeywords = sync.OnceValue(schema.Keywords)

// extensions are no part of JSON Schema, but some provider or generator means something by them.
const extensions wordList = `discriminator enumDescriptions enumNames example externalDocs markdownDescription nullable
	propertyOrdering property_ordering strict xml`

func checkUnknownKeywords(t *subject) {
	walk(t.normalised, func(path string, subschema *value.Value) {
		for _, member := range subschema.Kids {
			key := member.Key
			if !member.Given() || slices.Contains(knownKeywords(), key) || extensions.has(key) ||
				strings.HasPrefix(key, "x-") ||
				successor(&member) != "" {
				continue
			}
			t.report(
				t.spot(&member),
				path,
				keywordRepair(&member, subschema),
				"%s has `%s`, which is no JSON Schema keyword and checks nothing",
				t.label(path),
				key,
			)
		}
	})
}

func keywordRepair(member, subschema *value.Value) string {
	meant := suggest.Nearest(strings.ReplaceAll(member.Key, "_", ""), knownKeywords())
	switch member.Key {
	case "min", "max":
		switch subschema.Get("type").Str() {
		case "string":
			meant = member.Key + "Length"
		case "array":
			meant = member.Key + "Items"
		default:
			meant = member.Key + "imum"
		}
	case "choices", "options", "values":
		meant = "enum"
	case "regex":
		meant = "pattern"
	case "desc":
		meant = "description"
	case "optional":
		return "remove it: an argument is optional unless `required` lists it"
	}
	switch {
	case member.Get("type") != nil && meant != "items" && meant != "additionalProperties":
		return "move it under `properties`, if it is an argument"
	case meant != "":
		return "write `" + meant + "`"
	}
	return "remove it, or start its name with x-"
}

func checkDeprecatedKeywords(t *subject) {
	// A schema that names draft 7 is right to use that draft's keywords.
	const sinceDraft7 wordList = "additionalItems definitions dependencies items"
	isDraft7 := strings.Contains(t.Parameters.Get("$schema").Str(), "draft-07")
	isGemini := t.isGeminiDialect()
	walk(t.Parameters, func(path string, subschema *value.Value) {
		for _, member := range subschema.Kids {
			instead := successor(&member)
			if instead != "" && !(isDraft7 && sinceDraft7.has(member.Key)) &&
				!(isGemini && member.Key == "nullable") {
				t.report(
					t.spot(&member),
					path,
					instead,
					"%s has `%s` in a form that JSON Schema 2020-12 does not have",
					t.label(path),
					member.Key,
				)
			}
		}
	})
}

// isGeminiDialect reports whether the schema is in the OpenAPI subset, where `nullable` is at home.
func (t *subject) isGeminiDialect() bool {
	if t.Parameters.Get("type").Str() == "OBJECT" {
		return true
	}
	return t.entry != nil &&
		(strings.Contains(t.Spot.File.Text, "functionDeclarations") || strings.Contains(t.Spot.File.Text, "function_declarations"))
}

// successor says what to write for a keyword of an older draft or of OpenAPI, or returns "".
func successor(member *value.Value) string {
	switch key := member.Key; {
	case !member.Given():
	case key == "definitions":
		return "write `$defs`, here and in each `$ref`"
	case key == "dependencies":
		return "write `dependentRequired` for lists of names, and `dependentSchemas` for schemas"
	case key == "additionalItems":
		return "write `items`, after `prefixItems`"
	case key == "items" && member.Is(value.Array):
		return "write `prefixItems` for a list of schemas"
	case key == "$recursiveRef", key == "$recursiveAnchor":
		return "write `" + strings.Replace(key, "recursive", "dynamic", 1) + "`"
	case key == "id" && member.Is(value.String):
		return "write `$id`"
	case key == "divisibleBy":
		return "write `multipleOf`"
	case key == "nullable" && member.True():
		return `add "null" to the type, as in "type": ["string", "null"]`
	case key == "required" && member.Is(value.Bool):
		return "list the required names in the enclosing object's `required`"
	case (key == "exclusiveMinimum" || key == "exclusiveMaximum") && member.Is(value.Bool):
		return "give `" + key + "` the bound itself, as a number"
	}
	return ""
}
