package responses

import (
	"github.com/callpact/callpact/internal/base/value"
	"github.com/callpact/callpact/internal/protocol/openai"
	"github.com/callpact/callpact/internal/protocol/wire"
)

func (Codec) Render(a wire.Answer) wire.Rendering {
	r := renderer{answer: a}
	r.send("created", "response", r.response("in_progress"))
	if a.Text != "" {
		r.addMessage()
	}
	for _, call := range a.Calls {
		item := value.NewObject("type", "function_call", "id", "fc_"+call.ID, "call_id", call.ID, "name", call.Tool)
		item = item.With("status", value.NewString("completed"))
		started := item.With("arguments", value.NewString(""))
		r.addItem(started, item.With("arguments", value.NewString(call.Raw)), func(send sender) {
			for _, piece := range a.Pieces(call.Raw) {
				send("function_call_arguments.delta", "delta", piece)
			}
			send("function_call_arguments.done", "arguments", call.Raw)
		})
	}
	whole := r.response("completed")
	r.send("completed", "response", whole)
	return wire.EventStream(whole, r.events)
}

type renderer struct {
	answer         wire.Answer
	output, events []*value.Value
}

func (r *renderer) send(kind string, members ...any) {
	head := []any{"type", "response." + kind, "sequence_number", len(r.events)}
	r.events = append(r.events, value.NewObject(append(head, members...)...))
}

// sender sends an event about one item.
type sender func(kind string, members ...any)

func (r *renderer) addItem(started, done *value.Value, fill func(sender)) {
	index := len(r.output)
	r.send("output_item.added", "output_index", index, "item", started)
	fill(func(kind string, members ...any) {
		r.send(kind, append([]any{"item_id", done.Get("id").Str(), "output_index", index}, members...)...)
	})
	r.send("output_item.done", "output_index", index, "item", done)
	r.output = append(r.output, done)
}

func (r *renderer) response(status string) *value.Value {
	in, out := r.answer.InputTokens, r.answer.OutputTokens
	return value.NewObject(
		"id", r.answer.ID("resp"),
		"object", "response",
		"created_at", 1,
		"model", r.answer.Model,
		"status", status,
		"output", value.NewArray(r.output...),
		"usage", value.NewObject("input_tokens", in, "output_tokens", out, "total_tokens", in+out),
	)
}

func (r *renderer) addMessage() {
	text := r.answer.Text
	part := func(text string) *value.Value {
		return value.NewObject("type", "output_text", "annotations", value.NewArray(), "text", text)
	}
	started := value.NewObject(
		"type", "message",
		"id", r.answer.ID("msg"),
		"role", "assistant",
		"status", "completed",
		"content", value.NewArray(),
	)
	r.addItem(started, started.With("content", value.NewArray(part(text))), func(send sender) {
		send("content_part.added", "content_index", 0, "part", part(""))
		for _, piece := range r.answer.Pieces(text) {
			send("output_text.delta", "content_index", 0, "delta", piece)
		}
		send("output_text.done", "content_index", 0, "text", text)
		send("content_part.done", "content_index", 0, "part", part(text))
	})
}

func (Codec) Failure(status int, message string) wire.Rendering {
	detail := openai.Error(status, message)
	event := value.NewObject(
		"type", "error",
		"sequence_number", 0,
		"code", detail.Get("code"),
		"message", message,
		"error", detail,
	)
	return wire.EventStream(value.NewObject("error", detail), []*value.Value{event})
}
