package schema

import (
	"strings"
	"testing"

	"github.com/callpact/callpact/internal/base/value"
)

func TestOnlyWhatWasMeantToCheckIsMisspelt(t *testing.T) {
	for doc, want := range map[string]string{
		`{"properties": {"n": {"maximun": 3}}}`:                "`maximum`",
		`{"items": {"type": "string", "max": 3}}`:              "`maxLength`",
		`{"additional_properties": false}`:                     "`additionalProperties`",
		`{"$defs": {"a": {"requierd": ["x"]}}}`:                "`required`",
		`{"format": "datetime"}`:                               `"date-time"`,
		`{"properties": {"maximun": {}}, "note": "text"}`:      "",
		`{"example": 1, "id": "a", "nullable": true}`:          "",
		`{"x-maximum": 1, "descripton": "", "format": "int8"}`: "",
	} {
		found := Misspelt(value.MustParse(doc))
		if want == "" && len(found) > 0 || want != "" && (len(found) != 1 || !strings.Contains(found[0].Message, "write "+want)) {
			t.Errorf("%s: got %v, want %s", doc, found, want)
		}
	}
}
