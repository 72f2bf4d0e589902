package check

import (
	"bufio"
	"bytes"
	"compress/gzip"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"
	"pgregory.net/rapid"

	"github.com/callpact/callpact/internal/base/value"
	"github.com/callpact/callpact/internal/conversation"
	"github.com/callpact/callpact/internal/dev/testkit"
	"github.com/callpact/callpact/internal/workspace/recorded"
)

// verdictsOf checks paths, or else a text on standard input.
func verdictsOf(text string, paths ...string) (verdicts []Verdict, err error) {
	var unread Unread
	reader := Reader{Stdin: strings.NewReader(text), Batch: func(items []Item) error {
		for _, item := range items {
			found, err := Checker{}.Check(item)
			verdicts = append(verdicts, found...)
			unread.Add(err)
		}
		return nil
	}}
	err = reader.Read(paths)
	return verdicts, errors.Join(err, unread.Err())
}

// outline gives each conversation's calls with their results, and parts the conversations with a bar.
func outline(verdicts []Verdict) string {
	var conversations []string
	for _, v := range verdicts {
		var calls []string
		for _, call := range v.Calls {
			text := call.Tool + call.Arguments.JSON()
			if call.Result != nil {
				text += map[bool]string{true: "=", false: "!"}[call.Result.Succeeded()] + call.Result.Payload.JSON()
			}
			if call.Bucket != "valid" {
				text += ":" + call.Bucket
			}
			calls = append(calls, text)
		}
		conversations = append(conversations, strings.Join(calls, " "))
	}
	return strings.Join(conversations, " | ")
}

// The first line of each file in testdata/logs.txtar is the outline of the rest.
func samples(t testing.TB) []txtar.File {
	archive, err := txtar.ParseFile("testdata/logs.txtar")
	if err != nil {
		t.Fatal(err)
	}
	return archive.Files
}

func TestEachFormatGivesItsCallsOnce(t *testing.T) {
	for _, file := range samples(t) {
		want, log, _ := strings.Cut(string(file.Data), "\n")
		var packed bytes.Buffer
		packer := gzip.NewWriter(&packed)
		io.WriteString(packer, log)
		packer.Close()
		for _, text := range []string{log, packed.String(), "\uFEFF" + strings.ReplaceAll(log, "\n", "\r\n")} {
			if verdicts, err := verdictsOf(text); err != nil || outline(verdicts) != want {
				t.Errorf("%s: %v\n got %s\nwant %s", file.Name, err, outline(verdicts), want)
				break
			}
		}
	}
}

func TestTheSharedLogsGiveTheirCalls(t *testing.T) {
	folder := testkit.SharedData(t, "logs")
	expected, err := os.ReadFile(filepath.Join(folder, "expected.json"))
	if err != nil {
		t.Fatal(err)
	}
	for _, file := range value.MustParse(string(expected)).Members() {
		verdicts, err := verdictsOf("", filepath.Join(folder, file.Key))
		var tools []string
		for _, v := range verdicts {
			for _, call := range v.Calls {
				// A fine-tuning file ends each line with the call.
				tools = append(tools, call.Tool)
				if call.Bucket != "valid" || call.Result == nil && !strings.HasPrefix(file.Key, "openai-messages") {
					t.Errorf("%s: %s", file.Key, outline(verdicts))
				}
			}
		}
		if got := value.NewStrings(tools); err != nil || !value.Equal(got, file.Get("calls")) {
			t.Errorf("%s: got %s, %v", file.Key, got.JSON(), err)
		}
	}
}

