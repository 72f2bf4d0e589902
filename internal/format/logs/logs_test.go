package logs

import (
	"fmt"
	"strings"
	"testing"

	"github.com/callpact/callpact/internal/base/value"
	"github.com/callpact/callpact/internal/conversation"
)

// story is a conversation in a line, with each result's call counted from 1.
func story(talk *conversation.Conversation) string {
	var parts []string
	for _, e := range talk.Events {
		switch {
		case e.Kind == conversation.ToolResult:
			parts = append(parts, fmt.Sprintf("%d=%s", e.Call, e.Text))
		case e.Calls == nil:
			parts = append(parts, e.Text)
		}
		for _, call := range e.Calls {
			parts = append(parts, call.Tool+call.Arguments.Sorted())
		}
	}
	return strings.Join(parts, " | ")
}

const (
	chatUser   = `{"role": "user", "content": "Go."}`
	chatReply  = `{"role": "assistant", "tool_calls": [{"id": "a", "function": {"name": "pay", "arguments": "{\"n\":1}"}}]}`
	chatResult = `{"role": "tool", "tool_call_id": "a", "content": "ok"}`
	paidStory  = `Go. | pay{"n":1} | 1=ok`
)

// messageSamples all tell paidStory.
var messageSamples = map[string]string{
	"Chat Completions": chatUser + "," + chatReply + "," + chatResult,
	"Responses": chatUser + `,
		{"type": "function_call", "call_id": "a", "name": "pay", "arguments": "{\"n\":1}"},
		{"type": "function_call_output", "call_id": "a", "output": "ok"}`,
	"Anthropic": chatUser + `,
		{"role": "assistant", "content": [{"type": "tool_use", "id": "a", "name": "pay", "input": {"n": 1}}]},
		{"role": "user", "content": [{"type": "tool_result", "tool_use_id": "a", "content": "ok"}]}`,
	"Gemini": `{"role": "user", "parts": [{"text": "Go."}]},
		{"role": "model", "parts": [{"functionCall": {"name": "pay", "args": {"n": 1}}}]},
		{"role": "user", "parts": [{"functionResponse": {"name": "pay", "response": {"output": "ok"}}}]}`,
	"Bedrock": `{"role": "user", "content": [{"text": "Go."}]},
		{"role": "assistant", "content": [{"toolUse": {"toolUseId": "a", "name": "pay", "input": {"n": 1}}}]},
		{"role": "user", "content": [{"toolResult": {"toolUseId": "a", "content": [{"text": "ok"}]}}]}`,
	"GenAI": `{"role": "user", "parts": [{"type": "text", "content": "Go."}]},
		{"role": "assistant", "parts": [{"type": "tool_call", "id": "a", "name": "pay", "arguments": {"n": 1}}]},
		{"role": "tool", "parts": [{"type": "tool_call_response", "id": "a", "response": "ok"}]}`,
	"LangChain": `{"type": "human", "content": "Go."},
		{"type": "ai", "content": "", "tool_calls": [{"id": "a", "name": "pay", "args": {"n": 1}}]},
		{"type": "tool", "tool_call_id": "a", "content": "ok"}`,
	"pydantic-ai": `{"kind": "request", "parts": [{"part_kind": "user-prompt", "content": "Go."}]},
		{"kind": "response", "parts": [{"part_kind": "tool-call", "tool_call_id": "a", "tool_name": "pay", "args": {"n": 1}}]},
		{"kind": "request", "parts": [{"part_kind": "tool-return", "tool_call_id": "a", "tool_name": "pay", "content": "ok"}]}`,
	"LlamaIndex": `{"role": "user", "blocks": [{"block_type": "text", "text": "Go."}]},
		{"role": "MessageRole.ASSISTANT", "blocks": [
			{"block_type": "tool_call", "tool_call_id": "a", "tool_name": "pay", "tool_kwargs": {"n": 1}}]},
		{"role": "tool", "additional_kwargs": {"tool_call_id": "a"}, "blocks": [{"block_type": "text", "text": "ok"}]}`,
	"Interactions": `{"type": "user_input", "content": [{"type": "text", "text": "Go."}]},
		{"type": "thought", "signature": "s"},
		{"type": "function_call", "id": "a", "name": "pay", "arguments": {"n": 1}},
		{"type": "function_result", "call_id": "a", "result": "ok"}`,
	"Inspect": chatUser + `,
		{"role": "assistant", "tool_calls": [{"id": "a", "function": "pay", "arguments": {"n": 1}}]},` + chatResult,
	"Vercel AI": chatUser + `,
		{"role": "assistant", "parts": [
			{"type": "tool-pay", "toolCallId": "a", "state": "output-available", "input": {"n": 1}, "output": "ok"}]}`,
}

