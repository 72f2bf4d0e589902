package chat

import (
	"github.com/callpact/callpact/internal/base/value"
	"github.com/callpact/callpact/internal/protocol/openai"
	"github.com/callpact/callpact/internal/protocol/wire"
)

func (Codec) Render(a wire.Answer) wire.Rendering {
	wrap := func(kind string, choices ...*value.Value) *value.Value {
		return value.NewObject(
			"id", a.ID("chat"),
			"object", kind,
			"created", 1,
			"model", a.Model,
			"choices", value.NewArray(choices...),
		)
	}
	var calls []*value.Value
	for _, call := range a.Calls {
		function := value.NewObject("name", call.Tool, "arguments", call.Raw)
		calls = append(calls, value.NewObject("id", call.ID, "type", "function", "function", function))
	}
	message := wire.RoleMessage("assistant", a.Text)
	reason := "stop"
	if calls != nil {
		message = message.With("tool_calls", value.NewArray(calls...))
		reason = "tool_calls"
	}
	usage := value.NewObject(
		"prompt_tokens", a.InputTokens,
		"completion_tokens", a.OutputTokens,
		"total_tokens", a.InputTokens+a.OutputTokens,
	)
	const chunk = "chat.completion.chunk"
	var events []*value.Value
	for _, delta := range deltasOf(a) {
		events = append(
			events,
			wrap(chunk, value.NewObject("index", 0, "delta", delta, "finish_reason", value.NewNull())),
		)
	}
	events = append(events,
		wrap(chunk, value.NewObject("index", 0, "delta", value.NewObject(), "finish_reason", reason)),
		wrap(chunk).With("usage", usage),
		value.Verbatim("[DONE]"),
	)
	choice := value.NewObject("index", 0, "message", message, "finish_reason", reason)
	return wire.EventStream(wrap("chat.completion", choice).With("usage", usage), events)
}

func deltasOf(a wire.Answer) []*value.Value {
	// The role comes once: OpenAI's Python client joins the pieces of every text field, this one too.
	texts := a.Pieces(a.Text)
	deltas := []*value.Value{wire.RoleMessage("assistant", texts[0])}
	for _, text := range texts[1:] {
		deltas = append(deltas, value.NewObject("content", text))
	}
	add := func(entry *value.Value) {
		deltas = append(deltas, value.NewObject("tool_calls", value.NewArray(entry)))
	}
	for i, call := range a.Calls {
		function := value.NewObject("name", call.Tool, "arguments", "")
		add(value.NewObject("index", i, "id", call.ID, "type", "function", "function", function))
		for _, piece := range a.Pieces(call.Raw) {
			add(value.NewObject("index", i, "function", value.NewObject("arguments", piece)))
		}
	}
	return deltas
}

func (Codec) Failure(status int, message string) wire.Rendering {
	body := value.NewObject("error", openai.Error(status, message))
	return wire.EventStream(body, []*value.Value{body})
}
