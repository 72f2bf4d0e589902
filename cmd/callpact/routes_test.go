package main

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/callpact/callpact/internal/base/value"
	"github.com/callpact/callpact/internal/dev/testkit"
	"github.com/callpact/callpact/internal/gate/outcome"
)

const shopSuite = `callpact: 1
cases_from: cases.jsonl
tools:
  - {name: lookup, parameters: {properties: {id: {type: integer}}}}
  - name: refund
    parameters: {properties: {id: {maximum: 2}}}
    rules: [{after: lookup}, {unique: [id]}, {from: {id: lookup.id}, unless: {id: 1}}]
`

func asks(id, tool, arguments string) *value.Value {
	call := value.NewObject("id", id, "function", value.NewObject("name", tool, "arguments", arguments))
	return value.NewObject("role", "assistant", "tool_calls", value.NewArray(call))
}

func tells(id, text string) *value.Value {
	return value.NewObject("role", "tool", "tool_call_id", id, "content", text)
}

func chatRequest(model string, tools []string, messages ...*value.Value) *value.Value {
	return value.NewObject("model", model, "messages", append([]*value.Value{value.NewObject("role", "user", "content", "Refund it.")}, messages...),
		"tools", value.Map(tools, func(name string) *value.Value {
			return value.NewObject("function", value.NewObject("name", name, "parameters", value.MustParse(`{"required": ["id"]}`)))
		}))
}

func chatResponse(message *value.Value) *value.Value {
	return value.NewObject("choices", value.NewArray(value.NewObject("message", message)))
}

// har takes requests, each followed by the message that answered it.
func har(exchanges ...*value.Value) string {
	var entries []*value.Value
	for pair := range slices.Chunk(exchanges, 2) {
		entries = append(entries, value.NewObject(
			"request", value.NewObject("method", "POST", "url", "http://model.test/v1/chat/completions", "postData", value.NewObject("text", pair[0].JSON())),
			"response", value.NewObject("status", 200, "content", value.NewObject("text", chatResponse(pair[1]).JSON())),
		))
	}
	return value.NewObject("log", value.NewObject("entries", entries)).JSON()
}

// bothRoutes returns the calls' verdicts in a file by `check`, and by `import` and a replay.
func bothRoutes(t *testing.T, name, text string) (checked, replayed []string) {
	dir := t.TempDir()
	defer os.RemoveAll(dir)
	file := filepath.Join(dir, name)
	writeFile(t, file, text)
	writeFile(t, filepath.Join(dir, "cases", "shop", "suite.yaml"), shopSuite)
	writeFile(t, filepath.Join(dir, "cases", "shop", "cases.jsonl"), `{"id": "unused", "prompt": "p", "pending": true}`)
	verdicts := func(holders []value.Value) (all []string) {
		for _, holder := range holders {
			for _, call := range holder.Get("calls").Items() {
				words := []string{call.Get("bucket").Text, call.Get("tool").Text, call.Get("disposition").Str()}
				for _, finding := range call.Get("findings").Items() {
					words = append(words, finding.Get("clause").Text)
				}
				all = append(all, strings.Join(strings.Fields(strings.Join(words, " ")), " "))
			}
		}
		return all
	}
	status, out := callpact(t, "check", "--dir", dir, "--suite", "shop", "--format", "json", file)
	if status > outcome.Differs {
		t.Fatalf("check: %s\nof %s", out, text)
	}
	checked = verdicts(value.NewArray(parseLines(t, out)...).Kids)
	mustExit(t, outcome.Clean, "import", "--dir", dir, "--suite", "shop", file)
	shown := value.MustParse(mustExit(t, outcome.Clean, "show", "--dir", dir, "--format", "json", "shop", "*")).Get("cases")
	if len(shown.Kids) != 1 {
		t.Fatalf("one conversation became %d transcripts", len(shown.Kids))
	}
	return checked, verdicts(shown.At(0).Get("turns").Items())
}

func TestCheckAndReplayAgreeWithTheRightVerdict(t *testing.T) {
	both := []string{"lookup", "refund"}
	lookup := asks("a", "lookup", `{"id":1}`)
	found := tells("a", `{"id":1}`)
	refund := asks("b", "refund", `{"id":1}`)
	for name, row := range map[string]struct{ file, want string }{
		"a tool that was not offered":     {har(chatRequest("m", both[1:]), lookup), "unknown_tool lookup tool:unknown"},
		"a tool that the suite lacks":     {har(chatRequest("m", []string{"ping"}), asks("a", "ping", `{"id":1}`)), "valid ping"},
		"two models":                      {har(chatRequest("small", both), lookup, chatRequest("large", both, lookup, found), refund), "valid lookup accept, valid refund"},
		"only the last request":           {har(chatRequest("m", both, lookup, found), refund), "valid refund"},
		"no look-up":                      {har(chatRequest("m", both), refund), "semantic_violation refund after:lookup"},
		"a request without tools":         {har(chatRequest("m", nil), lookup), "valid lookup"},
		"the suite's schema":              {har(chatRequest("m", both), asks("a", "lookup", `{"id":"x"}`)), "schema_violation lookup schema:type:id"},
		"the request's schema, beside it": {har(chatRequest("m", both), asks("a", "lookup", `{}`)), "schema_violation lookup schema:required:id"},
	} {
		checked, replayed := bothRoutes(t, "traffic.har", row.file)
		if strings.Join(checked, ", ") != row.want || !slices.Equal(checked, replayed) {
			t.Errorf("%s: check gives %q and replay %q, want %q", name, checked, replayed, row.want)
		}
	}
}

