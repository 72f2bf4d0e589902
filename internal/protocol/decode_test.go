package protocol

import (
	"strings"
	"testing"

	"github.com/callpact/callpact/internal/base/limits"
	"github.com/callpact/callpact/internal/base/value"
	"github.com/callpact/callpact/internal/conversation"
	"github.com/callpact/callpact/internal/protocol/chat"
	"github.com/callpact/callpact/internal/protocol/wire"
)

func chatBody(message string) string { return `{"choices":[{"message":` + message + `}]}` }

func chatArguments(arguments string) string {
	return chatBody(`{"tool_calls":[{"id":"a","function":{"name":"weather","arguments":` + arguments + `}}]}`)
}

func chunk(delta string) string { return `{"choices":[{"index":0,"delta":` + delta + `}]}` }

// piece is a chat chunk with one fragment of a call. Its head holds the id and the index.
func piece(head, name, arguments string) string {
	function := value.NewObject("name", value.UnlessZero(name), "arguments", arguments)
	return chunk(`{"tool_calls":[` + value.MustParse("{"+head+"}").With("function", function).JSON() + `]}`)
}

func candidate(parts, more string) string {
	return `{"candidates":[{"content":{"parts":[` + parts + `]}` + more + `}]}`
}

const (
	finish = `{"choices":[{"index":0,"delta":{},"finish_reason":"tool_calls"}]}`
	stop   = `,"finishReason":"STOP"`
	oslo   = `{"city":"Oslo"}`
	lima   = `{"city":"Lima"}`

	geminiCall    = `{"functionCall":{"name":"weather","args":` + oslo + `}}`
	functionAdded = `{"type":"response.output_item.added","output_index":0,"item":{"type":"function_call","call_id":"a","name":"weather","arguments":""}}`
	toolUseStart  = `{"type":"content_block_start","index":0,"content_block":{"type":"tool_use","id":"a","name":"weather","input":` + oslo + `}}`
)

var wholePiece = piece(`"index":0,"id":"a"`, "weather", oslo)

type oddity struct {
	kind       string
	status     int
	body, want string
}

