package protocol

import (
	"strings"
	"testing"

	"github.com/callpact/callpact/internal/base/value"
	"github.com/callpact/callpact/internal/conversation"
	"github.com/callpact/callpact/internal/protocol/chat"
	"github.com/callpact/callpact/internal/protocol/gemini"
	"github.com/callpact/callpact/internal/protocol/responses"
	"github.com/callpact/callpact/internal/protocol/wire"
)

func sameJSON(t *testing.T, subject string, got *value.Value, want string) {
	t.Helper()
	if !value.Equal(got, value.MustParse(want)) {
		t.Errorf("%s:\n got %s\nwant %s", subject, got.JSON(), value.MustParse(want).JSON())
	}
}

// turns has a reply with reasoning, a good call and an unreadable one, and what must follow it.
var turns = map[string]struct{ body, want string }{
	"openai-chat": {
		sse(chunk(`{"reasoning_content":"h","reasoning":null,"reasoning_details":[{"type":"t","text":"h"}]}`),
			chunk(`{"reasoning_content":"m","reasoning_details":[{"type":"t","text":"m","signature":"s"}]}`),
			piece(`"index":0,"id":"a","extra_content":{"google":{"thought_signature":"s"}}`, "weather", `{"n": 1.0}`),
			piece(`"index":1,"id":"b"`, "functions.cities", "{"), finish),
		`[{"role":"assistant","content":null,"reasoning_content":"hm","reasoning_details":[{"type":"t","text":"hm","signature":"s"}],"tool_calls":[
			{"id":"a","type":"function","function":{"name":"weather","arguments":"{\"n\": 1.0}"},"extra_content":{"google":{"thought_signature":"s"}}},
			{"id":"b","type":"function","function":{"name":"functions_cities","arguments":"{}"}}]},
		{"role":"tool","tool_call_id":"a","content":"sun"},{"role":"tool","tool_call_id":"b","content":"bad"}]`,
	},
	"openai-responses": {
		sse(`{"type":"response.output_item.added","output_index":0,"item":{"type":"reasoning","id":"r","encrypted_content":"pa"}}`,
			`{"type":"response.output_item.done","output_index":0,"item":{"type":"reasoning","id":"r","summary":[],"encrypted_content":"partial no more"}}`,
			`{"type":"response.output_item.done","output_index":1,"item":{"type":"function_call","id":"f","call_id":"a","name":"weather","arguments":""}}`,
			`{"type":"response.output_item.done","output_index":2,"item":{"type":"function_call","call_id":"b","name":"cities","arguments":"{"}}`,
			`{"type":"response.completed","response":{"output":[]}}`),
		`[{"type":"reasoning","id":"r","summary":[],"encrypted_content":"partial no more"},
		{"type":"function_call","id":"f","call_id":"a","name":"weather","arguments":"{}"},{"type":"function_call","call_id":"b","name":"cities","arguments":"{}"},
		{"type":"function_call_output","call_id":"a","output":"sun"},{"type":"function_call_output","call_id":"b","output":"bad"}]`,
	},
	"anthropic": {
		sse(`{"type":"content_block_start","index":1,"content_block":{"type":"thinking","thinking":"","signature":""}}`,
			`{"type":"content_block_delta","index":1,"delta":{"type":"signature_delta","signature":"s"}}`,
			`{"type":"content_block_start","index":2,"content_block":{"type":"text","text":"\n"}}`, toolUseStart,
			`{"type":"content_block_start","index":3,"content_block":{"type":"redacted_thinking","data":"d"}}`,
			`{"type":"content_block_start","index":4,"content_block":{"type":"tool_use","id":"b","name":"cities","input":{}}}`,
			`{"type":"content_block_delta","index":4,"delta":{"type":"input_json_delta","partial_json":"{"}}`, `{"type":"message_stop"}`),
		`[{"role":"assistant","content":[{"type":"thinking","thinking":"","signature":"s"},{"type":"tool_use","id":"a","name":"weather","input":{"city":"Oslo"}},
			{"type":"redacted_thinking","data":"d"},{"type":"tool_use","id":"b","name":"cities","input":{}}]},
		{"role":"user","content":[{"type":"tool_result","tool_use_id":"a","content":"sun"},{"type":"tool_result","tool_use_id":"b","content":"bad","is_error":true}]}]`,
	},
	"gemini": {
		sse(candidate(`{"functionCall":{"name":"weather"},"thoughtSignature":"s"}`, ""),
			candidate(`{"functionCall":{"id":"b","name":"cities","args":{"a":1,"a":2}}},{"text":""}`, stop)),
		`[{"role":"model","parts":[{"functionCall":{"name":"weather","args":{}},"thoughtSignature":"s"},{"functionCall":{"id":"b","name":"cities","args":{}}}]},
		{"role":"user","parts":[{"functionResponse":{"name":"weather","response":{"output":"sun"}}},{"functionResponse":{"id":"b","name":"cities","response":{"error":"bad"}}}]}]`,
	},
	"gemini-interactions": {
		`{"status":"requires_action","steps":[{"type":"thought","signature":"s"},{"type":"function_call","id":"a","name":"weather","arguments":{"n":1}},
			{"type":"function_call","id":"b","name":"cities","arguments":[]}]}`,
		`[{"type":"thought","signature":"s"},{"type":"function_call","id":"a","name":"weather","arguments":{"n":1}},{"type":"function_call","id":"b","name":"cities","arguments":{}},
		{"type":"function_result","call_id":"a","name":"weather","result":"sun"},{"type":"function_result","call_id":"b","name":"cities","result":"bad","is_error":true}]`,
	},
	"bedrock-converse": {
		sse(`{"contentBlockDelta":{"contentBlockIndex":0,"delta":{"reasoningContent":{"text":"hm"}}}}`,
			`{"contentBlockDelta":{"contentBlockIndex":0,"delta":{"reasoningContent":{"signature":"s"}}}}`,
			`{"contentBlockDelta":{"contentBlockIndex":1,"delta":{"text":"\n"}}}`,
			`{"contentBlockStart":{"contentBlockIndex":2,"start":{"toolUse":{"toolUseId":"a","name":"weather"}}}}`,
			`{"contentBlockStart":{"contentBlockIndex":3,"start":{"toolUse":{"toolUseId":"b","name":"cities"}}}}`,
			`{"contentBlockDelta":{"contentBlockIndex":3,"delta":{"toolUse":{"input":"{"}}}}`, `{"messageStop":{"stopReason":"tool_use"}}`),
		`[{"role":"assistant","content":[{"reasoningContent":{"reasoningText":{"text":"hm","signature":"s"}}},
			{"toolUse":{"toolUseId":"a","name":"weather","input":{}}},{"toolUse":{"toolUseId":"b","name":"cities","input":{}}}]},
		{"role":"user","content":[{"toolResult":{"toolUseId":"a","content":[{"text":"sun"}]}},
			{"toolResult":{"toolUseId":"b","content":[{"text":"bad"}],"status":"error"}}]}]`,
	},
	"ollama": {
		`{"message":{"thinking":"h"},"done":false}` + "\n" +
			`{"message":{"thinking":"m","tool_calls":[{"function":{"name":"weather","arguments":{"n":1}}},{"id":"b","function":{"name":"cities","arguments":[]}}]},"done":true}`,
		`[{"role":"assistant","content":"","thinking":"hm","tool_calls":[{"function":{"name":"weather","arguments":{"n":1}}},{"id":"b","function":{"name":"cities","arguments":{}}}]},
		{"role":"tool","tool_name":"weather","content":"sun"},{"role":"tool","tool_call_id":"b","tool_name":"cities","content":"bad"}]`,
	},
}

