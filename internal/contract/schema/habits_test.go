package schema

import (
	"testing"

	"github.com/callpact/callpact/internal/base/value"
)

func TestSchemasAsGeneratorsWriteThem(t *testing.T) {
	for _, test := range []struct {
		name, schema, sound, broken string
		repairs                     int
	}{
		{"draft 3's flags", `{"required":true,"properties":{"a":{"required":true},"b":{"required":false}}}`, `{"a":1}`, `{"b":1}`, 0},
		{"a flag beside a list", `{"required":["b"],"properties":{"a":{"required":true,"properties":{"c":{"required":true}}}}}`, `{"a":{"c":1},"b":1}`, `{"a":{},"b":1}`, 0},
		{"a property named required", `{"properties":{"required":false}}`, `{}`, `{"required":1}`, 0},
		{"PHP's empty objects", `{"type":"object","properties":{"a":[],"b":{"items":[],"properties":[],"additionalProperties":[]}}}`, `{"a":1,"b":[1]}`, `1`, 4},
		{"PHP's filtered lists", `{"required":{"1":"a"},"properties":{"a":{"enum":{"0":"x","2":"y"}}}}`, `{"a":"y"}`, `{"a":"0"}`, 2},
		{"a language's types", `{"type":"dict","properties":{"a":{"type":["int","Null"]},"b":{"type":"String"},"c":{"type":"any"}}}`, `{"a":null,"b":"","c":[]}`, `{"a":1.5}`, 4},
		{"zero values", `{"$schema":"","type":"","required":{},"minimum":1}`, `1`, `0`, 3},
		{"OpenAPI's dialect", `{"$schema":"https://spec.openapis.org/oas/3.1/dialect/base","type":"string"}`, `""`, `1`, 1},
		{"OpenAPI's pointers", `{"items":{"$ref":"#/components/schemas/N"},"$defs":{"N":{"type":"null"}}}`, `[null]`, `[1]`, 1},
		{"renamed definitions", `{"items":{"$ref":"#/definitions/N"},"$defs":{"N":{"type":"null"}}}`, `[null]`, `[1]`, 1},
		{
			"definitions of one name in two arguments",
			`{"properties":{"a":{"$ref":"#/$defs/T","$defs":{"T":{"const":1}}},"b":{"items":{"$ref":"#/$defs/T"},"$defs":{"T":{"const":2}}}}}`,
			`{"a":1,"b":[2]}`, `{"a":1,"b":[1]}`, 2,
		},
		{
			"a recursive definition in an argument, in draft 7",
			`{"$schema":"http://json-schema.org/draft-07/schema#","properties":{"a":{"$ref":"#/definitions/T","definitions":{"T":{"type":"array","items":{"$ref":"#/definitions/T"}}}}}}`,
			`{"a":[[]]}`, `{"a":[[1]]}`, 2,
		},
		{"a pointer from the argument", `{"properties":{"a":{"properties":{"x":{"type":"null"},"y":{"$ref":"#/properties/x"}}}}}`, `{"a":{"y":null}}`, `{"a":{"y":1}}`, 1},
		{"the top's definition wins", `{"$defs":{"T":{"const":1}},"items":{"$ref":"#/$defs/T","$defs":{"T":{"const":2}}}}`, `[1]`, `[2]`, 0},
	} {
		t.Run(test.name, func(t *testing.T) {
			doc := value.MustParse(test.schema)
			compiled, err := Compile(doc, Options{})
			if err != nil {
				t.Fatal(err)
			}
			for text, valid := range map[string]bool{test.sound: true, test.broken: false} {
				if got := compiled.Check(value.MustParse(text)); (len(got.Findings) == 0) != valid || got.Disagreement || got.Abstained {
					t.Errorf("%s: got %+v", text, got)
				}
			}
			if got := Repairs(doc); len(got) != test.repairs || Repairs(Normalise(doc)) != nil || doc.JSON() != test.schema {
				t.Errorf("got %v, and %s from %s", got, Normalise(doc).JSON(), doc.JSON())
			}
		})
	}
}

func TestAPointerWithNoPlainMeaningIsRefused(t *testing.T) {
	for _, text := range []string{
		`{"properties":{"a":{"$ref":"#/$defs/T"},"b":{"$defs":{"T":{}}}}}`,
		`{"items":{"properties":{"x":{},"y":{"properties":{"x":{},"z":{"$ref":"#/properties/x"}}}}}}`,
	} {
		if _, err := Compile(value.MustParse(text), Options{}); err == nil {
			t.Errorf("%s compiled", text)
		}
	}
}
