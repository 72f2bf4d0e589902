package anthropic

import (
	"cmp"

	"github.com/callpact/callpact/internal/base/value"
	"github.com/callpact/callpact/internal/protocol/wire"
)

func (Codec) Render(a wire.Answer) wire.Rendering {
	var blocks []*value.Value
	message := func(reason *value.Value) *value.Value {
		return value.NewObject(
			"id", a.ID("msg"),
			"type", "message",
			"role", "assistant",
			"model", a.Model,
			"content", value.NewArray(blocks...),
			"stop_reason", reason,
			"usage", value.NewObject("input_tokens", a.InputTokens, "output_tokens", a.OutputTokens),
		)
	}
	events := []*value.Value{value.NewObject("type", "message_start", "message", message(value.NewNull()))}
	add := func(started, done *value.Value, deltaType, deltaKey, text string) {
		index := len(blocks)
		events = append(
			events,
			value.NewObject("type", "content_block_start", "index", index, "content_block", started),
		)
		for _, piece := range a.Pieces(text) {
			delta := value.NewObject("type", deltaType, deltaKey, piece)
			events = append(events, value.NewObject("type", "content_block_delta", "index", index, "delta", delta))
		}
		events = append(events, value.NewObject("type", "content_block_stop", "index", index))
		blocks = append(blocks, done)
	}
	if text := wire.TypedText("text"); a.Text != "" {
		add(text(""), text(a.Text), "text_delta", "text", a.Text)
	}
	reason := value.NewString("end_turn")
	for _, call := range a.Calls {
		started := value.NewObject("type", "tool_use", "id", call.ID, "name", call.Tool, "input", value.NewObject())
		add(started, started.With("input", value.Verbatim(call.Raw)), "input_json_delta", "partial_json", call.Raw)
		reason = value.NewString("tool_use")
	}
	usage := value.NewObject("output_tokens", a.OutputTokens)
	events = append(events,
		value.NewObject("type", "message_delta", "delta", value.NewObject("stop_reason", reason), "usage", usage),
		value.NewObject("type", "message_stop"),
	)
	return wire.EventStream(message(reason), events)
}

var errorTypes = map[int]string{
	400: "invalid_request_error",
	401: "authentication_error",
	403: "permission_error",
	404: "not_found_error",
	413: "request_too_large",
	429: "rate_limit_error",
	504: "timeout_error",
	529: "overloaded_error",
}

func (Codec) Failure(status int, message string) wire.Rendering {
	detail := value.NewObject("type", cmp.Or(errorTypes[status], "api_error"), "message", message)
	body := value.NewObject("type", "error", "error", detail)
	return wire.EventStream(body, []*value.Value{body})
}
