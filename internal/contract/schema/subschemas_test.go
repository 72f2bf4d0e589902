package schema

import (
	"testing"

	"github.com/callpact/callpact/internal/base/value"
)

func TestAllowNullOptionals(t *testing.T) {
	got := AllowNullOptionals(value.MustParse(`{"required":["a"],"not":{"properties":{"x":{"type":"string"}}},"properties":{
		"a":{"type":"array","items":{"properties":{"b":{"type":"string","enum":["x"]}}}},"c":{"const":1},"d":{"type":["string","null"]}}}`))
	want := value.MustParse(`{"required":["a"],"not":{"properties":{"x":{"type":"string"}}},"properties":{
		"a":{"type":"array","items":{"properties":{"b":{"type":["string","null"],"enum":["x",null]}}}},
		"c":{"anyOf":[{"const":1},{"type":"null"}]},"d":{"type":["string","null"]}}}`)
	if !value.Equal(got, want) {
		t.Errorf("got %s", got.JSON())
	}
}
