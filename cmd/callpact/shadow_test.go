package main

import (
	"fmt"
	"net/http/httptest"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/callpact/callpact/internal/base/value"
	"github.com/callpact/callpact/internal/conversation"
	"github.com/callpact/callpact/internal/dev/mock"
	"github.com/callpact/callpact/internal/gate/outcome"
	"github.com/callpact/callpact/internal/protocol"
	"github.com/callpact/callpact/internal/protocol/wire"
)

const findSchema = `{"type": "object", "properties": {"n": {"type": "integer"}}}`

// loggedIn is one conversation as each protocol logs it. Its ids repeat, are missing, or have a form that others refuse.
var loggedIn = map[string]string{
	"openai-chat": `{"tools": [{"type": "function", "function": {"name": "find", "parameters": ` + findSchema + `}}], "messages": [
		{"role": "system", "content": "Be brief."}, {"role": "user", "content": "Find it."},
		{"role": "assistant", "tool_calls": [{"id": "find:0", "function": {"name": "find", "arguments": "{\"n\":1}"}}, {"id": "find:1", "function": {"name": "find", "arguments": "{\"n\":2}"}}]},
		{"role": "tool", "tool_call_id": "find:1", "content": "two"}, {"role": "tool", "tool_call_id": "find:0", "content": "one"},
		{"role": "assistant", "tool_calls": [{"id": "find:0", "function": {"name": "find", "arguments": "{\"n\":3}"}}]},
		{"role": "tool", "tool_call_id": "find:0", "content": "three"},
		{"role": "assistant", "content": "Found."}, {"role": "user", "content": "Thanks."}, {"role": "assistant", "content": "Bye."}]}`,
	"openai-responses": `{"instructions": "Be brief.", "tools": [{"type": "function", "name": "find", "parameters": ` + findSchema + `}], "input": [
		{"role": "user", "content": "Find it."},
		{"type": "function_call", "id": "fc_1", "call_id": "a", "name": "find", "arguments": "{\"n\":1}"}, {"type": "function_call", "call_id": "b", "name": "find", "arguments": "{\"n\":2}"},
		{"type": "function_call_output", "call_id": "a", "output": "one"}, {"type": "function_call_output", "call_id": "b", "output": "two"},
		{"type": "function_call", "call_id": "c", "name": "find", "arguments": "{\"n\":3}"}, {"type": "function_call_output", "call_id": "c", "output": "three"},
		{"role": "assistant", "content": "Found."}, {"role": "user", "content": "Thanks."}, {"role": "assistant", "content": "Bye."}]}`,
	"anthropic": `{"system": "Be brief.", "tools": [{"name": "find", "input_schema": ` + findSchema + `}], "messages": [
		{"role": "user", "content": "Find it."},
		{"role": "assistant", "content": [{"type": "thinking", "thinking": "Hm.", "signature": "private"}, {"type": "tool_use", "id": "a", "name": "find", "input": {"n": 1}}, {"type": "tool_use", "id": "b", "name": "find", "input": {"n": 2}}]},
		{"role": "user", "content": [{"type": "tool_result", "tool_use_id": "a", "content": "one"}, {"type": "tool_result", "tool_use_id": "b", "content": "two"}]},
		{"role": "assistant", "content": [{"type": "tool_use", "id": "c", "name": "find", "input": {"n": 3}}]},
		{"role": "user", "content": [{"type": "tool_result", "tool_use_id": "c", "content": "three"}]},
		{"role": "assistant", "content": "Found."}, {"role": "user", "content": "Thanks."}, {"role": "assistant", "content": "Bye."}]}`,
	"gemini": `{"systemInstruction": {"parts": [{"text": "Be brief."}]},
		"tools": [{"functionDeclarations": [{"name": "find", "parameters": {"type": "OBJECT", "properties": {"n": {"type": "INTEGER"}}}}]}], "contents": [
		{"role": "user", "parts": [{"text": "Find it."}]},
		{"role": "model", "parts": [{"functionCall": {"name": "find", "args": {"n": 1}}, "thoughtSignature": "private"}, {"functionCall": {"name": "find", "args": {"n": 2}}}]},
		{"role": "user", "parts": [{"functionResponse": {"name": "find", "response": {"output": "one"}}}, {"functionResponse": {"name": "find", "response": {"output": "two"}}}]},
		{"role": "model", "parts": [{"functionCall": {"name": "find", "args": {"n": 3}}}]},
		{"role": "user", "parts": [{"functionResponse": {"name": "find", "response": {"output": "three"}}}]},
		{"role": "model", "parts": [{"text": "Found."}]}, {"role": "user", "parts": [{"text": "Thanks."}]}, {"role": "model", "parts": [{"text": "Bye."}]}]}`,
	"ollama": `{"tools": [{"type": "function", "function": {"name": "find", "parameters": ` + findSchema + `}}], "messages": [
		{"role": "system", "content": "Be brief."}, {"role": "user", "content": "Find it."},
		{"role": "assistant", "content": "", "tool_calls": [{"function": {"name": "find", "arguments": {"n": 1}}}, {"function": {"name": "find", "arguments": {"n": 2}}}]},
		{"role": "tool", "tool_name": "find", "content": "one"}, {"role": "tool", "tool_name": "find", "content": "two"},
		{"role": "assistant", "content": "", "tool_calls": [{"function": {"name": "find", "arguments": {"n": 3}}}]}, {"role": "tool", "tool_name": "find", "content": "three"},
		{"role": "assistant", "content": "Found."}, {"role": "user", "content": "Thanks."}, {"role": "assistant", "content": "Bye."}]}`,
}

