package redact

import (
	"regexp"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/callpact/callpact/internal/base/value"
	"github.com/callpact/callpact/internal/dev/testkit"
)

const secret = "sk-live/é+42 abcdef"

func redactor(patterns ...string) *Redactor {
	var compiled []*regexp.Regexp
	for _, pattern := range patterns {
		compiled = append(compiled, regexp.MustCompile(pattern))
	}
	return New([]string{secret}, compiled)
}

func TestNothingToRedact(t *testing.T) {
	r := New([]string{"", "x", "ollama"}, nil)
	v := value.NewString("ollama")
	if r != nil || r.Text("ollama") != "ollama" || r.Body("ollama") != "ollama" || r.Value(v) != v {
		t.Error("short secrets must give a nil Redactor, which changes nothing")
	}
}

func TestText(t *testing.T) {
	for _, row := range []struct{ reason, pattern, text, want string }{
		{"every occurrence", `zz`, secret + " and " + secret, "[redacted] and [redacted]"},
		{"JSON escapes", `zz`, `a sk-live\/\u00e9\u002B42 abcdef b`, "a [redacted] b"},
		{"JSON escapes twice", `zz`, `sk-live\\\/\\u00e9+42 abcdef`, "[redacted]"},
		{"a query", `zz`, "?k=sk-live%2F%C3%A9%2B42+abcdef&x", "?k=[redacted]&x"},
		{"lower-case percent escapes", `zz`, "sk-live%2f%c3%a9+42%20abcdef", "[redacted]"},
		{"a pattern under escapes", `\w+@\w+`, "to=ann%40home", "to=[redacted]"},
		{"a surrogate pair", `😀`, `a\ud83d\ude00b`, "a[redacted]b"},
		{"overlapping matches", `def-\d+`, secret + "-77!", "[redacted]!"},
		{"empty matches", `q*`, "abc", "abc"},
		{"a pattern that matches the mark", `[a-z]+`, "ab 1", "[redacted] 1"},
	} {
		if got := redactor(row.pattern).Text(row.text); got != row.want {
			t.Errorf("%s: got %q, want %q", row.reason, got, row.want)
		}
	}
}

func TestValue(t *testing.T) {
	r := redactor(`^4\d{15}$`, `\w+@home`)
	for _, row := range []struct{ reason, text, want string }{
		{"strings at depth", `{"a":[{"b":"to ann@home"}],"c":1}`, `{"a":[{"b":"to [redacted]"}],"c":1}`},
		{"a number", `[4111111111111111,4]`, `["[redacted]",4]`},
		{"keys stay distinct", `{"ann@home":1,"bob@home":2}`, `{"[redacted]":1,"[redacted 2]":2}`},
		{"JSON in a string", `"{\"n\": 4111111111111111}"`, `"{\"n\": \"[redacted]\"}"`},
		{"JSON in prose", `"ann@home: {\"n\":4111111111111111}."`, `"[redacted]: {\"n\":\"[redacted]\"}."`},
	} {
		v := value.MustParse(row.text)
		got := r.Value(v)
		if got.JSON() != row.want || strings.Contains(got.Text, "@home") {
			t.Errorf("%s: got %s (source %s), want %s", row.reason, got.JSON(), got.Text, row.want)
		}
		if v.JSON() != row.text {
			t.Errorf("%s: the original became %s", row.reason, v.JSON())
		}
		if r.Value(got) != got {
			t.Errorf("%s: a value with no match must come back itself", row.reason)
		}
	}
}

func TestSecretThatHoldsJSON(t *testing.T) {
	r := New([]string{`{"sid":"abc"}`, "pass{}word"}, nil)
	if got := r.Body(`<p>{"sid":"abc"} pass{}word</p>`); got != "<p>[redacted] [redacted]</p>" {
		t.Errorf("got %s", got)
	}
}

var awkwardPatterns = []string{`[a-z]+`, `\S+`, `^.`, `\b\d`, `\d{2}`, `"`, `\].`, `a*`, `\\.`, `a.*`}

func awkwardText() *rapid.Generator[string] {
	pieces := []string{"a", "b", "1", "23", " ", `"`, `\`, `\u0061`, `\ud83d`, "%61", "{", "}", "[", "]", ":", ",", `{"a":12}`, "é", mark, secret}
	return rapid.Map(rapid.SliceOfN(rapid.SampledFrom(pieces), 0, 12), func(parts []string) string { return strings.Join(parts, "") })
}

func TestRedactingTwiceChangesNothing(t *testing.T) {
	testkit.Property(t, func(t *rapid.T) {
		r := redactor(rapid.SampledFrom(awkwardPatterns).Draw(t, "pattern"))
		text := awkwardText().Draw(t, "text")
		inValue := func(text string) string { return r.Value(value.NewString(text)).Text }
		for _, redact := range []func(string) string{r.Text, r.Body, inValue} {
			if once := redact(text); redact(once) != once || strings.Contains(once, secret) {
				t.Fatalf("once %q, twice %q", once, redact(once))
			}
		}
	})
}
