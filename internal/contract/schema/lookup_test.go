package schema

import (
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/callpact/callpact/internal/base/value"
)

func TestLookup(t *testing.T) {
	s := mustCompile(t, `{
		"properties": {
			"stops": {"anyOf": [{"type": "array", "items": {"$ref": "#/$defs/stop"}}, {"type": "null"}]},
			"grid": {"type": "array", "items": {"type": "array", "items": {"type": "number"}}},
			"list": {"type": "array"},
			"free": {"type": "object"},
			"mode": {"enum": ["fast", "slow"]},
			"speed": {"type": ["integer", "null"]},
			"labels": {"properties": {"main": {}}, "patternProperties": {"^x_": {"type": "boolean"}}}
		},
		"allOf": [{"required": ["token"]}],
		"if": {"properties": {"tested": {}}},
		"then": {"properties": {"speed": {"maximum": 1}, "reason": {"type": "string"}}},
		"$defs": {"stop": {"type": "object", "properties": {"depot": {"type": "string"}, "next": {"$ref": "#/$defs/stop"}}}}
	}`)
	declared := func(types ...string) Field { return Field{Declared: true, Types: types} }
	for path, want := range map[string]Field{
		"stops":            declared("object"),
		"stops.next.depot": declared("string"),
		"stops.depto":      {Siblings: []string{"depot", "next"}},
		"grid":             declared("number"),
		"list":             declared(),
		"free.any.thing":   declared(),
		"mode":             declared("string"),
		"speed":            declared("integer", "null"),
		"labels.x_a":       declared("boolean"),
		"token":            declared(),
		"reason":           declared("string"),
		"tested":           {Siblings: []string{"free", "grid", "labels", "list", "mode", "reason", "speed", "stops", "token"}},
	} {
		if got := s.Lookup(strings.Split(path, ".")); !reflect.DeepEqual(got, want) {
			t.Errorf("%s: got %+v, want %+v", path, got, want)
		}
	}
}

func TestWalk(t *testing.T) {
	var got []string
	Walk(value.MustParse(`{
		"title": "root",
		"$defs": {"spare": {"title": "spare"}, "stop": {"title": "stop", "properties": {"next": {"title": "next", "$ref": "#/$defs/stop"}}}},
		"properties": {"stops": {"title": "list", "items": {"title": "item", "$ref": "#/$defs/stop"}}},
		"additionalProperties": false,
		"anyOf": [{"title": "branch", "$ref": "#/nowhere"}],
		"dependencies": {"a": ["b"]},
		"default": {"title": "data"}
	}`), func(path string, subschema *value.Value) { got = append(got, path+"="+subschema.Get("title").Str()) })
	want := []string{"=root", "stops=list", "stops=item", "stops=stop", "stops.next=next", "*=", "=branch", "$defs.spare=spare"}
	if !slices.Equal(got, want) {
		t.Errorf("got %q\nwant %q", got, want)
	}
}
