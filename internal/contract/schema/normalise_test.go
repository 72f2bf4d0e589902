package schema

import (
	"strings"
	"testing"

	"github.com/callpact/callpact/internal/base/value"
)

func TestNormalise(t *testing.T) {
	const keywordNames = `{"properties":{"strict":true,"nullable":{},"minimum":{}},"const":{"type":"STRING"},"default":null,"enum":[{"strict":true}]}`
	for _, test := range []struct{ name, schema, want string }{
		{"upper-case types", `{"type":"ARRAY","items":{"anyOf":[{"type":["STRING","NULL"]}]}}`, `{"type":"array","items":{"anyOf":[{"type":["string","null"]}]}}`},
		{"nullable", `{"type":"STRING","nullable":true}`, `{"type":["string","null"]}`},
		{"nullable with an enum", `{"nullable":true,"type":["string","null"],"enum":["a"]}`, `{"type":["string","null"],"enum":["a",null]}`},
		{"nullable with a union", `{"nullable":true,"anyOf":[{"type":"string"}]}`, `{"anyOf":[{"type":"string"},{"type":"null"}]}`},
		{"nullable with a reference", `{"nullable":true,"$ref":"#/$defs/a"}`, `{"anyOf":[{"$ref":"#/$defs/a"},{"type":"null"}]}`},
		{"not nullable", `{"nullable":false,"type":"string"}`, `{"type":"string"}`},
		{"bounds as strings", `{"minItems":"1","maximum":"2.5","minimum":"low"}`, `{"minItems":1,"maximum":2.5,"minimum":"low"}`},
		{"boolean exclusive bounds", `{"minimum":1,"exclusiveMinimum":true,"maximum":2,"exclusiveMaximum":false}`, `{"exclusiveMinimum":1,"maximum":2}`},
		{"what SDKs leave behind", `{"strict":true,"required":null,"type":"TYPE_UNSPECIFIED"}`, `{}`},
		{"protobuf names", `{"any_of":[{"type":"ARRAY","min_items":"1"}]}`, `{"anyOf":[{"type":"array","minItems":1}]}`},
		{"a misspelling outside Gemini is left for lint", `{"type":"array","min_items":1}`, `{"type":"array","min_items":1}`},
		{"Gemini's numeric enum", `{"type":"INTEGER","enum":["101"]}`, `{"type":"integer","enum":[101]}`},
		{"names and data are no keywords", keywordNames, keywordNames},
	} {
		t.Run(test.name, func(t *testing.T) {
			doc := value.MustParse(test.schema)
			once := Normalise(doc)
			if once.JSON() != test.want || Normalise(once).JSON() != test.want {
				t.Errorf("got %s, then %s", once.JSON(), Normalise(once).JSON())
			}
			if doc.JSON() != test.schema {
				t.Errorf("the original became %s", doc.JSON())
			}
		})
	}
}

func TestNormaliseKeepsOffsets(t *testing.T) {
	const text = `{"strict":true,"properties":{"a":{"nullable":true,"type":"STRING","minLength":"1"}}}`
	a := Normalise(value.MustParse(text)).Get("properties").Get("a")
	for _, part := range []*value.Value{a, a.Get("type"), a.Get("minLength")} {
		if want := strings.Index(text, value.Quote(part.Key)); int(part.Offset) != want {
			t.Errorf("%s is at %d, want %d", part.Key, part.Offset, want)
		}
	}
}
