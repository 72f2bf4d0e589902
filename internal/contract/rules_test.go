package contract_test

import (
	"fmt"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/callpact/callpact/internal/base/source"
	"github.com/callpact/callpact/internal/base/value"
	"github.com/callpact/callpact/internal/contract"
	"github.com/callpact/callpact/internal/conversation"
	"github.com/callpact/callpact/internal/dev/testkit"
	"github.com/callpact/callpact/internal/format/suite"
)

type failer interface{ Fatal(...any) }

// callTo builds a call to a tool t that has those further keys.
func callTo(t failer, keys, arguments string) *contract.Subject {
	s, err := suite.Parse(&source.File{Name: "s", Text: "callpact: 1\ncatalogs: {c: [a, b, 101, 2.5, é]}\ntools: [{name: find}, {name: t, " + keys + "}]"}, "")
	if err != nil {
		t.Fatal(err)
	}
	call := &contract.Subject{Contract: &s.Contract, Tool: s.Tool("t"), Schema: s.Tool("t").Schema, Arguments: value.MustParse(arguments)}
	var history contract.History
	for _, earlier := range value.MustParse(`[
		["find", {"q": 1, "r": null}, {"status": "ok", "payload": {"rows": [{"id": "A"}, {"id": 2}]}}],
		["find", {"q": 2}, {"status": "ok", "error": "gone", "payload": {"rows": [{"id": "B"}]}}],
		["find", {"q": 3}, null],
		["t", {"k": 1}, {"status": "ok", "partial": true}],
		["t", {"k": 2}, {"status": "error"}]]`).Kids {
		asked := &contract.Earlier{Tool: earlier.At(0).Text, Arguments: earlier.At(1)}
		if history.Add(asked); earlier.At(2).Given() {
			history.Answer(asked, conversation.ResultOf(earlier.At(2)))
		}
	}
	call.Past = history.Now()
	return call
}

