package logs

import (
	"cmp"
	"strings"

	"github.com/callpact/callpact/internal/base/value"
)

// readOpenInference reads the conventions of Arize and Phoenix.
func readOpenInference(a *attribute, s *segment) {
	input, output := a.get("input.value"), a.get("output.value")
	if s.kind == ran {
		s.parameters = parameterNames(decoded(a.get("tool.parameters")))
		s.readRun(
			a.text("tool.name"),
			a.text("tool.id", "tool_call.id"),
			cmp.Or(a.get("tool_call.function.arguments"), input),
			output,
		)
		if s.arguments != nil {
			s.tool = cmp.Or(s.tool, strings.TrimPrefix(a.text("span.name"), "execute_tool "))
		}
		return
	}
	llm := a.at("llm")
	s.describe(llm.text("model_name"), Tools(value.Map(llm.list("tools"), openInferenceTool)))
	s.describe(llm.text("invocation_parameters.model"), toolsIn(decoded(llm.get("invocation_parameters"))))
	s.stopReason = cmp.Or(
		s.stopReason,
		llm.text("finish_reason"),
		stopReasonIn(decoded(output).Get("choices").At(0)),
		stopReasonIn(decoded(output)),
	)
	s.reply.InputTokens = cmp.Or(s.reply.InputTokens, count(llm.get("token_count.prompt")))
	s.reply.OutputTokens = cmp.Or(s.reply.OutputTokens, count(llm.get("token_count.completion")))
	// An SDK drops attributes past its limit on their number, so the request itself is the better source.
	if sent := requestIn(decoded(input)); sent != nil && s.kind == asked {
		var trial segment
		if trial.readInput(sent); trial.unread == nil {
			s.readInput(sent)
		}
	}
	if entries := llm.list("input_messages"); entries != nil {
		s.piecemeal = s.piecemeal || s.inputs == nil
		s.readInput(value.Map(entries, openInferenceMessage))
	} else if s.inputs == nil {
		s.readOwn(input, nil)
	}
	if a.get("span.dropped") != nil && protocolOf(decoded(output)) != "" {
		s.readOutput(output)
	}
	if entries := llm.list("output_messages"); entries != nil {
		s.piecemeal = s.piecemeal || s.outputs == nil
		s.readOutput(value.Map(entries, openInferenceMessage))
		s.glimpse(output)
	} else {
		s.readOwn(nil, output)
	}
}

func openInferenceTool(entry *attribute) *value.Value {
	definition := decoded(entry.get("tool.json_schema"))
	if name := entry.get("tool.name"); name != nil && Tools(definition) == nil {
		return value.NewObject("name", name, "description", entry.get("tool.description"), "parameters", definition)
	}
	return cmp.Or(definition, value.NewNull())
}

func openInferenceMessage(entry *attribute) *value.Value {
	m := entry.at("message")
	var calls, parts []*value.Value
	add := func(call *attribute) {
		calls = append(calls, chatCall(call.get("id"), call.get("function.name"), call.get("function.arguments")))
	}
	for _, call := range m.list("tool_calls") {
		add(call.at("tool_call"))
	}
	listed := calls != nil
	for _, part := range m.list("contents") {
		if call := part.at("tool_call"); call != nil && !listed {
			add(call)
		} else if text := part.get("message_content.text"); text != nil && part.text("message_content.type") != "reasoning" {
			parts = append(parts, value.NewObject("type", "text", "text", written(text)))
		}
	}
	if name := m.get("function_call_name"); name != nil && calls == nil {
		calls = append(calls, chatCall(nil, name, m.get("function_call_arguments_json")))
	}
	content := m.get("content")
	if content == nil && parts != nil {
		content = value.NewArray(parts...)
	}
	return chatMessage(m.text("role"), content, m.get("tool_call_id"), calls)
}

// parameterNames lists those of a schema, or of a bare map of them.
func parameterNames(parameters *value.Value) []string {
	return cmp.Or(parameters.Get("properties"), parameters).Keys()
}
