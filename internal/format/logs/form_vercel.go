package logs

import (
	"cmp"
	"strings"

	"github.com/callpact/callpact/internal/base/value"
	"github.com/callpact/callpact/internal/conversation"
)

// isVercel claims the UI messages and the model messages of Vercel's AI SDK.
func isVercel(message *value.Value) bool {
	isOwn := func(part *value.Value) bool {
		return strings.HasPrefix(part.Get("type").Str(), "tool-") || ofType("dynamic-tool", "step-start")(part)
	}
	return hasPart(message.Get("parts"), isOwn) || hasPart(message.Get("content"), isOwn) ||
		member(message, "toolInvocations", "toolCalls") != nil
}

// readVercel may give several replies, since one UI message holds all the steps of a tool loop.
func readVercel(message *value.Value) (events []conversation.Event) {
	var d draft
	endStep := func() {
		if d.texts != nil || d.calls != nil || d.results != nil {
			events = append(events, d.events(message.Get("role").Str())...)
			d = draft{}
		}
	}
	parts := member(message, "parts", "content")
	if !parts.Is(value.Array) {
		step := 0
		for _, call := range decoded(member(message, "toolInvocations", "toolCalls")).Items() {
			if call.Get("step").IntOr(0) != step {
				step = call.Get("step").IntOr(0)
				endStep()
			}
			d.vercelCall(&call)
		}
		parts = value.NewArray(value.NewObject("type", "text", "text", cmp.Or(parts.Str(), message.Get("text").Str())))
	}
	for _, part := range parts.Items() {
		switch kind := part.Get("type").Str(); {
		case kind == "step-start":
			endStep()
		case kind == "text":
			if d.results != nil {
				endStep()
			}
			d.say(part.Get("text").Str())
		case part.Get("providerExecuted").True() || strings.HasPrefix(kind, "tool-approval-"):
		case kind == "tool-result" && part.Get("state") == nil:
			output := member(&part, "output", "result")
			failed := part.Get("isError").True() || ofType("error-text", "error-json", "execution-denied")(output)
			if ofType("text", "json", "content", "error-text", "error-json", "execution-denied")(output) {
				output = cmp.Or(member(output, "value", "reason"), output)
			}
			d.answer(part.Get("toolCallId"), part.Get("toolName"), output, failed)
		case kind == "dynamic-tool" || strings.HasPrefix(kind, "tool-"):
			d.vercelCall(cmp.Or(part.Get("toolInvocation"), &part))
		}
	}
	endStep()
	return events
}

// vercelCall adds a call, and its result if the part has come that far.
func (d *draft) vercelCall(part *value.Value) {
	id := member(part, "toolCallId", "id")
	function := cmp.Or(member(part, "function"), part)
	tool := cmp.Or(
		member(function, "toolName", "name"),
		value.NewString(strings.TrimPrefix(part.Get("type").Str(), "tool-")),
	)
	state := part.Get("state").Str()
	if state == "input-streaming" || state == "partial-call" { // not made yet
		return
	}
	d.call(id, tool, member(function, "input", "args", "rawInput", "arguments"))
	switch state {
	case "output-available", "result":
		d.answer(id, tool, member(part, "output", "result"), false)
	case "output-error":
		d.answer(id, tool, part.Get("errorText"), true)
	case "output-denied":
		d.answer(id, tool, part.Get("approval").Get("reason"), true)
	}
}