// shadowLog imports a log as the run a, has the mock shadow it in a protocol, and returns the workspace and the requests.
func shadowLog(t *testing.T, log, name, answers string) (dir string, requests []string) {
	model := mock.New(answers)
	server := httptest.NewServer(model)
	defer server.Close()
	dir = t.TempDir()
	writeFile(t, filepath.Join(dir, "log.json"), log)
	mustExit(t, outcome.Clean, "import", "--dir", dir, "--suite", "logged", "--model", "a", filepath.Join(dir, "log.json"))
	mustExit(t, outcome.Clean, "record", "--dir", dir, "--model", strings.TrimSuffix(name, "-chat")+"/b", "--shadow", "a", "--base-url", server.URL)
	return dir, model.TakeRequests()
}

// retold reads a request back, and checks that its ids are unique and that each call has its result.
func retold(t *testing.T, name, request string) (lines []string) {
	var talk conversation.Conversation
	talk.Add(wire.Messages(protocol.ByName(name), value.MustParse(request))...)
	ids := map[string]bool{}
	results := 0
	for _, e := range talk.Events {
		line := e.Text
		for _, call := range e.Calls {
			line += call.Tool + call.Arguments.JSON()
			if name != "gemini" && (len(call.ID) != 9 || ids[call.ID]) {
				t.Errorf("the id %q repeats, or has a form that some servers refuse", call.ID)
			}
			ids[call.ID] = true
		}
		if e.Call > 0 {
			line, results = fmt.Sprintf("%d=%s", e.Call, line), results+1
		}
		lines = append(lines, line)
	}
	if results != talk.Calls() {
		t.Errorf("%d calls have %d results in %s", talk.Calls(), results, request)
	}
	return lines
}

