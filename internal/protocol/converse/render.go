package converse

import (
	"github.com/callpact/callpact/internal/base/value"
	"github.com/callpact/callpact/internal/protocol/awsstream"
	"github.com/callpact/callpact/internal/protocol/wire"
)

func blockEvent(name string, index int, key string, member *value.Value) *value.Value {
	return value.NewObject(name, value.NewObject("contentBlockIndex", index, key, member))
}

func stopEvent(index int) *value.Value { return blockEvent("contentBlockStop", index, "", nil) }

func (Codec) Render(a wire.Answer) wire.Rendering {
	var blocks []*value.Value
	events := []*value.Value{value.NewObject("messageStart", value.NewObject("role", "assistant"))}
	add := func(block *value.Value, text string, delta func(piece string) *value.Value) {
		for _, piece := range a.Pieces(text) {
			events = append(events, blockEvent("contentBlockDelta", len(blocks), "delta", delta(piece)))
		}
		events = append(events, stopEvent(len(blocks)))
		blocks = append(blocks, block)
	}
	if a.Text != "" {
		add(textBlock(a.Text), a.Text, textBlock)
	}
	reason := "end_turn"
	for _, call := range a.Calls {
		start := value.NewObject("toolUse", value.NewObject("toolUseId", call.ID, "name", call.Tool))
		events = append(events, blockEvent("contentBlockStart", len(blocks), "start", start))
		add(wire.SetPath(start, "toolUse.input", value.Verbatim(call.Raw)), call.Raw, func(piece string) *value.Value {
			return value.NewObject("toolUse", value.NewObject("input", piece))
		})
		reason = "tool_use"
	}
	counts := value.NewObject(
		"usage", value.NewObject(
			"inputTokens", a.InputTokens,
			"outputTokens", a.OutputTokens,
			"totalTokens", a.InputTokens+a.OutputTokens,
		),
		"metrics", value.NewObject("latencyMs", 0),
	)
	events = append(events,
		value.NewObject("messageStop", value.NewObject("stopReason", reason)),
		value.NewObject("metadata", counts),
	)
	output := value.NewObject("message", message("assistant", blocks...))
	return wire.EventStream(counts.With("output", output).With("stopReason", value.NewString(reason)), events)
}

func (Codec) Failure(status int, message string) wire.Rendering {
	detail := value.NewObject("type", awsstream.ErrorType(status), "code", status, "message", message)
	return wire.EventStream(value.NewObject("message", message), []*value.Value{value.NewObject("error", detail)})
}