func otelSpan(id, start string, attributes ...any) string {
	return value.NewObject(
		"traceId", "t", "spanId", id, "name", "span", "startTimeUnixNano", start, "endTimeUnixNano", start+"5",
		"attributes", value.NewObject(attributes...),
	).JSON()
}

// recordSamples all tell paidStory too.
var recordSamples = map[string]string{
	"requests that extend each other": `[
		{"request": {"messages": [` + chatUser + `]}, "response": {"choices": [{"message": ` + chatReply + `}]}},
		{"request": {"messages": [` + messageSamples["Chat Completions"] + `]}}]`,
	"GenAI spans": "[" + otelSpan("1", "17000000000000000",
		"gen_ai.operation.name", "chat",
		"gen_ai.input.messages", "["+chatUser+"]",
		"gen_ai.output.messages", "["+chatReply+"]",
	) + "," + otelSpan("2", "1700000000000000009",
		"gen_ai.operation.name", "execute_tool",
		"gen_ai.tool.name", "pay",
		"gen_ai.tool.call.id", "a",
		"gen_ai.tool.call.result", "ok",
	) + "]",
	"OpenInference spans": "[" + otelSpan("1", "17000000000000000",
		"openinference.span.kind", "LLM",
		"llm.input_messages.0.message.role", "user",
		"llm.input_messages.0.message.content", "Go.",
		"llm.output_messages.0.message.role", "assistant",
		"llm.output_messages.0.message.tool_calls.0.tool_call.function.name", "pay",
		"llm.output_messages.0.message.tool_calls.0.tool_call.function.arguments", `{"n":1}`,
	) + "," + otelSpan("2", "1700000000000000009",
		"openinference.span.kind", "TOOL",
		"tool.name", "pay",
		"input.value", `{"n":1}`,
		"output.value", "ok",
	) + "]",
	"Langfuse": `[
		{"traceId": "t", "id": "1", "type": "GENERATION", "startTime": "2026-01-01T00:00:00Z",
			"input": [` + chatUser + `], "output": ` + chatReply + `},
		{"traceId": "t", "id": "2", "type": "TOOL", "name": "pay", "startTime": "2026-01-01T00:00:01Z",
			"input": {"n": 1}, "output": "ok"}]`,
	"LangSmith": `[
		{"trace_id": "t", "id": "1", "run_type": "llm", "start_time": "2026-01-01T00:00:00Z",
			"inputs": {"messages": [` + chatUser + `]}, "outputs": {"choices": [{"message": ` + chatReply + `}]}},
		{"trace_id": "t", "id": "2", "run_type": "tool", "name": "pay", "start_time": "2026-01-01T00:00:01Z",
			"inputs": {"n": 1}, "outputs": {"output": "ok"}}]`,
}

func samples() map[string]*value.Value {
	all := map[string]*value.Value{}
	for name, messages := range messageSamples {
		all[name] = value.MustParse(`{"messages": [` + messages + `]}`)
	}
	for name, records := range recordSamples {
		all[name] = value.MustParse(records)
	}
	return all
}

func TestEveryFormTellsTheSameStory(t *testing.T) {
	for name, sample := range samples() {
		log := Read(sample)
		if log.Conversation == nil || log.Unread != nil {
			t.Errorf("%s is not read: %v", name, log.Unread)
		} else if got := story(log.Conversation); got != paidStory {
			t.Errorf("%s gives %s", name, got)
		}
	}
}

func TestARequestWithoutContentIsUnread(t *testing.T) {
	blank := otelSpan("1", "17000000000000000", "gen_ai.operation.name", "chat", "gen_ai.request.model", "m")
	if log := Read(value.MustParse("[" + blank + "]")); len(log.Unread) != 1 {
		t.Errorf("it gives %+v", log)
	}
}