var sunAndBad = []wire.Outcome{{Text: "sun"}, {Text: "bad", IsError: true}}

func TestContinueEchoesTheTurn(t *testing.T) {
	for _, protocol := range Names() {
		codec := ByName(protocol)
		reply := wire.Read(codec, wire.Tools, 200, turns[protocol].body, false, offersWeather)
		sameJSON(t, protocol, value.NewArray(codec.Continue(reply, sunAndBad)...), turns[protocol].want)
	}
}

func TestContinueMakesUpStableIDs(t *testing.T) {
	call := wire.NewCall("weather", nil)
	repeated := call
	repeated.ID = "a"
	reply := wire.Reply{Text: "Looking.", Calls: []conversation.Call{call, call, repeated, repeated}}
	for _, protocol := range Names() {
		codec := ByName(protocol)
		first := value.NewArray(codec.Continue(reply, nil)...).JSON()
		second := value.NewArray(codec.Continue(reply, nil)...).JSON()
		if problem := checkContinue(codec, reply); problem != "" || first != second || !strings.Contains(first, "Looking.") {
			t.Errorf("%s: %s\n%s\n%s", protocol, problem, first, second)
		}
	}
}

func TestContinueDropsReasoningThatIsOnlyAnID(t *testing.T) {
	reply := responses.Codec{}.Decode(200, `{"output":[{"type":"reasoning","id":"r"},{"type":"function_call","id":"f","call_id":"a","name":"weather"}]}`)
	sameJSON(t, "first item", responses.Codec{}.Continue(reply, sunAndBad)[0], `{"type":"function_call","call_id":"a","name":"weather","arguments":"{}"}`)
}

func TestCallsWithNoNativeFormAreAnsweredByTheUser(t *testing.T) {
	for body, want := range map[string]string{
		chatBody(`{"content":"<function=weather>"}`): `[{"role":"assistant","content":"<function=weather>"},{"role":"user","content":"Error from weather: bad"}]`,
		`{"error":{"code":"tool_use_failed"}}`:       `[{"role":"assistant","content":"(no reply)"},{"role":"user","content":"Error: bad"}]`,
	} {
		reply := wire.Read(chat.Codec{}, wire.Tools, 200, body, false, offersWeather)
		sameJSON(t, body, value.NewArray(chat.Codec{}.Continue(reply, sunAndBad[1:])...), want)
	}
}

func TestContinueText(t *testing.T) {
	reply := wire.Reply{Text: "said", Calls: []conversation.Call{wire.NewCall("weather", nil), wire.NewCall("cities", nil)}}
	sameJSON(t, "items", value.NewArray(wire.ContinueText(gemini.Codec{}, reply, sunAndBad)...),
		`[{"role":"model","parts":[{"text":"said"}]},{"role":"user","parts":[{"text":"Result of weather: sun\nError from cities: bad"}]}]`)
}
