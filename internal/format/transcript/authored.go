package transcript

import (
	"cmp"
	"net/http"

	"github.com/callpact/callpact/internal/base/value"
	"github.com/callpact/callpact/internal/protocol/wire"
)

// BareContext is the context of answers that came without a request, and are judged by the suite's tools.
// It holds nothing of the suite, so no edit there makes it stale.
func BareContext(protocol, model string, style wire.Style) *Context {
	return &Context{
		Protocol: protocol,
		Model:    model,
		Style:    style,
		Suite:    value.NewObject(),
		Request:  value.NewObject(),
	}
}

// AuthoredProtocol is the protocol of an Authored response.
const AuthoredProtocol = "openai-chat"

// Authored gives steps that never travelled, each {tool, arguments} or {text}, the form in which a transcript stores a
// reply.
func Authored(model string, steps []value.Value) wire.Response {
	var text string
	var calls *value.Value
	for _, step := range steps {
		if said := step.Get("text"); said.Given() {
			text += said.Text
		}
		if tool := step.Get("tool"); tool.Given() {
			function := value.NewObject(
				"name", tool.Text,
				"arguments", cmp.Or(step.Get("arguments"), value.NewObject()),
			)
			calls = &value.Value{Kind: value.Array, Kids: append(calls.Items(), *value.NewObject("function", function))}
		}
	}
	message := value.NewObject("role", "assistant", "content", value.UnlessZero(text), "tool_calls", calls)
	body := value.NewObject(
		"model", model,
		"choices", value.NewArray(value.NewObject("message", message, "finish_reason", "stop")),
	)
	return wire.Response{Status: http.StatusOK, ContentType: "application/json", Body: body.JSON()}
}
