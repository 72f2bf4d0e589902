package logs

import (
	"github.com/callpact/callpact/internal/base/value"
)

// readIndexed reads gen_ai.prompt.N and gen_ai.completion.N, as OpenLLMetry writes them.
func readIndexed(a *attribute, s *segment) {
	if s.kind == ran {
		s.readRun(
			a.text("traceloop.entity.name"),
			"",
			a.get("traceloop.entity.input"),
			traceloopOutput(a.get("traceloop.entity.output")),
		)
		return
	}
	s.describe("", Tools(value.Map(a.list("llm.request.functions"), func(tool *attribute) *value.Value {
		return value.NewObject(
			"name", tool.get("name"),
			"description", tool.get("description"),
			"parameters", tool.get("parameters", "input_schema", "arguments"),
		)
	})))
	read := func(path string, into func(*value.Value)) {
		whole := a.get(path)
		if whole != nil &&
			!hasPart(whole, func(entry *value.Value) bool { return entry.Get("tool_calls") != nil }) {
			into(whole)
		} else if entries := a.list(path); entries != nil {
			s.piecemeal = true
			into(value.Map(entries, indexedMessage))
		}
	}
	read("gen_ai.prompt", s.readInput)
	read("gen_ai.completion", s.readOutput)
}

func traceloopOutput(output *value.Value) *value.Value {
	if wrapped := decoded(output); wrapped.Get("kwargs") != nil && wrapped.Get("output") != nil {
		return wrapped.Get("output")
	}
	return output
}

func indexedMessage(m *attribute) *value.Value {
	var calls []*value.Value
	for _, call := range append(m.list("tool_calls"), m.at("function_call")) {
		if call != nil {
			calls = append(calls, chatCall(
				call.get("id"),
				call.get("name", "function.name"),
				call.get("arguments", "function.arguments"),
			))
		}
	}
	role := m.text("role")
	if role == "unknown" {
		role = ""
	}
	return withBlocks(chatMessage(role, m.get("content"), m.get("tool_call_id"), calls))
}

func chatCall(id, tool, arguments *value.Value) *value.Value {
	return value.NewObject("id", id, "function", value.NewObject("name", tool, "arguments", arguments))
}

func chatMessage(role string, content, callID *value.Value, calls []*value.Value) *value.Value {
	if calls != nil {
		return value.NewObject("role", "assistant", "content", content, "tool_calls", calls)
	}
	return value.NewObject("role", role, "content", content, "tool_call_id", callID)
}