var oddities = map[string][]oddity{
	"openai-chat": {
		{"legacy function_call", 200, chatBody(`{"function_call":{"name":"weather","arguments":"{}"}}`), "weather{}"},
		{"legacy function_call, streamed", 200, sse(chunk(`{"function_call":{"name":"weather","arguments":"{"}}`), chunk(`{"function_call":{"arguments":"}"}}`), "[DONE]"), "weather{}"},
		{"an empty call stands for none", 200, chatBody(`{"content":"hi","function_call":{"name":"","arguments":""}}`), ""},
		{"arguments with no name", 200, chatBody(`{"tool_calls":[{"function":{"arguments":"{}"}}]}`), "!missing"},
		{"a custom tool", 200, chatBody(`{"tool_calls":[{"type":"custom","custom":{"name":"weather","input":"Oslo"}}]}`), `weather{"input":"Oslo"}`},
		{"byte order mark", 200, "\uFEFF" + chatArguments(oslo), "weather" + oslo},
		{"comments before a plain body", 200, ": busy\n\n" + chatArguments(oslo), "weather" + oslo},
		{"a plain body as an event", 200, sse(chatArguments(oslo), "[DONE]"), "weather" + oslo},
		{"CRLF", 200, strings.ReplaceAll(sse(wholePiece, finish), "\n", "\r\n"), "weather" + oslo},
		{"no blank lines and no space", 200, "data:" + wholePiece + "\ndata:[DONE]", "weather" + oslo},
		{"data on several lines", 200, sse(strings.Replace(wholePiece, "[", "[\ndata: ", 1), finish), "weather" + oslo},
		{"chunks as bare lines", 200, wholePiece + "\n" + finish + "\n", "weather" + oslo},
		{"cut off after the finish reason", 200, sse(wholePiece, finish) + `data: {"usa`, "weather" + oslo},
		{"a chunk lost in the middle", 200, sse(wholePiece, `{"choices":[{"del`, finish), "broken"},
		{"other choices are other samples", 200, sse(wholePiece, strings.Replace(piece(`"index":0`, "weather", lima), "0", "1", 1), finish), "weather" + oslo},
		{"the calls in a second choice", 200, `{"choices":[{"message":{"content":"ok"},"finish_reason":"tool_calls"},{"message":{"function_call":{"name":"cities"}}}]}`, "cities{}"},
		{"a name in two pieces", 200, sse(piece(`"index":0,"id":"a"`, "wea", ""), piece(`"index":0`, "ther", oslo), finish), "weather" + oslo},
		{"a name after its id", 200, sse(piece(`"index":0,"id":"a"`, "", ""), piece(`"index":0`, "weather", oslo), finish), "weather" + oslo},
		{"a call summed up at its end", 200, sse(piece(`"index":0,"id":"a"`, "weather", oslo[:4]), piece(`"index":0`, "", oslo[4:]), wholePiece, finish), "weather" + oslo},
		{"the same call twice", 200, sse(wholePiece, wholePiece, finish), "weather" + oslo + " weather" + oslo},
		{"two calls without arguments at one index", 200, sse(piece(`"index":0,"id":"a"`, "cities", ""), piece(`"index":0,"id":"b"`, "cities", ""), finish), "cities{} cities{}"},
		{"one id for a call without arguments and the next", 200, sse(piece(`"index":0,"id":"a"`, "weather", ""), piece(`"index":1,"id":"a"`, "weather", oslo), finish), "weather{} weather" + oslo},
		{"an index that counts fragments", 200, sse(piece(`"index":0,"id":"a"`, "weather", oslo[:4]), piece(`"index":1,"id":"a"`, "weather", oslo[4:]), finish), "weather" + oslo},
		{"only a name starts a call", 200, sse(wholePiece, piece(`"index":1,"id":"b"`, "", lima), finish), "weather!trailing"},
		{"interleaved calls", 200, sse(piece(`"index":0`, "weather", ""), piece(`"index":1`, "weather", lima[:3]), piece(`"index":0`, "", oslo), piece(`"index":1`, "", lima[3:]), finish), "weather" + oslo + " weather" + lima},
		{"a character cut between its surrogates", 200, strings.NewReplacer("HI", `\ud83c`, "LO", `\udf0d`).Replace(sse(piece(`"index":0`, "weather", `{"a":"HI`), piece(`"index":0`, "", `LO"}`), finish)), `weather{"a":"🌍"}`},
		{"a lone surrogate in the envelope's string", 200, chatArguments(`"{\"a\":\"\ud83c\"}"`), "weather!unicode"},
		{"a true replacement character", 200, chatArguments(`"{\"a\":\"\ufffd\"}"`), "weather{\"a\":\"\uFFFD\"}"},
		{"NaN in an object of arguments", 200, chatArguments(`{"a":NaN}`), "weather!syntax"},
		{"NaN as the arguments", 200, chatArguments(`NaN`), "weather!syntax"},
		{"Infinity elsewhere in the envelope", 200, `{"logprob":-Infinity,` + chatArguments(oslo)[1:], "weather" + oslo},
		{"a list of arguments", 200, chatArguments(`[1]`), "weather!not_object"},
		{"an error in a choice", 200, sse(wholePiece, `{"choices":[{"finish_reason":"error","error":{"message":"gone"}}]}`), "error: gone"},
		{"an error event in words", 200, sse(wholePiece) + "event: error\ndata: gone\n\n", "error: gone"},
		{"an error field", 200, `error: {"code":500,"message":"gone"}` + "\n\n" + sse("[DONE]"), "error: gone"},
		{"an error that is not UTF-8", 200, "error:\x9e", "error: \uFFFD"},
		{"an empty error", 200, `{"error":{"code":null,"message":""},` + chatArguments(oslo)[1:], "weather" + oslo},
		{"Gemini's bad call behind a gateway", 200, `{"choices":[{"message":{},"finish_reason":"error","native_finish_reason":"MALFORMED_FUNCTION_CALL"}]}`, "!reported"},
		{"Groq's bad call names its tool", 400, `{"error":{"code":"tool_use_failed","message":"no","failed_generation":"<function=weather{}"}}`, "weather!reported"},
		{"a content filter", 400, `{"error":{"code":"content_filter","message":"no"}}`, "blocked: no"},
		{"an error page", 502, "<h1>Bad\n gateway</h1>", "error: status 502: <h1>Bad gateway</h1>"},
		{"a page with status 200", 200, "<h1>Sign in</h1>", "broken"},
		{"other JSON", 200, `{"ok":true}`, "broken"},
	},
	"openai-responses": {
		{"a custom tool", 200, `{"output":[{"type":"custom_tool_call","name":"weather","input":"Oslo"}]}`, `weather{"input":"Oslo"}`},
		{"arguments only in their done event", 200, sse(functionAdded, `{"type":"response.function_call_arguments.done","arguments":`+value.Quote(oslo)+`}`,
			`{"type":"response.completed","response":{"output":[{"type":"function_call","name":"weather","arguments":""}]}}`), "weather" + oslo},
		{"no closing event", 200, sse(functionAdded, "[DONE]"), "broken"},
		{"failed", 200, sse(functionAdded, `{"type":"response.failed","response":{"error":{"message":"gone"}}}`), "error: gone"},
		{"an error event", 200, sse(`{"type":"error","code":"x","message":"gone"}`), "error: gone"},
		{"a call in the text's deltas", 200, sse(`{"type":"response.output_text.delta","delta":"<function=weather>"}`, `{"type":"response.completed"}`), "weather!in_text"},
	},
	"anthropic": {
		{"input in the block's start", 200, sse(toolUseStart, `{"type":"message_stop"}`), "weather" + oslo},
		{"one index for two blocks", 200, sse(toolUseStart, toolUseStart, `{"type":"content_block_delta","index":0,"delta":{"partial_json":`+value.Quote(lima)+`}}`, `{"type":"message_stop"}`), "weather" + oslo + " weather" + lima},
		{"no message_stop", 200, sse(toolUseStart), "broken"},
		{"announced and not made", 200, `{"content":[],"stop_reason":"tool_use"}`, "!missing"},
		{"a duplicate key", 200, `{"content":[{"type":"tool_use","name":"weather","input":{"a":1,"a":2}}]}`, "weather!duplicate_key"},
	},
	"gemini": {
		{"a JSON array", 200, "[" + candidate(geminiCall, "") + ",\r\n" + candidate("", stop) + "]", "weather" + oslo},
		{"a JSON array cut off", 200, "[" + candidate(geminiCall, "") + ",", "broken"},
		{"no finish reason", 200, sse(candidate(geminiCall, "")), "broken"},
		{"a bare error in a stream", 200, sse(candidate(geminiCall, "")) + "{\n  \"error\": {\n    \"message\": \"gone\"\n  }\n}\n", "error: gone"},
		{"an error in an array", 429, `[{"error":{"message":"slow down"}}]`, "error: slow down"},
		{"snake case", 200, candidate(`{"function_call":{"name":"cities"}}`, `,"finish_reason":"STOP"`), "cities{}"},
		{"a call among thoughts", 200, candidate(`{"thought":true,"text":"<function=weather>"}`, stop), ""},
		{"partial arguments", 200, sse(candidate(`{"functionCall":{"name":"weather","willContinue":true}}`, ""),
			candidate(`{"functionCall":{"willContinue":true,"partialArgs":[{"jsonPath":"$.a[0].b","numberValue":1.50},{"jsonPath":"$['c.d']","nullValue":null},{"jsonPath":"$.a[1]","boolValue":false}]}}`, ""),
			candidate(`{"functionCall":{}}`, stop)), `weather{"a":[{"b":1.50},false],"c.d":null}`},
		{"partial arguments that never end", 200, candidate(`{"functionCall":{"name":"weather","willContinue":true}}`, stop), "weather!truncated"},
		{"a partial argument far past a list's end", 200, candidate(`{"functionCall":{"name":"weather","partialArgs":[{"jsonPath":"$.a[999999999]"}]}}`, stop), "weather!syntax"},
	},
	"ollama": {
		{"never done", 200, `{"message":{"content":"a"},"done":false}` + "\n", "broken"},
		{"an error line", 200, `{"message":{"content":"a"},"done":false}` + "\n" + `{"error":"gone"}`, "error: gone"},
		{"a bad call in a stream", 200, `{"message":{},"done":false}` + "\n" + `{"error":"error parsing tool call: raw='{'"}`, "!reported"},
		{"another protocol's body", 200, chatArguments(oslo), "broken"},
	},
}

