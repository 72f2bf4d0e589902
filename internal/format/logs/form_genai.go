package logs

import (
	"cmp"

	"github.com/callpact/callpact/internal/base/value"
	"github.com/callpact/callpact/internal/conversation"
)

// isGenAI claims a message of OpenTelemetry's conventions, and any other whose parts state their types.
func isGenAI(message *value.Value) bool {
	return hasPart(message.Get("parts"), func(part *value.Value) bool { return part.Get("type").Is(value.String) }) ||
		hasPart(message.Get("content"), ofType("tool_call", "tool_call_response")) && message.Get("tool_calls") == nil
}

func readGenAI(message *value.Value) []conversation.Event {
	var d draft
	role := message.Get("role").Str()
	for _, part := range member(message, "parts", "content").Items() {
		id := member(&part, "id", "tool_call_id")
		switch kind := part.Get("type").Str(); {
		case part.Get("builtin").True(): // the provider ran it
		case kind == "tool_call":
			d.call(id, part.Get("name"), member(&part, "arguments", "args"))
		case kind == "tool_call_response", kind == "text" && role == "tool":
			d.answer(
				cmp.Or(id, message.Get("tool_call_id")),
				part.Get("name"),
				member(&part, "response", "result", "content"),
				part.Get("is_error").True(),
			)
		case kind == "text", kind == "refusal":
			d.say(written(member(&part, "content", "text")))
		}
	}
	return d.events(role)
}