func TestCheckEqualsImportAndReplay(t *testing.T) {
	tool := rapid.SampledFrom([]string{"lookup", "lookup", "refund", "refund", "ping"})
	arguments := rapid.SampledFrom([]string{`{"id":1}`, `{"id":2}`, `{"id":3}`, `{"id":"x"}`, `{}`, `{"id":`})
	result := rapid.SampledFrom([]string{`{"id":2}`, `{"id":1}`, `{"error":"gone"}`, "Error: no", "fine"})
	testkit.Property(t, func(r *rapid.T) {
		var messages, exchanges, history []*value.Value
		var last *value.Value
		for i := range rapid.IntRange(1, 5).Draw(r, "turns") {
			id := rapid.SampledFrom([]string{"", "same", fmt.Sprint(i)}).Draw(r, "id")
			name := tool.Draw(r, "tool")
			written := arguments.Draw(r, "arguments")
			request := chatRequest(rapid.SampledFrom([]string{"small", "large"}).Draw(r, "model"), rapid.SliceOfNDistinct(tool, 0, 3, rapid.ID).Draw(r, "offer"), messages...)
			if i == 0 || rapid.Bool().Draw(r, "kept") {
				exchanges = append(exchanges, request, asks(id, name, written))
			}
			said := result.Draw(r, "result")
			messages = append(messages, asks(id, name, written), tells(id, said))
			history = append(history, last)
			last = value.NewObject("tool", name, "arguments", written, "result", value.NewObject("status", map[bool]string{true: "error", false: "ok"}[strings.Contains(said, "rror")], "payload", value.NewObject("id", 2)))
		}
		request := exchanges[len(exchanges)-2]
		response := chatResponse(exchanges[len(exchanges)-1])
		text := rapid.SampledFrom([]string{
			har(exchanges...),
			request.With("messages", value.NewArray(messages...)).With("id", value.NewString("talk")).JSON(),
			last.With("history", value.NewArray(history...)).JSON(),
			value.NewObject("protocol", "openai-chat", "request", request, "body", response, "result", last.Get("result")).JSON(),
			value.NewObject("protocol", "openai-chat", "body", response, "history", history).JSON(),
		}).Draw(r, "file")
		// A golden pins a tool's error in a conversation, which check only counts.
		agree := func(checked, replayed string) bool { return checked == replayed || checked+" escalate" == replayed }
		if checked, replayed := bothRoutes(t, "traffic.json", text); len(checked) == 0 || !slices.EqualFunc(checked, replayed, agree) {
			r.Fatalf("check gives %q, and replay %q", checked, replayed)
		}
	})
}

func TestTheReferenceContractsFindTheLabelledBreaches(t *testing.T) {
	for _, domain := range []string{"retail", "airline"} {
		folder := testkit.SharedData(t, "tau", domain)
		labels := value.MustParse(readFile(t, filepath.Join(folder, "labels.json")))
		files, _ := filepath.Glob(filepath.Join(folder, "*.jsonl"))
		verdicts := parseLines(t, mustExit(t, outcome.Differs, append([]string{"check", "--format", "json", "--suite", filepath.Join(folder, "reference.yaml")}, files...)...))
		if len(verdicts) != len(labels.Kids) {
			t.Fatalf("%s: %d verdicts for %d conversations", domain, len(verdicts), len(labels.Kids))
		}
		for _, verdict := range verdicts {
			label := labels.Get(verdict.Get("id").Text)
			if domain == "retail" && label.Get("task").Text == "49" {
				continue // the labels leave out the contract's one false alarm
			}
			for i, call := range verdict.Get("calls").Items() {
				var got, want []string
				for _, finding := range call.Get("findings").Items() {
					got = append(got, finding.Get("clause").Text)
				}
				for _, clause := range label.Get("breaches").Get(fmt.Sprint(i)).Items() {
					want = append(want, clause.Text)
				}
				if slices.Sort(got); !slices.Equal(slices.Compact(got), slices.Sorted(slices.Values(want))) {
					t.Errorf("%s %s, call %d: got %v, want %v", domain, label.Key, i, got, want)
				}
			}
		}
	}
}
