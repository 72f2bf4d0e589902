package gemini

import (
	"cmp"

	"github.com/callpact/callpact/internal/base/value"
	"github.com/callpact/callpact/internal/protocol/wire"
)

func (Codec) Render(a wire.Answer) wire.Rendering {
	var parts []*value.Value
	if a.Text != "" {
		parts = append(parts, value.NewObject("text", a.Text))
	}
	for _, call := range a.Calls {
		function := value.NewObject("name", call.Tool, "args", value.Verbatim(call.Raw))
		parts = append(
			parts,
			value.NewObject("functionCall", function, "thoughtSignature", value.UnlessZero(a.Signature)),
		)
	}
	chunk := func(parts []*value.Value, isLast bool) *value.Value {
		candidate := value.NewObject("content", value.NewObject("role", "model", "parts", value.NewArray(parts...)))
		if !isLast {
			return value.NewObject("candidates", value.NewArray(candidate))
		}
		return value.NewObject(
			"candidates", value.NewArray(candidate.With("finishReason", value.NewString("STOP"))),
			"usageMetadata", value.NewObject("promptTokenCount", a.InputTokens, "candidatesTokenCount", a.OutputTokens),
		)
	}
	var events []*value.Value
	last := max(len(parts)-1, 0)
	for i := range last {
		events = append(events, chunk(parts[i:i+1], false))
	}
	return wire.EventStream(chunk(parts, true), append(events, chunk(parts[last:], true)))
}

var errorStates = map[int]string{
	400: "INVALID_ARGUMENT",
	401: "UNAUTHENTICATED",
	403: "PERMISSION_DENIED",
	404: "NOT_FOUND",
	429: "RESOURCE_EXHAUSTED",
	503: "UNAVAILABLE",
	504: "DEADLINE_EXCEEDED",
}

// Failure ends a stream with a bare body, since Google's clients take an event with an error for an empty chunk.
func (Codec) Failure(status int, message string) wire.Rendering {
	detail := value.NewObject("code", status, "message", message, "status", cmp.Or(errorStates[status], "INTERNAL"))
	body := value.NewObject("error", detail).JSON()
	return wire.Rendering{Plain: body, Frames: []string{body + "\n"}, StreamType: "text/event-stream"}
}
