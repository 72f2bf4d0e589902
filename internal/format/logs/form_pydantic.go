package logs

import (
	"cmp"

	"github.com/callpact/callpact/internal/base/value"
	"github.com/callpact/callpact/internal/conversation"
)

// isPydantic claims pydantic-ai's requests and responses.
func isPydantic(message *value.Value) bool { return message.Get("parts").At(0).Get("part_kind") != nil }

func readPydantic(message *value.Value) (events []conversation.Event) {
	var d draft
	for _, part := range message.Get("parts").Items() {
		id := part.Get("tool_call_id")
		tool := part.Get("tool_name")
		content := part.Get("content")
		switch kind := part.Get("part_kind").Str(); {
		case kind == "system-prompt":
			events = append(events, conversation.Event{Kind: conversation.System, Text: prose(content)})
		case kind == "user-prompt", kind == "text":
			d.say(prose(content))
		case kind == "tool-call":
			d.call(id, tool, part.Get("args"))
		case kind == "tool-return", kind == "retry-prompt" && tool.Given():
			d.answer(
				id,
				tool,
				content,
				kind == "retry-prompt" || cmp.Or(part.Get("outcome").Str(), "success") != "success",
			)
		}
	}
	if message.Get("kind").Str() == "response" {
		events = d.events("assistant")
		events[0].Reply = &conversation.Reply{Model: message.Get("model_name").Str()}
		end(&events[0], stopReasonIn(message))
		return events
	}
	// Every request repeats the instructions, so they are taken where the user speaks.
	if instructions := message.Get("instructions").Str(); instructions != "" && d.texts != nil {
		events = append(events, conversation.Event{Kind: conversation.System, Text: instructions})
	}
	if d.texts == nil {
		return append(events, d.results...)
	}
	return append(events, d.events("user")...)
}