func TestAConversationOfEachProtocolIsShadowedInEach(t *testing.T) {
	whole := []string{"Be brief.", "Find it.", `find{"n":1}find{"n":2}`, "1=one", "2=two", `find{"n":3}`, "3=three", "Found.", "Thanks."}
	for from := range loggedIn {
		for to := range loggedIn {
			t.Run(from+" in "+to, func(t *testing.T) {
				t.Parallel()
				dir, requests := shadowLog(t, loggedIn[from], to, `{"Find": [
					[{"tool": "find", "arguments": {"n": 2}}, {"tool": "find", "arguments": {"n": 1}}], {"tool": "find", "arguments": {"n": "x"}}]}`)
				if len(requests) != 4 {
					t.Fatalf("%d requests, want 4", len(requests))
				}
				for i, end := range []int{2, 5, 7, 9} {
					if got := retold(t, to, requests[i]); !slices.Equal(got, whole[:end]) || strings.Contains(requests[i], "private") {
						t.Errorf("step %d shows %q, want %q and no signature of another's", i+1, got, whole[:end])
					}
					if tools := protocol.ByName(to).Offered(value.MustParse(requests[i])); len(tools) != 1 || !value.Equal(tools[0].Parameters, value.MustParse(findSchema)) {
						t.Errorf("step %d offers other tools: %s", i+1, requests[i])
					}
				}
				if signed := strings.Count(requests[3], "thoughtSignature"); to == "gemini" && signed != 2 {
					t.Errorf("%d calls have a signature, want the first of both replies", signed)
				}
				out := mustExit(t, outcome.Clean, "compare", "--dir", dir, "a", strings.TrimSuffix(to, "-chat")+"/b")
				if !strings.Contains(out, "differ in 1 of 4 steps; A breaks the contract in 0 of those, B in 1") || !strings.Contains(out, `n 3 → "x"`) {
					t.Error(out)
				}
				mustExit(t, outcome.Clean, "accept", "--dir", dir)
				mustExit(t, outcome.Clean, "replay", "--dir", dir)
			})
		}
	}
}

func TestAnUntidyLogIsRetoldAsServersWantIt(t *testing.T) {
	_, requests := shadowLog(t, `{"messages": [
		{"role": "assistant", "content": "Hello."}, {"role": "user", "content": "Find it."},
		{"role": "assistant", "content": "Wait."},
		{"role": "assistant", "tool_calls": [{"id": "a", "function": {"name": "find", "arguments": "{\"n\":"}}, {"id": "b", "function": {"name": "find", "arguments": "{\"n\":2}"}}]},
		{"role": "user", "content": "Well?"}, {"role": "tool", "tool_call_id": "a", "content": "unreadable"},
		{"role": "assistant", "content": "Soon."}, {"role": "tool", "tool_call_id": "b", "content": "two"}, {"role": "system", "content": "Wrap up."},
		{"role": "assistant", "content": "Found."}]}`, "anthropic", `{}`)
	want := []string{
		"(the conversation begins)", "Hello.", "Find it.", `Wait.find{}find{"n":2}`, "1=unreadable", "2=(no result was recorded)", "Well?",
		"Soon.", "Result of find: two", "Wrap up.",
	}
	if got := retold(t, "anthropic", requests[len(requests)-1]); len(requests) != 3 || !slices.Equal(got, want) {
		t.Errorf("the last of %d requests shows %q, want the last of 3 to show %q", len(requests), got, want)
	}
}

func TestAnAnswerToAResultIsShadowedThoughNoUserSpoke(t *testing.T) {
	_, requests := shadowLog(t, `{"messages": [{"role": "assistant", "tool_calls": [{"id": "a", "function": {"name": "find", "arguments": "{}"}}]},
		{"role": "tool", "tool_call_id": "a", "content": "one"}, {"role": "assistant", "content": "Found."}]}`, "gemini", `{}`)
	if got := retold(t, "gemini", requests[0]); len(requests) != 1 || !slices.Equal(got, []string{"(the conversation begins)", "find{}", "1=one"}) {
		t.Errorf("the first of %d requests shows %q", len(requests), got)
	}
}

