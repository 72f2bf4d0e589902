package mock

import (
	"fmt"
	"strings"

	"github.com/callpact/callpact/internal/base/value"
)

var quote = value.Quote

// render returns a response in the pieces that a server would flush.
func render(protocol string, stream bool, a answer) (contentType string, pieces []string) {
	plain, events := map[string]func(answer) (string, []string){
		"openai-chat": chat, "openai-responses": responses, "anthropic": anthropic, "gemini": gemini, "ollama": ollama,
	}[protocol](a)
	if !stream {
		return "application/json", []string{plain}
	}
	if protocol == "ollama" {
		return "application/x-ndjson", events
	}
	for _, event := range events {
		name := ""
		if typed, _ := value.ParseLenient(event); typed.Get("type") != nil {
			name = "event: " + typed.Get("type").Str() + "\n"
		}
		pieces = append(pieces, name+"data: "+event+"\n\n")
	}
	return "text/event-stream", pieces
}

func halves(text string) []string {
	runes := []rune(text)
	return []string{string(runes[:len(runes)/2]), string(runes[len(runes)/2:])}
}

func list(items []string) string { return "[" + strings.Join(items, ",") + "]" }

func chat(a answer) (plain string, events []string) {
	const usage = `"usage":{"prompt_tokens":20,"completion_tokens":5,"total_tokens":25}`
	wrap := func(object, rest string) string {
		return fmt.Sprintf(`{"id":"chat_1","object":%q,"created":1,"model":%s,%s}`, object, quote(a.model), rest)
	}
	chunk := func(delta, finish string) {
		events = append(events, wrap("chat.completion.chunk", fmt.Sprintf(`"choices":[{"index":0,"delta":%s,"finish_reason":%s}]`, delta, finish)))
	}
	// The role comes once: OpenAI's Python client joins the pieces of every text field, this one too.
	text := halves(a.text)
	chunk(`{"role":"assistant","content":`+quote(text[0])+`}`, "null")
	chunk(`{"content":`+quote(text[1])+`}`, "null")
	var calls []string
	finish, toolCalls := `"stop"`, ""
	for i, c := range a.calls {
		calls = append(calls, fmt.Sprintf(`{"id":%q,"type":"function","function":{"name":%s,"arguments":%s}}`, c.id, quote(c.tool), quote(c.arguments)))
		chunk(fmt.Sprintf(`{"tool_calls":[{"index":%d,"id":%q,"type":"function","function":{"name":%s,"arguments":""}}]}`, i, c.id, quote(c.tool)), "null")
		for _, half := range halves(c.arguments) {
			chunk(fmt.Sprintf(`{"tool_calls":[{"index":%d,"function":{"arguments":%s}}]}`, i, quote(half)), "null")
		}
		finish, toolCalls = `"tool_calls"`, `,"tool_calls":`+list(calls)
	}
	chunk("{}", finish)
	choices := fmt.Sprintf(`"choices":[{"index":0,"message":{"role":"assistant","content":%s%s},"finish_reason":%s}],`, quote(a.text), toolCalls, finish)
	return wrap("chat.completion", choices+usage), append(events, wrap("chat.completion.chunk", `"choices":[],`+usage), "[DONE]")
}

func responses(a answer) (plain string, events []string) {
	var output []string
	whole := func(status string) string {
		return fmt.Sprintf(`{"id":"resp_1","object":"response","created_at":1,"model":%s,"status":%q,"output":%s,"usage":{"input_tokens":20,"output_tokens":5,"total_tokens":25}}`,
			quote(a.model), status, list(output))
	}
	event := func(kind, rest string) {
		events = append(events, fmt.Sprintf(`{"type":"response.%s","sequence_number":%d,%s}`, kind, len(events), rest))
	}
	add := func(started, done, deltaKind, text string) {
		event("output_item.added", fmt.Sprintf(`"output_index":%d,"item":%s`, len(output), started))
		for _, half := range halves(text) {
			event(deltaKind, fmt.Sprintf(`"output_index":%d,"content_index":0,"delta":%s`, len(output), quote(half)))
		}
		event("output_item.done", fmt.Sprintf(`"output_index":%d,"item":%s`, len(output), done))
		output = append(output, done)
	}
	event("created", `"response":`+whole("in_progress"))
	if message := `{"type":"message","id":"msg_1","role":"assistant","status":"completed","content":[{"type":"output_text","annotations":[],"text":%s}]}`; a.text != "" {
		add(fmt.Sprintf(message, `""`), fmt.Sprintf(message, quote(a.text)), "output_text.delta", a.text)
	}
	for _, c := range a.calls {
		start := fmt.Sprintf(`{"type":"function_call","id":"fc_%s","call_id":%q,"name":%s,"arguments":`, c.id, c.id, quote(c.tool))
		add(start+`""}`, start+quote(c.arguments)+"}", "function_call_arguments.delta", c.arguments)
	}
	event("completed", `"response":`+whole("completed"))
	return whole("completed"), events
}