func TestOddities(t *testing.T) {
	for protocol, cases := range oddities {
		for _, c := range cases {
			reply := wire.Read(ByName(protocol), wire.Tools, c.status, c.body, false, offersWeather)
			if got := summary(reply); got != c.want {
				t.Errorf("%s, %s: got %q, want %q", protocol, c.kind, got, c.want)
			}
		}
	}
}

func TestArgumentsPastALimit(t *testing.T) {
	const brackets = 200_000
	for _, arguments := range []string{
		`{"a":"` + strings.Repeat("x", limits.ArgumentBytes) + `"}`,
		`{"a":` + strings.Repeat("[", brackets) + strings.Repeat("]", brackets) + `}`,
		value.Quote(strings.Repeat("[", brackets)),
		`{"a":1e999999999}`,
	} {
		if got := summary(chat.Codec{}.Decode(200, chatArguments(arguments))); got != "weather!limit" {
			t.Errorf("%.20s: got %.80s", arguments, got)
		}
	}
}

func TestTokenCounts(t *testing.T) {
	for protocol, body := range map[string]string{
		"openai-chat":      sse(finish, `{"choices":[],"usage":{"prompt_tokens":7,"completion_tokens":3}}`),
		"openai-responses": `{"output":[],"usage":{"input_tokens":7,"output_tokens":3}}`,
		"anthropic": sse(`{"type":"message_start","message":{"usage":{"input_tokens":2,"cache_read_input_tokens":5,"output_tokens":1}}}`,
			`{"type":"message_delta","usage":{"output_tokens":3}}`, `{"type":"message_stop"}`),
		"gemini": `{"usageMetadata":{"promptTokenCount":7,"candidatesTokenCount":1,"thoughtsTokenCount":2}}`,
		"ollama": `{"message":{},"done":true,"prompt_eval_count":7,"eval_count":3}`,
	} {
		if reply := ByName(protocol).Decode(200, body); reply.InputTokens != 7 || reply.OutputTokens != 3 {
			t.Errorf("%s: got %d in and %d out, want 7 and 3", protocol, reply.InputTokens, reply.OutputTokens)
		}
	}
}

