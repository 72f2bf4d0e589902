package record

import (
	"cmp"
	"net/http"

	"github.com/callpact/callpact/internal/provider"
	"github.com/callpact/callpact/internal/suite"
	"github.com/callpact/callpact/internal/transcript"
	"github.com/callpact/callpact/internal/value"
	"github.com/callpact/callpact/internal/wire"
)

// scriptContext is empty of the suite: a script reads no prompt or description, so none makes it stale.
func scriptContext() *transcript.Context {
	empty := value.NewObject()
	return (&transcript.Context{Protocol: "openai-chat", Model: suite.ScriptModel, Style: wire.Tools, Suite: empty, Request: empty}).Seal()
}

// scriptedResponse gives one turn of a script the form of a chat completion.
func scriptedResponse(steps *value.Value) provider.Response {
	var text string
	var calls *value.Value
	for _, step := range steps.Items() {
		if said := step.Get("text"); said.Given() {
			text += said.Text
		}
		if tool := step.Get("tool"); tool.Given() {
			function := value.NewObject("name", tool.Text, "arguments", cmp.Or(step.Get("arguments"), value.NewObject()))
			calls = &value.Value{Kind: value.Array, Kids: append(calls.Items(), *value.NewObject("function", function))}
		}
	}
	message := value.NewObject("role", "assistant", "content", value.UnlessZero(text), "tool_calls", calls)
	body := value.NewObject("model", suite.ScriptModel, "choices", value.NewArray(value.NewObject("message", message, "finish_reason", "stop")))
	return provider.Response{Status: http.StatusOK, ContentType: "application/json", Body: body.JSON()}
}