// Each row is a rule, arguments, and the paths that break it; "?" marks unevaluated.
func TestEachKindOfRule(t *testing.T) {
	for _, row := range [][3]string{
		{"catalog: {x: c}", `{"x": "a"}`, ""},
		{"catalog: {x: c}", `{"x": "A"}`, "x"},
		{"catalog: {x: c}", `{"x": null}`, ""},
		{"catalog: {x: c}", `{"x": [101.0, 2.50, "101", {}, true]}`, "x[2] x[3] x[4]"},
		{"catalog: {s.x: c}", `{"s": [{"x": "z"}, {}, {"x": ["a", "z"]}, {"x": "y"}]}`, "s[0].x s[2].x[1] s[3].x"},
		{"catalog: {s.x: c}, when: {s.kind: k}", `{"s": [{"x": "z"}, {"x": "z", "kind": "k"}]}`, "s[1].x"},

		{"exclusive: [a, b, c]", `{"a": 0, "c": false}`, "c"},
		{"exclusive: [a, b]", `{"a": 1, "b": null}`, ""},
		{"exclusive: [s.a, s.b]", `{"s": [{"a": 1}, {"b": 1}, {"a": 1, "b": 1}]}`, "s[2].b"},
		{"at_least_one: [a, b]", `{"a": null}`, "a"},
		{"at_least_one: [a, b]", `{"b": []}`, ""},
		{"at_least_one: [s.a, s.b]", `{"s": []}`, ""},
		{"together: [a, b]", `{"b": ""}`, "a"},
		{"together: [a, b]", `{}`, ""},

		{"require: [a, b]", `{}`, "a b"},
		{"require: [o.a]", `{}`, "o.a"},
		{"require: [a, s.a]", `{"s": []}`, "a"},
		{"require: [a], when: {k: [1, 2], m: x}", `{"k": 2.0, "m": "x"}`, "a"},
		{"require: [a], when: {k: [1, 2], m: x}", `{"k": 2}`, ""},
		{"require: [a], when: {k: null}", `{}`, "a"},
		{"require: [a], when: {tags: x}", `{"tags": ["y", "x"]}`, "a"},
		{"require: [a], when: {s.k: 1}", `{"s": [{"k": 0}, {"k": 1}, {"k": 1}]}`, "a"},
		{"forbid: [a], unless: {k: 1, m: 1}", `{"a": 1, "k": 1}`, "a"},
		{"forbid: [a], unless: {k: 1, m: 1}", `{"a": 1, "k": 1, "m": 1}`, ""},

		{"ordered: [a, b, c]", `{"a": 2, "c": 1}`, "c"},
		{"ordered: [a, b]", `{"a": 1, "b": 1.0}`, ""},
		{"ordered: [a, b], strict: true", `{"a": 1, "b": 1.0}`, "b"},
		{"ordered: [a, b], strict: true", `{"a": 9007199254740992, "b": 9007199254740993}`, ""},
		{"ordered: [a, b]", `{"a": "9:30", "b": "10:00:00"}`, ""},
		{"ordered: [a, b]", `{"a": "10:00:00+02:00", "b": "09:00:00Z"}`, ""},
		{"ordered: [a, b]", `{"a": "2016-12-31T23:59:60Z", "b": "2016-12-31t23:59:59.5z"}`, "b"},
		{"ordered: [a, b]", `{"a": "2026-03-02", "b": "2026-03-01T23:00:00-05:00"}`, "b"},
		{"ordered: [a, b]", `{"a": "2026-03-01T10:00", "b": "2026-03-02T10:00:00Z"}`, "b?"},
		{"ordered: [a, b]", `{"a": "apple", "b": "pear"}`, "b?"},
		{"ordered: [a, s.x, b]", `{"a": 1, "s": [{"x": 3}, {"x": 0}, {"x": 2}], "b": 5}`, "s[1].x"},
		{"ordered: [xs]", `{"xs": [1, 3, 2]}`, "xs[2]"},

		{"after: find", `{}`, ""},
		{"after: find, same: [q, r]", `{"q": 1.0}`, ""},
		{"after: find, same: [q]", `{"q": 2}`, "q"},
		{"after: find, same: [q]", `{"q": 3}`, "q"},
		{"after: find, same: [q], when: {k: 1}", `{"q": 3}`, ""},
		{"from: {x: find.rows.id}", `{"x": ["A", 2.0, "2", "B"]}`, "x[3]"},
		{"unique: [k]", `{"k": 1}`, "k"},
		{"unique: [k]", `{"k": 2}`, ""},
		{"unique: [other]", `{}`, ""},

		{"name: n, assert: args.a > 1", `{"a": 1}`, "a"},
		{"name: n, assert: args.a > 1", `{}`, "a?"},
		{"name: n, assert: args.a > 1, when: {k: 1}", `{}`, ""},
		{`name: n, assert: "history.exists(c, c.tool == 'find' && c.arguments.q == args.q && c.result.status == 'ok')"`, `{"q": 1}`, ""},
		{`name: n, assert: "args.x in catalogs.c && size(catalogs.c) == 5"`, `{"x": 101}`, ""},
	} {
		var paths []string
		for _, finding := range callTo(t, "rules: [{"+row[0]+"}]", row[1]).Check() {
			paths = append(paths, finding.Path+map[bool]string{true: "?"}[finding.Unevaluated])
		}
		if got := strings.Join(paths, " "); got != row[2] {
			t.Errorf("%s on %s breaks at %q, want %q", row[0], row[1], got, row[2])
		}
	}
}

func TestTheSchemaSettlesWhatTheValueCannot(t *testing.T) {
	const keys = `parameters: {properties: {room: {type: string}, s: {type: array, items: {properties: {a: {}}}}}}, rules: [{catalog: {room: c}}, {require: [s.a]}]`
	if findings := callTo(t, keys, `{"room": "101"}`).Check(); len(findings) > 0 {
		t.Errorf("an unquoted entry must serve a string field, and an omitted array has no elements: %v", findings)
	}
	if findings := callTo(t, keys, `{"s": [{}]}`).Check(); len(findings) != 1 || findings[0].Clause != "require:s.a" {
		t.Errorf("got %v", findings)
	}
}

