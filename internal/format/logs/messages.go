package logs

import (
	"github.com/callpact/callpact/internal/base/value"
	"github.com/callpact/callpact/internal/conversation"
	"github.com/callpact/callpact/internal/protocol/wire"
)

// readMessages reads {id, model, tools, messages} in the form of Chat Completions.
func readMessages(record *value.Value) *conversation.Conversation {
	if !record.Get("messages").Is(value.Array) {
		return nil
	}
	codec, talk := wire.ByName("openai-chat"), &conversation.Conversation{ID: record.Get("id")}
	reply := &conversation.Reply{Model: record.Get("model").Str(), Offered: codec.Offered(record)}
	for _, e := range wire.Messages(codec, record) {
		if e.Kind == conversation.Assistant {
			e.Reply = reply
		}
		talk.Add(e)
	}
	return talk
}
