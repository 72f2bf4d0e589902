package logs

import (
	"cmp"
	"slices"
	"strings"

	"github.com/callpact/callpact/internal/base/value"
)

// readFrameworks reads the attributes that Google's ADK, Vercel's AI SDK, pydantic-ai and Langfuse add of their own.
func readFrameworks(a *attribute, s *segment) {
	adk, vercel := a.at("gcp.vertex.agent"), a.at("ai")
	input := a.get("langfuse.observation.input")
	output := a.get("langfuse.observation.output")
	if s.kind == ran {
		s.readRun("", "", adk.get("tool_call_args"), adk.get("tool_response"))
		s.readRun(
			vercel.text("toolCall.name"),
			vercel.text("toolCall.id"),
			vercel.get("toolCall.args", "toolCall.input"),
			vercel.get("toolCall.result", "toolCall.output"),
		)
		s.readRun("", "", a.get("tool_arguments"), a.get("tool_response"))
		if input != nil {
			s.readRun(a.text("span.name"), "", input, output)
		}
		if strings.HasPrefix(s.tool, "(merged") { // ADK's span for the results of parallel calls
			s.kind = other
		}
		return
	}
	s.describe(vercel.text("model.id"), Tools(vercel.get("prompt.tools")))
	s.describe(a.text("langfuse.observation.model.name"), slices.Concat(
		Tools(a.get("model_request_parameters.function_tools")),
		Tools(a.get("model_request_parameters.output_tools")),
	))
	s.readOwn(input, output)
	readLogfire(a, s)
	if sent := adk.get("llm_request"); sent != nil && written(sent) != "{}" {
		s.readInput(sent)
		s.readOutput(adk.get("llm_response"))
	}
	if sent := vercel.get("prompt.messages"); sent != nil {
		s.readInput(sent)
		s.stopReason = cmp.Or(s.stopReason, vercel.text("response.finishReason"))
		text := vercel.get("response.text", "response.object", "result.text")
		calls := vercel.get("response.toolCalls", "result.toolCalls")
		if text != nil || calls != nil {
			s.readOutput(value.NewObject("role", "assistant", "content", text, "toolCalls", s.parsed(calls)))
		}
	}
}

// readOwn reads a span's own input and output. A model's may have any shape, and any other's count only if they are
// messages.
func (s *segment) readOwn(input, output *value.Value) {
	holdsMessages := func(v *value.Value) bool { v = decoded(v); return IsMessageList(v) || requestIn(v) != nil }
	if s.inputs == nil && (s.kind == asked || holdsMessages(input)) {
		s.readInput(input)
	}
	if s.kind == asked || holdsMessages(output) {
		s.readOutput(output)
	} else {
		s.glimpse(output)
	}
}
