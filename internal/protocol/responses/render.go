package responses

import (
	"github.com/callpact/callpact/internal/base/value"
	"github.com/callpact/callpact/internal/protocol/wire"
)

func (Codec) Render(a wire.Answer) wire.Rendering {
	r := renderer{answer: a}
	r.send("created", "response", r.response("in_progress"))
	if a.Text != "" {
		r.addItem(outputMessage(""), outputMessage(a.Text), "output_text.delta", a.Text)
	}
	for _, call := range a.Calls {
		item := value.NewObject("type", "function_call", "id", "fc_"+call.ID, "call_id", call.ID, "name", call.Tool)
		started := item.With("arguments", value.NewString(""))
		r.addItem(started, item.With("arguments", value.NewString(call.Raw)), "function_call_arguments.delta", call.Raw)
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

func (r *renderer) addItem(started, done *value.Value, deltaKind, text string) {
	index := len(r.output)
	r.send("output_item.added", "output_index", index, "item", started)
	for _, piece := range r.answer.Pieces(text) {
		r.send(deltaKind, "output_index", index, "content_index", 0, "delta", piece)
	}
	r.send("output_item.done", "output_index", index, "item", done)
	r.output = append(r.output, done)
}

func (r *renderer) response(status string) *value.Value {
	in, out := r.answer.InputTokens, r.answer.OutputTokens
	return value.NewObject(
		"id", "resp_1",
		"object", "response",
		"created_at", 1,
		"model", r.answer.Model,
		"status", status,
		"output", value.NewArray(r.output...),
		"usage", value.NewObject("input_tokens", in, "output_tokens", out, "total_tokens", in+out),
	)
}

func outputMessage(text string) *value.Value {
	part := value.NewObject("type", "output_text", "annotations", value.NewArray(), "text", text)
	return value.NewObject(
		"type", "message",
		"id", "msg_1",
		"role", "assistant",
		"status", "completed",
		"content", value.NewArray(part),
	)
}
