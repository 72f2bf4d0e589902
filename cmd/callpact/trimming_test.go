package main

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/callpact/callpact/cases"
	"github.com/callpact/callpact/internal/base/value"
	"github.com/callpact/callpact/internal/check"
	"github.com/callpact/callpact/internal/dev/testkit"
	"github.com/callpact/callpact/internal/format/suite"
	"github.com/callpact/callpact/internal/guard"
)

const trimmingSuite = `callpact: 1
rules:
  - {name: real, tools: [refund], grounded: [order]}
  - {name: looked, tools: [refund], after: get, same: order}
  - {name: once, tools: [refund], unique: order}
  - {name: cap, tools: [refund], total: {amount: 100}}
  - {name: open, tools: [refund], not_after: cancel, same: order}
  - {name: asked, tools: [cancel], confirmed: true}
  - {name: few, tools: [get], at_most: 4}
`

// drawTalk returns messages, and where each reply stands among them.
func drawTalk(t *rapid.T) (messages []*value.Value, replies []int) {
	pick := func(choices ...string) string { return rapid.SampledFrom(choices).Draw(t, "") }
	messages = append(messages, value.NewObject("role", "user", "content", "It is about A-100."))
	for turn := range rapid.IntRange(1, 12).Draw(t, "turns") {
		replies = append(replies, len(messages))
		var calls, results []*value.Value
		for i := range rapid.IntRange(0, 2).Draw(t, "calls") {
			id := fmt.Sprintf("call_%d_%d", turn, i)
			arguments := value.NewObject("order", pick("A-100", "B-200"), "amount", 40)
			function := value.NewObject("name", pick("get", "refund", "refund", "cancel"), "arguments", arguments.JSON())
			calls = append(calls, value.NewObject("id", id, "function", function))
			result := pick(`{"next": "B-200", "total": 5}`, "Done.", "Error: no", `{"error": "timeout"}`)
			results = append(results, value.NewObject("role", "tool", "tool_call_id", id, "content", result))
		}
		if calls == nil {
			messages = append(messages,
				value.NewObject("role", "assistant", "content", fmt.Sprintf("Shall I go on with step %d?", turn)),
				value.NewObject("role", "user", "content", pick("Yes.", "No.")))
		} else {
			messages = append(append(messages, value.NewObject("role", "assistant", "tool_calls", calls)), results...)
		}
	}
	replies = append(replies, len(messages))
	return append(messages, value.NewObject("role", "assistant", "content", "Goodbye.")), replies
}

// drawShown returns what a program that saves tokens shows of the messages before a reply.
// It always has the previous reply, and what came of that.
func drawShown(t *rapid.T, messages []*value.Value, replies []int, turn int) []*value.Value {
	if turn == 0 {
		return messages[:1]
	}
	from := append([]int{0}, replies[:turn]...)[rapid.IntRange(0, turn).Draw(t, "kept from")]
	shown := slices.Clone(messages[from:replies[turn]])
	for i := range replies[turn-1] - from {
		if shown[i].Get("role").Str() == "tool" && rapid.Bool().Draw(t, "cleared") {
			shown[i] = shown[i].With("content", value.NewString("[cleared]"))
		}
	}
	if from > 0 && rapid.Bool().Draw(t, "summarised") {
		summary := fmt.Sprintf("Here is a summary of the conversation to date: %d messages on B-200.", from)
		shown = slices.Insert(shown, 0, value.NewObject("role", "user", "content", summary))
	}
	return shown
}

func TestTrimmedRequestsGetTheVerdictsOfTheWhole(t *testing.T) {
	path := filepath.Join(t.TempDir(), "suite.yaml")
	if err := os.WriteFile(path, []byte(trimmingSuite), 0o600); err != nil {
		t.Fatal(err)
	}
	s, err := cases.Load(path)
	if err != nil {
		t.Fatal(err)
	}
	checked := func(t *rapid.T, lines []string) (verdicts []string) {
		reader := check.Reader{Stdin: strings.NewReader(strings.Join(lines, "\n")), Batch: func(items []check.Item) error {
			for _, item := range items {
				found, err := check.Checker{Suite: s.Suite}.Check(item)
				if err != nil {
					return err
				}
				for _, call := range found[0].Calls {
					var clauses []string
					for _, f := range call.Findings {
						clauses = append(clauses, f.Clause)
					}
					verdicts = append(verdicts, fmt.Sprint(call.ID, clauses))
				}
			}
			return nil
		}}
		if err := reader.Read(nil); err != nil {
			t.Fatal(err)
		}
		return verdicts
	}
	guarded := func(t *rapid.T, lines []string) (verdicts []string) {
		server, _ := guard.New(guard.Options{Load: func() (*suite.Suite, error) { return s.Suite, nil }})
		var out strings.Builder
		if err := server.Serve(strings.NewReader(strings.Join(lines, "\n")+"\n"), &out); err != nil {
			t.Fatal(err)
		}
		for line := range strings.Lines(out.String()) {
			for _, verdict := range value.MustParse(line).Get("verdicts").Items() {
				var clauses []string
				for _, f := range verdict.Get("findings").Items() {
					clauses = append(clauses, f.Get("clause").Str())
				}
				verdicts = append(verdicts, fmt.Sprint(verdict.Get("id").Str(), clauses))
			}
		}
		return verdicts
	}
	testkit.Property(t, func(t *rapid.T) {
		messages, replies := drawTalk(t)
		logs := map[string][]string{}
		trace := 0
		for turn, at := range replies {
			shown := drawShown(t, messages, replies, turn)
			exchange := value.NewObject("request", value.NewObject("messages", shown), "response", messages[at])
			trace += rapid.IntRange(0, 1).Draw(t, "new trace")
			for name, line := range map[string]*value.Value{
				"a session": exchange.With("session_id", value.NewString("s")),
				"an id":     exchange.With("id", value.NewString("c")),
				"traces": value.NewObject("trace_id", fmt.Sprint("t", trace), "span_id", fmt.Sprint(turn), "start_time", turn+1,
					"attributes", value.NewObject("session.id", "s", "gen_ai.input.messages", shown, "gen_ai.output.messages", messages[at:at+1])),
				"a guard": value.NewObject("conversation", turn, "open", value.NewObject("once", true, "id", "c"),
					"messages", append(slices.Clip(shown), messages[at])),
			} {
				logs[name] = append(logs[name], line.JSON())
			}
		}
		want := checked(t, []string{value.NewObject("messages", messages).JSON()})
		for name, lines := range logs {
			entrance := checked
			if name == "a guard" {
				entrance = guarded
			}
			if got := entrance(t, lines); !slices.Equal(got, want) {
				t.Fatalf("%s gives\n%v, and the whole\n%v\n%s", name, got, want, strings.Join(lines, "\n"))
			}
		}
	})
}