func TestEachStepOfACassetteHasItsOwnToolsAndInstructions(t *testing.T) {
	exchange := func(tool, messages, reply string) string {
		request := `{"model": "m", "tools": [{"type": "function", "function": {"name": "` + tool + `"}}], "messages": [{"role": "system", "content": "Use ` + tool + `."}, ` + messages + `]}`
		return `{"request": {"method": "POST", "uri": "http://127.0.0.1/v1/chat/completions", "body": ` + value.Quote(request) + `},
			"response": {"status": {"code": 200}, "body": {"string": ` + value.Quote(`{"choices": [{"message": `+reply+`}]}`) + `}}}`
	}
	const ask, call = `{"role": "user", "content": "Help."}`, `{"role": "assistant", "tool_calls": [{"id": "a", "function": {"name": "route", "arguments": "{}"}}]}`
	cassette := `{"interactions": [` + exchange("route", ask, call) + `, ` +
		exchange("refund", ask+`, `+call+`, {"role": "tool", "tool_call_id": "a", "content": "ok"}`, `{"role": "assistant", "content": "No."}`) + `, ` +
		exchange("review", ask, `{"role": "assistant", "content": "Fine."}`) + `]}`
	dir, requests := shadowLog(t, cassette, "gemini", `{"Help": [{"tool": "refund", "arguments": {}}, {"tool": "refund", "arguments": {}}]}`)
	if got := retold(t, "gemini", requests[1]); !slices.Equal(got, []string{"Use refund.", "Help.", "route{}", "1=ok"}) || strings.Contains(requests[0], "refund") {
		t.Errorf("the steps are %q", requests)
	}
	if got := retold(t, "gemini", requests[len(requests)-1]); !slices.Equal(got, []string{"Use review.", "Help.", "route{}", "1=ok", "No.", "(go on)"}) {
		t.Errorf("the step with only new instructions shows %q", got)
	}
	if out := mustExit(t, outcome.Clean, "compare", "--dir", dir, "a", "gemini/b"); !strings.Contains(out, "B  unknown_tool  refund") || !strings.Contains(out, "B  valid  refund") {
		t.Error(out)
	}
}

// No provider is asked in Gemini's Interactions, so it is only ever the one that is shadowed.
func TestACassetteOfInteractionsIsShadowedInEach(t *testing.T) {
	request := `{"model": "m", "tools": [{"type": "function", "name": "find"}], "input": [{"type": "user_input", "content": [{"type": "text", "text": "Find it."}]},
		{"type": "function_call", "id": "a", "name": "find", "arguments": {"n": 1}}, {"type": "function_result", "call_id": "a", "name": "find", "result": "one"}]}`
	response := `{"status": "completed", "steps": [{"type": "model_output", "content": [{"type": "text", "text": "Found."}]}]}`
	cassette := `{"interactions": [{"request": {"method": "POST", "uri": "http://127.0.0.1/v1beta/interactions", "body": ` + value.Quote(request) + `},
		"response": {"status": {"code": 200}, "body": {"string": ` + value.Quote(response) + `}}}]}`
	for to := range loggedIn {
		_, requests := shadowLog(t, cassette, to, `{}`)
		if got := retold(t, to, requests[0]); len(requests) != 1 || !slices.Equal(got, []string{"Find it.", `find{"n":1}`, "1=one"}) {
			t.Errorf("%s: the first of %d requests shows %q", to, len(requests), got)
		}
	}
}

func TestAShadowGrowsInLineWithItsConversation(t *testing.T) {
	size := func(steps int) (bytes int) {
		turn := `{"role": "user", "content": "` + strings.Repeat("More. ", 50) + `"}, {"role": "assistant", "content": "Yes."}`
		dir, _ := shadowLog(t, `{"messages": [`+strings.Join(slices.Repeat([]string{turn}, steps), ",")+`]}`, "openai-chat", `{}`)
		for _, text := range filesBelow(filepath.Join(dir, "transcripts", "logged", "openai+b@shadowing@a")) {
			bytes += len(text)
		}
		return bytes
	}
	if short, long := size(10), size(20); short == 0 || long > short*21/10 {
		t.Errorf("10 steps take %d bytes, and 20 take %d", short, long)
	}
}
