package redact

import (
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/callpact/callpact/internal/base/value"
	"github.com/callpact/callpact/internal/dev/testkit"
)

func TestBody(t *testing.T) {
	r := redactor(`\d{10}`, `<.*>`)
	for _, row := range []struct{ reason, body, want string }{
		{"no match keeps odd bytes", "{ \"a\" :\t\"\\u0041\\/\xff\" }\r\n", "{ \"a\" :\t\"\\u0041\\/\xff\" }\r\n"},
		{"only the match changes", `{ "a" : "\u0041 1234567890 \ud83d" }`, `{ "a" : "\u0041 [redacted] \ud83d" }`},
		{"the envelope's numbers", `{"created":1234567890}`, `{"created":1234567890}`},
		{"arguments as an object", `{"input":{"n":1234567890}}`, `{"input":{"n":"[redacted]"}}`},
		{"arguments as a string", `{"arguments":"{\"n\":1234567890}"}`, `{"arguments":"{\"n\":\"[redacted]\"}"}`},
		{"truncated arguments", `{"arguments":"{\"n\":\"1234567890"}`, `{"arguments":"{\"n\":\"[redacted]"}`},
		{"a fault within the match", `{"arguments":"{\"n\":\"<\\q>\"}"}`, `{"arguments":"{\"n\":\"[redacted]\"}[redacted]"}`},
		{"duplicate keys stay", `{"args":{"<a>":1,"<a>":2}}`, `{"args":{"[redacted]":1,"[redacted]":2}}`},
		{"a pattern stops at its string", `{"a":"<","b":">"}`, `{"a":"<","b":">"}`},
		{"plain text", "bad key " + secret, "bad key [redacted]"},
		{"a cut event", `data: {"a":"sk-live\/é+42 abcdef`, `data: {"a":"[redacted]`},
		{"NDJSON", "{\"c\":\"a 12345\"}\n{\"c\":\"678\"}\n{\"c\":\"90 b\"}\n", "{\"c\":\"a [redacted]\"}\n{\"c\":\"\"}\n{\"c\":\" b\"}\n"},
		{"an array of events", `[{"t":"12345"},{"t":"67890"}]`, `[{"t":"[redacted]"},{"t":""}]`},
		{"labels are not fragments", `{"id":"12345"}{"id":"12345"}`, `{"id":"12345"}{"id":"12345"}`},
		{
			"interleaved blocks",
			`{"c":[{"t":"12345","index":1}]} {"c":[{"t":"99999","index":0}]} {"c":[{"t":"x"},{"t":"67890","index":1}]}`,
			`{"c":[{"t":"[redacted]","index":1}]} {"c":[{"t":"99999","index":0}]} {"c":[{"t":"x"},{"t":"","index":1}]}`,
		},
	} {
		if got := r.Body(row.body); got != row.want {
			t.Errorf("%s:\n got %s\nwant %s", row.reason, got, row.want)
		}
	}
}

func TestFramingIsLeftAlone(t *testing.T) {
	got := redactor(`ta|DONE`).Body("event: delta\ndata: {\"k\":\"pasta\"}\n\ndata: pasta\n\ndata: [DONE]\n\n")
	if got != "event: delta\ndata: {\"k\":\"pas[redacted]\"}\n\ndata: pas[redacted]\n\ndata: [DONE]\n\n" {
		t.Errorf("got %q", got)
	}
}

func TestHowAStreamIsCutDoesNotMatter(t *testing.T) {
	testkit.Property(t, func(t *rapid.T) {
		r := redactor(rapid.SampledFrom([]string{`\d{2}`, `a\S*`, `\\.`, `b.*`}).Draw(t, "pattern"))
		arguments := awkwardText().Draw(t, "text")
		if rapid.Bool().Draw(t, "well-formed") {
			arguments = value.NewObject("k", arguments, "n", 123, "x"+secret, true).JSON()
		}
		var body, joined strings.Builder
		for rest := []rune(arguments); len(rest) > 0; {
			n := rapid.IntRange(1, len(rest)).Draw(t, "cut")
			body.WriteString(`data: {"index":1,"json":` + value.Quote(string(rest[:n])) + "}\n\n")
			rest = rest[n:]
		}
		for _, event := range strings.SplitAfter(r.Body(body.String()), "\n\n") {
			if event != "" {
				joined.WriteString(value.MustParse(strings.TrimPrefix(event, "data: ")).Get("json").Str())
			}
		}
		got, want := joined.String(), r.Value(value.NewString(arguments)).Text
		if got != want || strings.Contains(got, secret) {
			t.Fatalf("got %q, want %q", got, want)
		}
		if strings.HasPrefix(arguments, "{") && isStrictJSON(got) != isStrictJSON(arguments) {
			t.Fatalf("%q became %q", arguments, got)
		}
	})
}

func TestUnclosedObjectsAreSearchedOnce(t *testing.T) {
	for _, opening := range []string{`{"a":`, "{", "["} {
		noise := strings.Repeat(opening, 100_000)
		if redactor().Body(noise+secret) != noise+mark {
			t.Errorf("the secret after many of %s was not replaced", opening)
		}
	}
}
