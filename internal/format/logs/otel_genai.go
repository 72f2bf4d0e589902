package logs

import (
	"cmp"
	"strings"

	"github.com/callpact/callpact/internal/base/value"
	"github.com/callpact/callpact/internal/protocol/converse"
)

// readGenAIAttributes reads OpenTelemetry's conventions for generative AI.
func readGenAIAttributes(a *attribute, s *segment) {
	a = a.at("gen_ai")
	if s.kind == ran {
		s.readRun(
			a.text("tool.name"),
			a.text("tool.call.id"),
			a.get("tool.call.arguments", "tool.arguments", "tool.args", "tool.input"),
			a.get("tool.call.result", "tool.result", "tool.output"),
		)
		return
	}
	s.describe(a.text("response.model", "request.model"), Tools(s.parsed(a.get("tool.definitions", "request.tools"))))
	s.response = cmp.Or(s.response, a.text("response.id"))
	s.reply.InputTokens = cmp.Or(s.reply.InputTokens, count(a.get("usage.input_tokens", "usage.prompt_tokens")))
	s.reply.OutputTokens = cmp.Or(s.reply.OutputTokens, count(a.get("usage.output_tokens", "usage.completion_tokens")))
	if s.readInput(a.get("input.messages")); s.inputs != nil {
		s.instruct(decoded(a.get("system_instructions")))
	}
	outputs := s.parsed(a.get("output.messages"))
	// Several messages are one reply's items, unless several choices were asked for, of which the first is read.
	if count(a.get("request.choice.count")) > 1 {
		s.glimpse(outputs)
		outputs = outputs.At(0)
	}
	s.readOutput(outputs)
	s.stopReason = cmp.Or(s.stopReason, a.text("response.finish_reasons.0", "completion.0.finish_reason"))
}

func eventName(event *value.Value) string {
	return cmp.Or(
		member(event, "name", "event_name", "eventName", "event.name").Str(),
		attributesOf(event.Get("attributes")).text("event.name"),
	)
}

// readEvents reads the conventions up to 1.36, in which each message is an event or a log record.
func (s *segment) readEvents(events []value.Value) {
	var inputs []*value.Value
	var output *value.Value
	for i := range events {
		event := &events[i]
		name, isOwn := strings.CutPrefix(eventName(event), "gen_ai.")
		if !isOwn {
			continue
		}
		body := cmp.Or(member(event, "body", "attributes"), event)
		body = fromAnyValue(body)
		if body.Is(value.Array) {
			body = fromPairs(body)
		}
		body = decoded(cmp.Or(body.Get("gen_ai.event.content"), body))
		switch role, isMessage := strings.CutSuffix(name, ".message"); {
		case isMessage && s.kind == ran:
			s.readRun("", body.Get("id").Str(), body.Get("content"), nil)
		case name == "choice" && s.kind == ran:
			s.readRun("", "", nil, value.NewString(converse.ResultText(decoded(body.Get("message")))))
		case isMessage:
			inputs = append(inputs, eventMessage(role, body))
		case name == "choice" && output == nil:
			s.stopReason = cmp.Or(s.stopReason, stopReasonIn(body))
			message := decoded(body.Get("message"))
			if !message.Is(value.Object) {
				message = value.NewObject("content", message)
			}
			output = eventMessage(
				"assistant",
				message.With("tool_calls", cmp.Or(message.Get("tool_calls"), body.Get("tool_calls"))),
			)
		case name == "content.prompt":
			s.readInput(body.Get("gen_ai.prompt"))
		case name == "content.completion":
			s.readOutput(body.Get("gen_ai.completion"))
		}
	}
	s.piecemeal = s.piecemeal || inputs != nil && s.inputs == nil
	if inputs != nil {
		s.readInput(value.NewArray(inputs...))
	}
	s.readOutput(output)
}

func eventMessage(role string, body *value.Value) *value.Value {
	message := withBlocks(body.With("role", value.NewString(role)))
	if role == "tool" {
		return message.With("tool_call_id", member(body, "id", "tool_call_id"))
	}
	return message
}

// withBlocks decodes a content that is a provider's list of blocks, written as a string.
func withBlocks(message *value.Value) *value.Value {
	blocks := decoded(message.Get("content"))
	first := blocks.At(0)
	if member(first, "toolUse", "toolResult") != nil || first.Get("text") != nil && len(first.Kids) == 1 ||
		ofType(
			"text",
			"input_text",
			"output_text",
			"thinking",
			"tool_use",
			"tool_result",
			"image",
			"image_url",
		)(first) {
		return message.With("content", blocks)
	}
	return message
}