// TestATraceGivesWhatHappened logs a made-up tool loop in ways that each show a call a different number of times.
func TestATraceGivesWhatHappened(t *testing.T) {
	testkit.Property(t, func(t *rapid.T) {
		hasOutputs := rapid.Bool().Draw(t, "outputs")
		hasRuns := rapid.Bool().Draw(t, "runs")
		runsHaveIDs := rapid.Bool().Draw(t, "ids")
		renames := rapid.Bool().Draw(t, "renames")
		traceEach := rapid.Bool().Draw(t, "a trace for each request")
		var spans, want []string
		trace, calls := 0, 0
		span := func(attributes ...any) {
			now := int(1e18) + 10*len(spans)
			spans = append(spans, value.NewObject("trace_id", fmt.Sprint("t", trace), "span_id", fmt.Sprint(len(spans)), "start_time", now, "end_time", now+5, "attributes", value.NewObject(attributes...)).JSON())
		}
		message := func(role string, parts ...*value.Value) *value.Value {
			return value.NewObject("role", role, "parts", parts)
		}
		said := func(role, text string) *value.Value {
			return message(role, value.NewObject("type", "text", "content", text))
		}
		history := []*value.Value{said("user", "yes")}
		ask := func(reply *value.Value) {
			if traceEach {
				trace++
			}
			if !hasOutputs {
				reply = nil
			}
			span("gen_ai.operation.name", "chat", "gen_ai.input.messages", value.NewArray(history...).JSON(), "gen_ai.output.messages", value.NewArray(reply))
		}
		for _, parallel := range rapid.SliceOfN(rapid.IntRange(0, 3), 1, 6).Draw(t, "replies") {
			if parallel == 0 {
				ask(said("assistant", "Go on?"))
				history = append(history, said("assistant", "Go on?"), said("user", "yes"))
				continue
			}
			var made, echoed, results []*value.Value
			for range parallel {
				calls++
				call := value.NewObject("type", "tool_call", "id", fmt.Sprint("call_", calls), "name", "go", "arguments", value.NewObject("n", rapid.IntRange(0, 1).Draw(t, "n")))
				made = append(made, call)
				results = append(results, value.NewObject("type", "tool_call_response", "id", call.Get("id"), "response", calls))
				want = append(want, fmt.Sprintf("go%s=%d", call.Get("arguments").JSON(), calls))
				if renames {
					call = call.With("id", value.NewString(fmt.Sprint("fc_", calls)))
				}
				echoed = append(echoed, call)
			}
			ask(message("assistant", made...))
			for i := 0; hasRuns && i < parallel; i++ {
				var id *value.Value
				if runsHaveIDs {
					id = made[i].Get("id")
				}
				span("gen_ai.operation.name", "execute_tool", "gen_ai.tool.name", "go", "gen_ai.tool.call.id", id, "gen_ai.tool.call.arguments", made[i].Get("arguments"), "gen_ai.tool.call.result", results[i].Get("response"))
			}
			history = append(history, message("assistant", echoed...), message("tool", results...))
		}
		hasOutputs = true // no later request would show this reply
		ask(said("assistant", "Done."))
		verdicts, err := verdictsOf(strings.Join(rapid.Permutation(spans).Draw(t, "order"), "\n"))
		if got := outline(verdicts); err != nil || got != strings.Join(want, " ") {
			t.Fatalf("got %s, %v\nwant %s\n%s", got, err, want, strings.Join(spans, "\n"))
		}
	})
}

func TestInterleavedRequestsAreTheirConversations(t *testing.T) {
	testkit.Property(t, func(t *rapid.T) {
		var threads [][]string
		var want, lines []string
		for i, length := range rapid.SliceOfN(rapid.IntRange(1, 4), 1, 4).Draw(t, "lengths") {
			messages := `{"role": "user", "content": "Go."}`
			calls := []string{}
			requests := []string{`{"messages": [` + messages + `]}`}
			for j := range length {
				messages += fmt.Sprintf(`, {"role": "assistant", "tool_calls": [{"id": "c", "function": {"name": "t%d", "arguments": "{}"}}]}, {"role": "tool", "tool_call_id": "c", "content": "%d"}`, i, j)
				requests = append(requests, `{"messages": [`+messages+`]}`)
				calls = append(calls, fmt.Sprintf("t%d{}=%d", i, j))
			}
			threads = append(threads, requests)
			want = append(want, strings.Join(calls, " "))
		}
		for len(threads) > 0 {
			i := rapid.IntRange(0, len(threads)-1).Draw(t, "next")
			lines = append(lines, threads[i][0])
			threads[i] = threads[i][1:]
			if len(threads[i]) == 0 {
				threads = slices.Delete(threads, i, i+1)
			}
		}
		if rapid.Bool().Draw(t, "newest first") {
			slices.Reverse(lines)
		}
		verdicts, err := verdictsOf(strings.Join(lines, "\n"))
		if got := slices.Sorted(strings.SplitSeq(outline(verdicts), " | ")); err != nil || !slices.Equal(got, want) {
			t.Fatalf("got %q, %v\nwant %q", got, err, want)
		}
	})
}