func anthropic(a answer) (plain string, events []string) {
	var blocks []string
	whole := func(stop string) string {
		return fmt.Sprintf(`{"id":"msg_1","type":"message","role":"assistant","model":%s,"content":%s,"stop_reason":%s,"usage":{"input_tokens":20,"output_tokens":5}}`,
			quote(a.model), list(blocks), stop)
	}
	add := func(started, done, deltaStart, text string) {
		events = append(events, fmt.Sprintf(`{"type":"content_block_start","index":%d,"content_block":%s}`, len(blocks), started))
		for _, half := range halves(text) {
			events = append(events, fmt.Sprintf(`{"type":"content_block_delta","index":%d,"delta":%s%s}}`, len(blocks), deltaStart, quote(half)))
		}
		events, blocks = append(events, fmt.Sprintf(`{"type":"content_block_stop","index":%d}`, len(blocks))), append(blocks, done)
	}
	events = []string{`{"type":"message_start","message":` + whole("null") + `}`}
	stop := `"end_turn"`
	if a.text != "" {
		add(`{"type":"text","text":""}`, `{"type":"text","text":`+quote(a.text)+`}`, `{"type":"text_delta","text":`, a.text)
	}
	for _, c := range a.calls {
		start := fmt.Sprintf(`{"type":"tool_use","id":%q,"name":%s,"input":`, c.id, quote(c.tool))
		add(start+"{}}", start+c.arguments+"}", `{"type":"input_json_delta","partial_json":`, c.arguments)
		stop = `"tool_use"`
	}
	return whole(stop), append(events, `{"type":"message_delta","delta":{"stop_reason":`+stop+`},"usage":{"output_tokens":5}}`, `{"type":"message_stop"}`)
}

func gemini(a answer) (plain string, events []string) {
	var parts []string
	if a.text != "" {
		parts = append(parts, `{"text":`+quote(a.text)+`}`)
	}
	for _, c := range a.calls {
		parts = append(parts, fmt.Sprintf(`{"functionCall":{"name":%s,"args":%s},"thoughtSignature":"c2lnbmVk"}`, quote(c.tool), c.arguments))
	}
	wrap := func(parts []string, last bool) string {
		end := "}]}"
		if last {
			end = `,"finishReason":"STOP"}],"usageMetadata":{"promptTokenCount":20,"candidatesTokenCount":5}}`
		}
		return `{"candidates":[{"content":{"role":"model","parts":` + list(parts) + `}` + end
	}
	for i := range parts {
		events = append(events, wrap(parts[i:i+1], i == len(parts)-1))
	}
	return wrap(parts, true), events
}

func ollama(a answer) (plain string, lines []string) {
	var calls []string
	for _, c := range a.calls {
		calls = append(calls, fmt.Sprintf(`{"function":{"name":%s,"arguments":%s}}`, quote(c.tool), c.arguments))
	}
	line := func(text string, calls []string, rest string) string {
		if text = quote(text); len(calls) > 0 {
			text += `,"tool_calls":` + list(calls)
		}
		return fmt.Sprintf(`{"model":%s,"created_at":"2026-01-01T00:00:00Z","message":{"role":"assistant","content":%s},%s}`, quote(a.model), text, rest)
	}
	const done = `"done":true,"done_reason":"stop","prompt_eval_count":20,"eval_count":5`
	return line(a.text, calls, done), []string{line(a.text, calls, `"done":false`) + "\n", line("", nil, done) + "\n"}
}
