package protocol

import (
	"strings"
	"testing"

	"github.com/callpact/callpact/internal/protocol/anthropic"
	"github.com/callpact/callpact/internal/protocol/chat"
	"github.com/callpact/callpact/internal/protocol/gemini"
	"github.com/callpact/callpact/internal/protocol/ollama"
	"github.com/callpact/callpact/internal/protocol/responses"
	"github.com/callpact/callpact/internal/protocol/wire"
)

func TestHowAReplyEndedDecidesWhatItHolds(t *testing.T) {
	chatBodies := func(message, reason string) []string {
		return []string{
			`{"choices": [{"message": ` + message + `, "finish_reason": "` + reason + `"}]}`,
			sse(`{"choices": [{"delta": `+message+`}]}`, `{"choices": [{"delta": {}, "finish_reason": "`+reason+`"}]}`, "[DONE]"),
		}
	}
	chatCall := func(arguments string) string {
		return `{"tool_calls": [{"index": 0, "id": "a", "function": {"name": "cities", "arguments": "{}"}}, {"index": 1, "id": "b", "function": {"name": "weather", "arguments": "` + arguments + `"}}]}`
	}
	responsesBodies := func(item, reason string) []string {
		response := `{"status": "incomplete", "incomplete_details": {"reason": "` + reason + `"}, "output": [` + item + `]}`
		return []string{response, sse(`{"type": "response.incomplete", "response": ` + response + `}`)}
	}
	anthropicBodies := func(block, reason string) []string {
		return []string{
			`{"type": "message", "content": [` + block + `], "stop_reason": "` + reason + `"}`,
			sse(`{"type": "message_start", "message": {}}`, `{"type": "content_block_start", "index": 0, "content_block": `+block+`}`,
				`{"type": "message_delta", "delta": {"stop_reason": "`+reason+`"}}`, `{"type": "message_stop"}`),
		}
	}
	geminiBodies := func(part, reason string) []string {
		content := `"content": {"parts": [` + part + `]}`
		end := `"finishReason": "` + reason + `"`
		return []string{`{"candidates": [{` + content + `, ` + end + `}]}`, sse(`{"candidates": [{`+content+`}]}`, `{"candidates": [{`+end+`}]}`)}
	}
	ollamaBodies := func(message, reason, count string) []string {
		end := `"done": true, "done_reason": "` + reason + `", "eval_count": ` + count + `}`
		return []string{`{"message": ` + message + `, ` + end, `{"message": ` + message + `, "done": false}` + "\n{" + end + "\n"}
	}
	const toolUse, functionCall = `{"type": "tool_use", "id": "a", "name": "weather", "input": {"n": 1}}`, `{"functionCall": {"name": "weather", "args": {}}}`
	for _, row := range []struct {
		codec  wire.Codec
		style  wire.Style
		bodies []string
		want   string
	}{
		{chat.Codec{}, wire.Tools, chatBodies(`{"content": ""}`, "length"), "max_tokens error"},
		{chat.Codec{}, wire.Text, chatBodies(`{"content": "<think>First I"}`, "length"), "max_tokens error"},
		{chat.Codec{}, wire.Tools, chatBodies(`{"content": "It is"}`, "length"), "max_tokens "},
		{chat.Codec{}, wire.Tools, chatBodies(`{"content": ""}`, "stop"), "complete "},
		{chat.Codec{}, wire.Tools, chatBodies(`{"content": null}`, "content_filter"), "filtered error"},
		{chat.Codec{}, wire.Tools, chatBodies(chatCall("{}"), "length"), "max_tokens cities{} weather{}"},
		{chat.Codec{}, wire.Tools, chatBodies(chatCall(""), "length"), "max_tokens cities{} weather!cut"},
		{chat.Codec{}, wire.Tools, chatBodies(chatCall(""), "tool_calls"), "complete cities{} weather{}"},
		{chat.Codec{}, wire.Tools, chatBodies(chatCall("{}"), "content_filter"), "filtered cities!discarded weather!discarded"},
		{chat.Codec{}, wire.Tools, []string{`{"system_fingerprint": "fp_ollama", "choices": [{"message": {"content": ""}, "finish_reason": "stop"}], "usage": {"completion_tokens": 30}}`}, "dropped !dropped"},
		{responses.Codec{}, wire.Tools, responsesBodies(`{"type": "reasoning"}`, "max_output_tokens"), "max_tokens error"},
		{responses.Codec{}, wire.Tools, responsesBodies(``, "content_filter"), "filtered error"},
		{responses.Codec{}, wire.Tools, responsesBodies(`{"type": "function_call", "name": "weather", "arguments": "{}"}`, "max_output_tokens"), "max_tokens weather{}"},
		{responses.Codec{}, wire.Tools, responsesBodies(`{"type": "custom_tool_call", "name": "weather", "input": "Os"}`, "max_output_tokens"), "max_tokens weather!cut"},
		{anthropic.Codec{}, wire.Tools, anthropicBodies(`{"type": "thinking", "thinking": "So"}`, "max_tokens"), "max_tokens error"},
		{anthropic.Codec{}, wire.Tools, anthropicBodies(toolUse, "max_tokens"), "max_tokens weather!cut"},
		{anthropic.Codec{}, wire.Tools, anthropicBodies(toolUse, "schema_enforcement_failed"), "discarded weather!discarded"},
		{anthropic.Codec{}, wire.Tools, anthropicBodies(toolUse, "tool_use"), `complete weather{"n":1}`},
		{gemini.Codec{}, wire.Tools, geminiBodies(`{"text": "So", "thought": true}`, "MAX_TOKENS"), "max_tokens error"},
		{gemini.Codec{}, wire.Tools, geminiBodies(``, "OTHER"), "interrupted error"},
		{gemini.Codec{}, wire.Tools, geminiBodies(functionCall, "MAX_TOKENS"), "max_tokens weather{}"},
		{gemini.Codec{}, wire.Tools, geminiBodies(functionCall, "SAFETY"), "filtered weather!discarded"},
		{gemini.Codec{}, wire.Tools, geminiBodies(`{"text": "So"}`, "MALFORMED_RESPONSE"), "discarded !discarded"},
		{ollama.Codec{}, wire.Tools, ollamaBodies(`{"content": ""}`, "stop", "5"), "dropped !dropped"},
		{ollama.Codec{}, wire.Tools, ollamaBodies(`{"content": ""}`, "stop", "4"), "complete "},
		{ollama.Codec{}, wire.Tools, ollamaBodies(`{"content": "", "thinking": "So"}`, "stop", "40"), "complete "},
		{ollama.Codec{}, wire.Tools, ollamaBodies(`{"content": "", "thinking": "So"}`, "length", "40"), "max_tokens error"},
	} {
		for _, body := range row.bodies {
			reply := wire.Read(row.codec, row.style, 200, body, false, offersWeather)
			got := summary(reply)
			if strings.HasPrefix(got, "error: ") && strings.HasSuffix(got, reply.Ending.Remedy()) {
				got = "error"
			}
			got = string(reply.Ending) + " " + got
			if got != row.want {
				t.Errorf("got %q, want %q from %s", got, row.want, body)
			}
		}
	}
}

func TestALocalServersWordsForABrokenCallAreAFinding(t *testing.T) {
	for _, message := range []string{"XML syntax error on line 2: unexpected EOF", "Failed to parse input at pos 7: <tool", "The output does not match the expected peg-native format"} {
		if got := summary(chat.Codec{}.Decode(500, `{"error": {"message": "`+message+`"}}`)); got != "!reported" {
			t.Errorf("%s gives %s", message, got)
		}
	}
}