func TestNewCall(t *testing.T) {
	for arguments, want := range map[string]string{
		`{"a":1}`: `t{"a":1}`, `"{\"a\":1}"`: `t{"a":1}`, `null`: "t{}", `""`: "t{}", `"null"`: "t{}",
		`{"a":1,"a":2}`: "t!duplicate_key", `"{"`: "t!truncated", `3`: "t!not_object", `"\"{}\""`: "t!not_object",
	} {
		parsed, _ := value.ParseLenient(arguments)
		if got := summary(wire.Reply{Calls: []conversation.Call{wire.NewCall("t", parsed)}}); got != want {
			t.Errorf("%s: got %s, want %s", arguments, got, want)
		}
	}
}

func BenchmarkReadPlainChat(b *testing.B) {
	const body = `{"id":"chatcmpl-1","object":"chat.completion","created":1,"model":"m","choices":[{"index":0,"message":{"role":"assistant",` +
		`"content":null,"tool_calls":[{"id":"call_1","type":"function","function":{"name":"weather","arguments":"{\"city\":\"Oslo\",\"days\":3}"}}]},` +
		`"finish_reason":"tool_calls"}],"usage":{"prompt_tokens":90,"completion_tokens":20,"total_tokens":110}}`
	b.ReportAllocs()
	for b.Loop() {
		wire.Read(chat.Codec{}, wire.Tools, 200, body, false, offersWeather)
	}
}
