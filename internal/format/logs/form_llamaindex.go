package logs

import (
	"strings"

	"github.com/callpact/callpact/internal/base/value"
	"github.com/callpact/callpact/internal/conversation"
)

// isLlamaIndex claims LlamaIndex's messages, whose parts are blocks.
func isLlamaIndex(message *value.Value) bool {
	return message.Get("role").Is(value.String) && message.Get("blocks").Is(value.Array)
}

func readLlamaIndex(message *value.Value) []conversation.Event {
	var d draft
	for _, block := range message.Get("blocks").Items() {
		switch block.Get("block_type").Str() {
		case "text":
			d.say(block.Get("text").Str())
		case "tool_call":
			d.call(block.Get("tool_call_id"), block.Get("tool_name"), block.Get("tool_kwargs"))
		}
	}
	role, extra := message.Get("role").Str(), message.Get("additional_kwargs")
	if standardRole(role) == "tool" {
		d.answer(extra.Get("tool_call_id"), extra.Get("name"), value.NewString(strings.Join(d.texts, "\n")), false)
		return d.results
	}
	if d.calls == nil {
		d.callEach(extra.Get("tool_calls").Items())
	}
	return d.events(role)
}
