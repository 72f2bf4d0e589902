package logs

import (
	"cmp"
	"slices"
	"strings"

	"github.com/callpact/callpact/internal/base/source"
	"github.com/callpact/callpact/internal/base/value"
	"github.com/callpact/callpact/internal/conversation"
)

// langChainParts returns a message's role and fields, whether it was dumped, serialised or stored.
// The role is "" for anything else.
func langChainParts(message *value.Value) (role string, fields *value.Value) {
	fields = message
	if inner := member(message, "kwargs", "data"); inner.Is(value.Object) {
		fields = inner
	}
	kind := cmp.Or(fields.Get("type").Str(), message.Get("type").Str())
	class := message.Get("id")
	if name := class.At(len(class.Items()) - 1).Str(); name != "" {
		kind = name
	}
	kind = strings.TrimSuffix(strings.TrimSuffix(strings.ToLower(kind), "chunk"), "message")
	switch {
	case fields.Get("content") == nil && fields.Get("tool_calls") == nil:
		return "", nil
	case slices.Contains([]string{"human", "ai", "system", "tool", "function"}, kind):
		return kind, fields
	case kind == "chat", fields.Get("additional_kwargs") != nil, fields.Get("tool_calls").At(0).Get("args") != nil:
		return cmp.Or(fields.Get("role").Str(), "ai"), fields
	}
	return "", nil
}

func isLangChain(message *value.Value) bool {
	role, _ := langChainParts(message)
	return role != ""
}

func readLangChain(message *value.Value) []conversation.Event {
	var d draft
	role, fields := langChainParts(message)
	extra := fields.Get("additional_kwargs")
	id := cmp.Or(member(fields, "tool_call_id"), member(extra, "tool_call_id"))
	if role == "tool" || role == "function" ||
		id != nil {
		d.answer(id, fields.Get("name"), fields.Get("content"), fields.Get("status").Str() == "error")
		return d.results
	}
	d.say(prose(fields.Get("content")))
	// One call may stand in all of these, so the first that has any is read.
	calls := slices.Concat(fields.Get("tool_calls").Items(), fields.Get("invalid_tool_calls").Items())
	if len(calls) == 0 {
		calls = source.OneOrMore(member(extra, "tool_calls", "function_call"))
	}
	if len(calls) == 0 {
		calls = slices.DeleteFunc(slices.Clone(fields.Get("content").Items()), func(part value.Value) bool {
			return !ofType("tool_use", "tool_call")(&part)
		})
	}
	d.callEach(calls)
	events := d.events(role)
	events[0].Relayed = extra.Get("lc_source").Str() == "summarization"
	about, usage := fields.Get("response_metadata"), fields.Get("usage_metadata")
	if events[0].Kind == conversation.Assistant &&
		len(about.Members()) > 0 {
		events[0].Reply = &conversation.Reply{
			Model:        member(about, "model_name", "model").Str(),
			InputTokens:  count(usage.Get("input_tokens")),
			OutputTokens: count(usage.Get("output_tokens")),
		}
		end(&events[0], stopReasonIn(about))
	}
	return events
}
