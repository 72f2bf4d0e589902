package interactions

import (
	"strconv"

	"github.com/callpact/callpact/internal/base/value"
	"github.com/callpact/callpact/internal/protocol/wire"
)

func (c Codec) Render(a wire.Answer) wire.Rendering {
	interaction := value.NewObject("id", a.ID("interaction"), "model", a.Model, "status", "in_progress")
	events := []*value.Value{value.NewObject("event_type", "interaction.created", "interaction", interaction)}
	var steps []*value.Value
	add := func(started, done *value.Value, deltaType, deltaKey, text string) {
		index := len(steps)
		events = append(events, value.NewObject("event_type", "step.start", "index", index, "step", started))
		for _, piece := range a.Pieces(text) {
			delta := value.NewObject("type", deltaType, deltaKey, piece)
			events = append(events, value.NewObject("event_type", "step.delta", "index", index, "delta", delta))
		}
		events = append(events, value.NewObject("event_type", "step.stop", "index", index))
		steps = append(steps, done)
	}
	if a.Text != "" {
		add(value.NewObject("type", "model_output"), c.Message("assistant", a.Text), "text", "text", a.Text)
	}
	status := "completed"
	for _, call := range a.Calls {
		started := value.NewObject(
			"type", "function_call",
			"id", call.ID,
			"name", call.Tool,
			"arguments", value.NewObject(),
		)
		add(started, started.With("arguments", value.Verbatim(call.Raw)), "arguments_delta", "arguments", call.Raw)
		status = "requires_action"
	}
	usage := value.NewObject("total_input_tokens", a.InputTokens, "total_output_tokens", a.OutputTokens)
	interaction = interaction.With("status", value.NewString(status)).With("usage", usage)
	events = append(events, value.NewObject("event_type", "interaction.completed", "interaction", interaction))
	return wire.EventStream(interaction.With("steps", value.NewArray(steps...)), events)
}

func (Codec) Failure(status int, message string) wire.Rendering {
	body := value.NewObject("error", value.NewObject("code", strconv.Itoa(status), "message", message))
	return wire.EventStream(body, []*value.Value{body.With("event_type", value.NewString("error"))})
}