func TestDispositionsFollowTheirOrder(t *testing.T) {
	const declared = `result: {version: 2, schema: {required: [n], properties: {r: {}, u: {}, j: {}, e: {}, rows: {}}}, rules: [
		{name: again, forbid: [r]}, {name: unknown, assert: "!has(result.u) || result.u.x"}, {name: refuse, forbid: [j]}, {name: alarm, forbid: [e]},
		{name: same, echo: {rows.k: k}}], failures: {again: {max_attempts: 3, backoff: 2s}, alarm: escalate, partial: reject}}`
	for result, want := range map[string]string{
		`"status": "ok", "payload": {"n": 1, "rows": [{"k": 1}]}, "contract_version": "2"`: "accept ",
		`"status": "error", "contract_version": 1`:                                         "escalate version",
		`"status": "error"`:                                                             "escalate error",
		`"status": "ok", "error": {"code": "again"}`:                                    "retry again",
		`"status": "ok", "partial": true`:                                               "reject partial",
		`"status": "ok", "payload": {"e": 1}`:                                           "reject schema",
		`"status": "ok", "payload": {"n": 1, "rows": [{"k": 1}, {"k": 2}]}`:             "reject same",
		`"status": "ok", "payload": {"n": 1, "rows": [], "r": 1}, "attempt": 2`:         "retry again",
		`"status": "ok", "payload": {"n": 1, "rows": [], "r": 1, "j": 1}, "attempt": 3`: "escalate again",
		`"status": "ok", "payload": {"n": 1, "rows": [], "r": 1, "u": 1}`:               "escalate unknown",
		`"status": "ok", "payload": {"n": 1, "rows": [], "r": 1, "u": 1, "j": 1}`:       "reject refuse",
		`"status": "ok", "payload": {"n": 1, "rows": [], "j": 1, "e": 1}`:               "escalate alarm",
	} {
		d := callTo(t, declared, `{"k": 1}`).Dispose(conversation.ResultOf(value.MustParse("{"+result+"}")), nil)
		if got := d.Disposition + " " + d.Clause; got != want {
			t.Errorf("%s gives %q, want %q", result, got, want)
		}
		if d.Disposition == contract.Retry && !strings.Contains(d.Reason, "at most 3, and the backoff is 2s") {
			t.Errorf("the reason %q lacks the cap or the backoff", d.Reason)
		}
	}
}

func TestOnlyARetryClauseYieldsRetry(t *testing.T) {
	classes := []string{"error", "partial", "schema", "timeout", "retry", "positive", "echo:n", "intent:n"}
	class := rapid.SampledFrom(classes)
	testkit.Property(t, func(t *rapid.T) {
		failures := value.NewObject()
		for name, action := range rapid.MapOf(class, rapid.SampledFrom([]string{"reject", "escalate"})).Draw(t, "failures") {
			failures = failures.With(name, value.NewString(action))
		}
		call := callTo(t, "result: {version: 1, schema: {type: object}, rules: [{name: positive, assert: result.n > 0}, {echo: {n: n}}, {intent: [n]}], failures: "+failures.JSON()+"}", `{"n": 1}`)
		for range 20 {
			call.Intent, _ = value.Parse(rapid.SampledFrom([]string{"", `{"n": 1}`, `{"n": 2}`}).Draw(t, "intent"))
			result := &conversation.Result{
				Status:  rapid.SampledFrom([]string{"ok", "ok", "error", "retry", ""}).Draw(t, "status"),
				Error:   rapid.OneOf(rapid.Just(""), class).Draw(t, "error"),
				Partial: rapid.Bool().Draw(t, "partial"), Attempt: rapid.IntRange(-1, 3).Draw(t, "attempt"),
				Payload: value.MustParse(rapid.SampledFrom([]string{`{"n": 1}`, `{"n": -1}`, `{}`, `[]`}).Draw(t, "payload")),
			}
			if d := call.Dispose(result, nil); d.Disposition == contract.Retry || !strings.Contains(fmt.Sprint(contract.Dispositions), d.Disposition) || d.Reason == "" {
				t.Fatalf("got %+v", d)
			}
		}
	})
}

func BenchmarkCatalog(b *testing.B) {
	for _, size := range []int{100, 1_000_000} {
		entries := make([]string, size)
		for i := range entries {
			entries[i] = fmt.Sprintf("sku-%07d", i)
		}
		text := `{"callpact": 1, "catalogs": {"c": ` + value.NewStrings(entries).JSON() + `}, "tools": [{"name": "t", "rules": [{"catalog": {"x": "c"}}]}]}`
		s, err := suite.Parse(&source.File{Name: "s", Text: text}, "")
		if err != nil {
			b.Fatal(err)
		}
		for _, entry := range [][2]string{{"valid", "sku-0000042"}, {"invalid", "sku-x000042"}} {
			call := &contract.Subject{Contract: &s.Contract, Tool: s.Tools[0], Arguments: value.NewObject("x", entry[1])}
			b.Run(fmt.Sprint(size, "/", entry[0]), func(b *testing.B) {
				for b.Loop() {
					call.Check()
				}
			})
		}
	}
}

func TestAnInvisibleDifferenceFromACatalogIsNamed(t *testing.T) {
	if findings := callTo(t, "rules: [{catalog: {x: c}}]", `{"x": "e\u0301"}`).Check(); len(findings) != 1 || !strings.Contains(findings[0].Message, "accents") {
		t.Errorf("got %v", findings)
	}
}