func TestALineWithAnIDIsJudgedBeforeTheNextComes(t *testing.T) {
	input, feed := io.Pipe()
	output, answer := io.Pipe()
	go func() {
		answer.CloseWithError(Checker{}.Conversations(t.Context(), nil, input, func(talk *conversation.Conversation) { fmt.Fprintln(answer, talk.ID.Text) }))
	}()
	ids := bufio.NewScanner(output)
	for _, id := range []string{"a", "b", "b"} {
		fmt.Fprintf(feed, `{"messages": [{"role": "user", "content": "Waits."}]}`+"\n"+`{"id": %q, "messages": [{"role": "user", "content": "Hi."}]}`+"\n", id)
		if ids.Scan(); ids.Text() != id {
			t.Fatalf("got %q, want %q", ids.Text(), id)
		}
	}
	feed.Close()
	if rest, err := io.ReadAll(output); err != nil || !slices.Equal(slices.Sorted(strings.FieldsSeq(string(rest))), []string{"stdin:1", "stdin:3", "stdin:5"}) {
		t.Errorf("at the end came %q, %v", rest, err)
	}
}

func TestWhatCannotBeReadIsPlaced(t *testing.T) {
	const chat = `{"trace_id": "t", "span_id": "%s", "attributes": {"gen_ai.operation.name": "chat"%s}}` + "\n"
	for text, want := range map[string]string{
		`{"messages": [{"role": "user", "content": "Hi."}, {"speaker": "bot"}]}`:                                                 `stdin:1:1: message 2, {"speaker":"bot"}, is in no known form`,
		fmt.Sprintf(chat+chat, "a", `, "gen_ai.input.messages": "Hi."`, "b", `, "gen_ai.output.messages": "[{\"role\": \"assi"`): "stdin:2:1: the JSON [{",
		fmt.Sprintf(chat, "a", ""): "stdin:1:1: this request to a model holds no messages",
		`{"spans": [` + fmt.Sprintf(chat, "a", `, "gen_ai.input.messages": "Hi."`) + `, {"odd": 1}]}`: "stdin:2:3: the record has nothing to check",
		`{"resourceSpans": [{"scopeSpans": [{"spans": [{"traceId": "t", "spanId": "s"}]}]}]}`:         "stdin:1:1: the file holds no conversation",
		`{"dotted_order": "1Zt", "id": "r", "outputs": {}}`:                                           "has this run's end but not its start",
		`{"messages": []}`: "stdin:1:1: this conversation has no messages",
		`{"dialogue": 1}`:  "Langfuse, LangSmith",
		"\x1f\x8bnot gzip": "stdin: cannot be unpacked",
	} {
		if _, err := verdictsOf(text); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s\n got %v\nwant %s", text, err, want)
		}
	}
}

// FuzzLogs holds that no input is a crash, and that a conversation's stored bytes give it again.
func FuzzLogs(f *testing.F) {
	for _, file := range samples(f) {
		_, log, _ := strings.Cut(string(file.Data), "\n")
		f.Add(log)
	}
	f.Fuzz(func(t *testing.T, text string) {
		reader := Reader{Stdin: strings.NewReader(text), Batch: func(items []Item) error {
			for _, item := range items {
				verdicts, _ := Checker{}.Check(item)
				if len(verdicts) == 0 || verdicts[0].Log == nil {
					continue
				}
				line, _ := ParseLine(item)
				stored, _ := line.Transcript("native", "")
				if again, err := recorded.Judge(stored, nil, nil); err != nil || again.Bucket != verdicts[0].Bucket || len(again.Calls()) != len(verdicts[0].Calls) {
					t.Errorf("its transcript gives another verdict: %v", err)
				}
			}
			return nil
		}}
		_ = reader.Read(nil) // most texts are refused
	})
}
