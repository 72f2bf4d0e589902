package ollama

import (
	"github.com/callpact/callpact/internal/base/value"
	"github.com/callpact/callpact/internal/conversation"
	"github.com/callpact/callpact/internal/protocol/wire"
)

func (Codec) Render(a wire.Answer) wire.Rendering {
	line := func(message *value.Value, done bool) *value.Value {
		return value.NewObject("model", a.Model, "created_at", "2026-01-01T00:00:00Z", "message", message, "done", done)
	}
	lastLine := func(message *value.Value) string {
		return line(message, true).
			With("done_reason", value.NewString("stop")).
			With("prompt_eval_count", value.NewInt(a.InputTokens)).
			With("eval_count", value.NewInt(a.OutputTokens)).
			JSON()
	}
	message := wire.RoleMessage("assistant", a.Text)
	if len(a.Calls) > 0 {
		message = message.With("tool_calls", value.Map(a.Calls, func(call conversation.Call) *value.Value {
			return value.NewObject(
				"function", value.NewObject("name", call.Tool, "arguments", value.Verbatim(call.Raw)),
			)
		}))
	}
	return wire.Rendering{
		Plain:      lastLine(message),
		Frames:     []string{line(message, false).JSON() + "\n", lastLine(wire.RoleMessage("assistant", "")) + "\n"},
		StreamType: "application/x-ndjson",
	}
}

func (Codec) Failure(_ int, message string) wire.Rendering {
	body := value.NewObject("error", message).JSON()
	return wire.Rendering{Plain: body, Frames: []string{body + "\n"}, StreamType: "application/x-ndjson"}
}
