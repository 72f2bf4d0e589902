package schema

import (
	"errors"
	"strings"
	"testing"

	"github.com/callpact/callpact/internal/base/value"
)

func TestMalformedSchemas(t *testing.T) {
	// ▸ marks where the error must point.
	for _, test := range []struct{ schema, want string }{
		{`{"properties":{"a":{▸"type":"strnig"}}}`, `type is "strnig", which is not a JSON Schema type; did you mean "string"?`},
		{`{"type":["string",▸null]}`, `write "null"`},
		{`{▸"type":[]}`, `use one of array, boolean`},
		{`{"type":"OBJECT","properties":{"a":{"nullable":true,▸"required":"yes"}}}`, `required has "yes" where a list belongs`},
		{`{"required":[▸1]}`, `required lists 1`},
		{`{"properties":{▸"a":"string"}}`, `"a" in properties is "string"; use a schema`},
		{`{▸"properties":["a"]}`, `properties is ["a"]`},
		{`{▸"items":"string"}`, `items has "string" where a schema belongs`},
		{`▸[1]`, `the document has [1]`},
		{`{▸"enum":"a"}`, `use a list of the allowed values`},
		{`{▸"anyOf":[]}`, `anyOf is an empty list`},
		{`{▸"minimum":"low"}`, `minimum is "low"; use a number`},
		{`{▸"multipleOf":0}`, `use a number above 0`},
		{`{▸"minItems":-1}`, `use a whole number, 0 or more`},
		{`{▸"maxLength":1.5}`, `use a whole number, 0 or more`},
		{`{▸"uniqueItems":"yes"}`, `use true or false`},
		{`{"prefixItems":[{}],▸"items":[{}]}`, `items is a list beside prefixItems`},
		{`{▸"pattern":"(a"}`, `the pattern "(a" cannot be used: a closing ) is missing`},
		{`{"patternProperties":{▸"[a":{}}}`, `the pattern "[a" cannot be used`},
		{`{▸"$schema":"https://example.com/mine"}`, `not a known draft`},
		{`{▸"$ref":"https://example.com/a.json"}`, `is never fetched`},
		{`{▸"$ref":"file:///a.json"}`, `is never fetched`},
		{`{▸"$ref":"a.json#/b"}`, `is never fetched`},
		{`{▸"$ref":"#/$defs/Adress","$defs":{"Address":{}}}`, `did you mean "Address"?`},
		{`{▸"$ref":"#here"}`, `no schema has that $anchor`},
		{`{▸"$ref":"#/title","title":"a"}`, `point it at a schema`},
		{`{"$defs":{"a":{"$id":"x"},"b":{▸"$id":"x","type":"null"}}}`, `names two different schemas`},
		{`{"$defs":{"a":{"$anchor":"x"},"b":{▸"$anchor":"x","type":"null"}}}`, `names two different schemas`},
		{`{▸"$ref":"#"}`, `would never end`},
		{`{"anyOf":[{"type":"null"},{"not":{▸"$ref":"#"}}]}`, `would never end`},
	} {
		t.Run(test.schema, func(t *testing.T) {
			_, err := Compile(value.MustParse(strings.Replace(test.schema, "▸", "", 1)), Options{})
			got, ok := errors.AsType[*Error](err)
			if !ok || !strings.Contains(got.Message, test.want) || int(got.Offset) != strings.Index(test.schema, "▸") {
				t.Errorf("got %#v, want %s", err, test.want)
			}
		})
	}
}
