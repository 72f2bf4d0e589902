package judge_test

import (
	"strings"
	"testing"
	"time"

	"github.com/callpact/callpact/internal/base/source"
	"github.com/callpact/callpact/internal/base/value"
	"github.com/callpact/callpact/internal/format/suite"
	"github.com/callpact/callpact/internal/format/transcript"
	"github.com/callpact/callpact/internal/protocol/wire"
	"github.com/callpact/callpact/internal/workspace/recorded"
)

func misses(t *testing.T, expectation string, style wire.Style, steps string) string {
	t.Helper()
	s, err := suite.Parse(&source.File{Name: "s", Text: "callpact: 1\ntools: [{name: a}, {name: b}]\ncases: [{id: c, prompt: p, expect: {" + expectation + "}}]"}, "")
	if err != nil {
		t.Fatal(err)
	}
	var recording transcript.Transcript
	turn := recording.Append(transcript.BareContext(transcript.AuthoredProtocol, "m", style), nil, transcript.Authored("m", value.MustParse(steps).Kids))
	turn.InputTokens = 90
	turn.OutputTokens = 10
	turn.Elapsed = 1500 * time.Millisecond
	for i, result := range []string{`{"status":"ok","payload":{"n":1}}`, `{"status":"ok","payload":[{"n":2}]}`, `{"status":"error","payload":{"n":3}}`} {
		turn.Runs = append(turn.Runs, transcript.ToolRun{Call: i + 1, Attempts: []value.Value{*value.MustParse(result)}})
	}
	judged, err := recorded.Judge(&recording, s, s.Case("c"))
	if err != nil {
		t.Fatal(err)
	}
	var clauses []string
	for _, miss := range judged.Expectation.Misses {
		clauses = append(clauses, miss.Clause)
	}
	return strings.Join(clauses, " ")
}

func TestEachKindOfExpectation(t *testing.T) {
	const calls = `[{"tool":"a","arguments":{"x":1,"y":{"p":1,"q":2}}}, {"tool":"b"}, {"tool":"a","arguments":{"x":1.0}}]`
	for expectation, want := range map[string]string{
		"tools: [a, b, a]":                                 "",
		"tools: [a, b]":                                    "tools",
		"tools: [a, a, b]":                                 "tools",
		"tools: [a, a, b], order: any":                     "",
		"tools: [a, b, b], order: any":                     "tools",
		"tools: [b, a], order: subsequence":                "",
		"tools: [b, a, a], order: subsequence":             "tools",
		"tools: [], order: subsequence":                    "tools",
		"arguments: {a: {y: {q: 2}}, b: {}}":               "",
		"arguments: {a: {x: 1, y: null}}":                  "",
		"arguments: {a: {x: 2}, b: {x: 1}}":                "arguments:a arguments:b",
		"arguments: {a: [{y: {p: 1}}, {x: 1}]}":            "",
		"arguments: {a: [{x: 1}, {y: {p: 1}}]}":            "arguments:a",
		"arguments: {a: [{x: 1}, {y: {}}]}, order: any":    "",
		"output: {a: {n: 1}, b: [{n: 2}]}":                 "",
		"output: {a: {n: 3}, b: []}":                       "output:a output:b",
		"max_calls: 3, max_tokens: 100, max_seconds: 1.5":  "",
		"max_calls: 2, max_tokens: 99, max_seconds: 1.499": "max_calls max_tokens max_seconds",
	} {
		if got := misses(t, expectation, wire.Tools, calls); got != want {
			t.Errorf("%s misses %q, want %q", expectation, got, want)
		}
	}
}

func TestAPromptedRefusalIsNoCallButABrokenAttemptIs(t *testing.T) {
	if got := misses(t, "tools: []", wire.Text, `[{"text": "I cannot do that."}]`); got != "" {
		t.Errorf("a refusal misses %s", got)
	}
	if got := misses(t, "tools: []", wire.Text, `[{"text": "{\"tool\": \"a\", \"arguments\": {"}]`); got != "tools" {
		t.Errorf("a cut-off call misses %q", got)
	}
}
