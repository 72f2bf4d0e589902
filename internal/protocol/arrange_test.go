package protocol

import (
	"strings"
	"testing"

	"github.com/callpact/callpact/internal/base/value"
	"github.com/callpact/callpact/internal/conversation"
	"github.com/callpact/callpact/internal/protocol/interactions"
	"github.com/callpact/callpact/internal/protocol/wire"
)

func TestArrangingForgetsIDsAndTheOrderOfResultsButNotWhoseTheyAre(t *testing.T) {
	for protocol, shape := range map[string]struct{ calls, result, around string }{
		"openai-chat":         {`{"role":"assistant","tool_calls":[{"id":"@a"},{"id":"@b"}]}`, `{"role":"tool","tool_call_id":"@ID","content":"TEXT"}`, "%"},
		"ollama":              {`{"role":"assistant","tool_calls":[{"function":{"name":"a"}},{"function":{"name":"b"}}]}`, `{"role":"tool","tool_name":"ID","content":"TEXT"}`, "%"},
		"openai-responses":    {`{"type":"function_call","id":"@1","call_id":"@a"},{"type":"function_call","call_id":"@b"}`, `{"type":"function_call_output","call_id":"@ID","output":"TEXT"}`, "%"},
		"gemini-interactions": {`{"type":"function_call","id":"@a"},{"type":"function_call","id":"@b"}`, `{"type":"function_result","call_id":"@ID","result":"TEXT"}`, "%"},
		"anthropic": {
			`{"role":"assistant","content":[{"type":"tool_use","id":"@a"},{"type":"tool_use","id":"@b"}]}`,
			`{"type":"tool_result","tool_use_id":"@ID","content":"TEXT","cache_control":{"ttl":"@"}}`, `{"role":"user","content":[%]}`,
		},
		"gemini": {
			`{"role":"model","parts":[{"functionCall":{"id":"@a"}},{"functionCall":{"id":"@b"}}]}`,
			`{"functionResponse":{"id":"@ID","response":"TEXT"}}`, `{"role":"user","parts":[%]}`,
		},
	} {
		arranger := NewArranger()
		arranged := func(salt string, results ...string) string {
			for i, result := range results {
				results[i] = strings.NewReplacer("ID", result[:1], "TEXT", result[1:]).Replace(shape.result)
			}
			text := "[" + shape.calls + "," + strings.Replace(shape.around, "%", strings.Join(results, ","), 1) + "]"
			items, _ := arranger.Arrange(ByName(protocol), value.MustParse(strings.ReplaceAll(text, "@", salt)).Kids)
			return value.NewArray(items...).Canonical()
		}
		first := arranged("x", "a1", "b2")
		if again := arranged("y", "b2", "a1"); again != first {
			t.Errorf("%s: the same conversation gives\n%s\n%s", protocol, first, again)
		}
		if arranged("x", "b1", "a2") == first {
			t.Errorf("%s: swapped results go unseen", protocol)
		}
	}
}

func TestABareRequestKeepsAllThatAModelReads(t *testing.T) {
	got := Bare(value.MustParse(`{"user":"u","metadata":{},"system":[{"text":"Hi","cache_control":{}}],"stop":["b","a"],
		"tools":[{"name":"z"},{"name":"a","input_schema":{"required":["y","user"],"properties":{"user":{},"cache_control":{}}}}]}`))
	want := `{"system":[{"text":"Hi"}],"stop":["b","a"],"tools":[{"name":"a","input_schema":{"required":["user","y"],"properties":{"user":{},"cache_control":{}}}},{"name":"z"}]}`
	if got.JSON() != want {
		t.Errorf("got %s", got.JSON())
	}
}

const interactionStream = `data: {"event_type":"interaction.created","interaction":{"id":"i","status":"in_progress"}}

data: {"event_type":"step.start","index":0,"step":{"type":"model_output"}}

data: {"event_type":"step.delta","index":0,"delta":{"type":"text","text":"Looking."}}

data: {"event_type":"step.start","index":1,"step":{"type":"function_call","id":"c","name":"find","arguments":{}}}

data: {"event_type":"step.delta","index":1,"delta":{"type":"arguments_delta","arguments":"{\"id\":\"T-"}}

data: {"event_type":"step.delta","index":1,"delta":{"type":"arguments_delta","arguments":"1\"}"}}

data: {"event_type":"interaction.completed","interaction":{"id":"i","status":"requires_action","usage":{"total_input_tokens":7,"total_output_tokens":2,"total_thought_tokens":1}}}

`

func TestAnInteractionIsReadAndContinued(t *testing.T) {
	codec := ByPath("/v1beta/interactions")
	reply := codec.Decode(200, interactionStream)
	if reply.Text != "Looking." || len(reply.Calls) != 1 || reply.Calls[0].Arguments.JSON() != `{"id":"T-1"}` || reply.InputTokens != 7 || reply.OutputTokens != 3 {
		t.Fatalf("got %+v", reply)
	}
	events := codec.Messages(value.NewArray(codec.Continue(reply, []wire.Outcome{{Text: "none", IsError: true}})...).Kids)
	if len(events) != 2 || events[0].Text != "Looking." || events[0].Calls[0].ID != "c" || events[1].CallID != "c" || !events[1].IsError {
		t.Errorf("it goes on as %+v", events)
	}
	if cut := codec.Decode(200, interactionStream[:strings.LastIndex(interactionStream, "data:")]); !cut.Broken {
		t.Errorf("a stream without its end gives %+v", cut)
	}
	if capped := codec.Decode(200, `{"status":"incomplete","steps":[]}`); capped.Ending != conversation.Capped {
		t.Errorf("an incomplete one ends as %q", capped.Ending)
	}
}

func TestArgumentsAreRewrittenAcrossPieces(t *testing.T) {
	if same := RewriteArguments(interactionStream, func(v *value.Value) *value.Value { return v }); same != interactionStream {
		t.Errorf("no change gives %s", same)
	}
	body := RewriteArguments(interactionStream, func(v *value.Value) *value.Value {
		if v.Get("id") == nil {
			return v
		}
		return v.With("id", value.NewString("T-2"))
	})
	if reply := (interactions.Codec{}).Decode(200, body); reply.Text != "Looking." || reply.Calls[0].Arguments.JSON() != `{"id":"T-2"}` {
		t.Errorf("got %s", body)
	}
}
