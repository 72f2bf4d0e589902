package value

import (
	"math/big"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/callpact/callpact/internal/dev/testkit"
)

func TestParseNamesEachFault(t *testing.T) {
	for text, code := range map[string]string{
		``: "truncated", `{"a":`: "truncated", `{"a":1}{}`: "trailing", `{"a":1,"a":2}`: "duplicate_key",
		`"\ud800 alone"`: "unicode", "\"\xff\"": "unicode", `{'a':1}`: "syntax", `[NaN]`: "syntax", `[1,]`: "syntax",
		`{1:2}`: "syntax", `[1}`: "syntax", `1e999999999`: "limit", strings.Repeat("1", 1001): "limit", strings.Repeat("[", 200_000): "limit",
	} {
		_, err := Parse(text)
		if fault, _ := err.(*SyntaxError); fault == nil || fault.Code != code {
			t.Errorf("Parse(%.20q) = %v, want %s", text, err, code)
		}
	}
}

func TestLenientParseKeepsAMistakeForTheStrictOne(t *testing.T) {
	deep := `{"a":` + strings.Repeat("[", 200_000) + strings.Repeat("]", 200_000) + `}`
	for _, input := range []string{`{"a":1,"a":2}`, `{"a":"\ud800"}`, `{"a":1e999999999}`, deep} {
		envelope, err := ParseLenient(`{"input":` + input + `,"after":"]"}`)
		if err != nil || envelope.Get("after").Str() != "]" {
			t.Fatalf("%.20s: %v", input, err)
		}
		if _, err := Parse(envelope.Get("input").Text); err == nil {
			t.Errorf("%.20s was mended", input)
		}
	}
}

func TestEncodings(t *testing.T) {
	v := MustParse(`{"b": [1.50, 12345678901234567890123], "a": "\u00e9\n"}`)
	for got, want := range map[string]string{
		v.JSON():      `{"b":[1.50,12345678901234567890123],"a":"é\n"}`,
		v.Sorted():    `{"a":"é\n","b":[1.50,12345678901234567890123]}`,
		v.Canonical(): `{"a":"é\n","b":[1.5,12345678901234567890123]}`,
		v.Indented(1): "{\n  \"b\": [1.50,12345678901234567890123],\n  \"a\": \"é\\n\"\n}",
	} {
		if got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
	if !Equal(v, MustParse(v.Canonical())) || Equal(v, v.With("a", NewInt(1))) || Equal(MustParse(`{"a":1}`), MustParse(`{"b":1}`)) {
		t.Error("Equal must follow meaning")
	}
}

func TestNumbersAgreeWithBigRationals(t *testing.T) {
	literal := rapid.StringMatching(`-?(0|[1-9][0-9]{0,2})(\.[0-9]{1,3})?([eE][-+]?[0-9]{1,2})?`)
	testkit.Property(t, func(t *rapid.T) {
		a, b := literal.Draw(t, "a"), literal.Draw(t, "b")
		x, _ := new(big.Rat).SetString(a)
		y, _ := new(big.Rat).SetString(b)
		same, _ := new(big.Rat).SetString(CanonicalNumber(a))
		if CompareNumbers(a, b) != x.Cmp(y) || IsInteger(a) != x.IsInt() || same.Cmp(x) != 0 {
			t.Fatal("order, wholeness or canonical form differs")
		}
		if y.Sign() != 0 && IsMultiple(a, b) != new(big.Rat).Quo(x, y).IsInt() {
			t.Fatal("divisibility differs")
		}
	})
}
