package value

import (
	"bytes"
	"encoding/json"
	"fmt"
	"reflect"
	"strings"
	"testing"

	"github.com/go-json-experiment/json/jsontext"
	"pgregory.net/rapid"

	"github.com/callpact/callpact/internal/dev/testkit"
)

// disagreement says where the scanner differs from the libraries, if anywhere.
func disagreement(text string) string {
	var want any
	decoder := json.NewDecoder(strings.NewReader(text))
	decoder.UseNumber()
	_ = decoder.Decode(&want)
	if strict, _ := Parse(text); !Equal(TryParse(text), strict) {
		return "TryParse differs from Parse"
	}
	for name, read := range map[string]func() (*Value, error){
		"strict":  func() (*Value, error) { return Parse(text) },
		"lenient": func() (*Value, error) { return ParseLenient(text) },
		"unread":  func() (*Value, error) { return ParseAround(text, func(string, int) bool { return true }) },
	} {
		got, err := read()
		if err != nil && err.(*SyntaxError).Code == "limit" {
			continue
		}
		lax := name != "strict"
		if valid := jsontext.Value(bytes.Clone([]byte(text))).IsValid(jsontext.AllowDuplicateNames(lax), jsontext.AllowInvalidUTF8(lax)); valid != (err == nil) {
			return fmt.Sprintf("%s: valid is %v, and the error %v", name, valid, err)
		} else if valid && name != "unread" && !reflect.DeepEqual(got.Go(), want) {
			return fmt.Sprintf("%s: got %s", name, got.JSON())
		}
	}
	return ""
}

func TestTheScannerReadsWhatTheLibrariesRead(t *testing.T) {
	piece := rapid.SampledFrom([]string{
		"", "", "", `"`, `\`, `\"`, `\n`, `\u00e9`, `\ud83d\ude00`, `\ud800`, `\u12`, `\x`, "é", "\xff", "\n", "\x00", "abcdefgh", "#!",
		"{", "}", "[", "]", ",", ":", " ", "-", "0", "1", ".", "e", "+", "true", "nul", `"a":1,`,
	})
	frame := rapid.SampledFrom([]string{"%s%s%s", `"%s%s%s"`, `["%s",%s1%s]`, `{"a%s":{"b":"%s"},"a%s":[null,false]}`, `[-%s2%s5%s]`, `{"a":{%s"c":[%s]%s}}`})
	testkit.Property(t, func(t *rapid.T) {
		for range 100 {
			text := fmt.Sprintf(frame.Draw(t, "frame"), piece.Draw(t, "a")+piece.Draw(t, "b"), piece.Draw(t, "c"), piece.Draw(t, "d"))
			if found := disagreement(text); found != "" {
				t.Fatalf("%q: %s", text, found)
			}
		}
	})
}

func TestEscapesAreReadAtEveryPlaceInALongString(t *testing.T) {
	piece := rapid.SampledFrom([]string{`\"`, `\"`, `\"`, `\\`, `\n`, `\u0041`, "a", "bc", "defghij", " ", "!", "#", "]", "é", "\xa2", "\xdc"})
	slip := rapid.SampledFrom([]string{"", "", "", `"`, `\`, "\x1f", "\x02"})
	pieces := rapid.SliceOfN(piece, 0, 20)
	testkit.Property(t, func(t *rapid.T) {
		for range 20 {
			text := `["` + strings.Join(pieces.Draw(t, "before"), "") + slip.Draw(t, "slip") + strings.Join(pieces.Draw(t, "after"), "") + `","the next \"string\""]`
			if found := disagreement(text); found != "" {
				t.Fatalf("%q: %s", text, found)
			}
		}
	})
}

func TestADuplicateAmongManyKeysIsFound(t *testing.T) {
	text := "{"
	for i := range 50 {
		text += fmt.Sprintf(`"k%d":0,`, i)
	}
	for key, want := range map[string]bool{"k0": true, "k31": true, "k49": true, "k50": false} {
		if _, err := Parse(text + `"` + key + `":0}`); (err != nil) != want {
			t.Errorf("%s: %v", key, err)
		}
	}
}

func TestARepeatedMemberIsSharedOnlyWhereItIsTheSame(t *testing.T) {
	for _, text := range []string{`{"tools":[{"a":1}],"n":1}`, `{"n":2,"tools":[{"a":1}]}`, `{"tools":[{"a":1},2]}`, `{"tools":[]}`} {
		if got, err := ParseRecord(text, nil, "tools"); err != nil || got.JSON() != text {
			t.Errorf("%s is read as %s, %v", text, got.JSON(), err)
		}
	}
}

func FuzzScanner(f *testing.F) {
	f.Add(`{"a": [1.5e3, "\u00e9\n", null], "a": {}}`)
	f.Fuzz(func(t *testing.T, text string) {
		if found := disagreement(text); found != "" {
			t.Fatal(found)
		}
	})
}

func TestOfTwoFaultsTheFirstIsNamed(t *testing.T) {
	for text, want := range map[string]string{
		`{"a":1,"a":2,"b":1e99999}`:               "duplicate_key",
		`{"b":1e99999,"a":1,"a":2}`:               "limit",
		`{"a":1,"a":` + strings.Repeat("[", 200):  "duplicate_key",
		`{"a":1,"\u0061":2} and more`:             "duplicate_key",
		`{"a":1,"a":2,`:                           "duplicate_key",
		`{"a":{"b":1},"c":{"b":1}} {"a":1,"a":2}`: "trailing",
	} {
		if _, err := Parse(text); err == nil || err.(*SyntaxError).Code != want {
			t.Errorf("%.40s gave %v, want %s", text, err, want)
		}
	}
}
