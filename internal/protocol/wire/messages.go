package wire

import (
	"github.com/callpact/callpact/internal/base/value"
	"github.com/callpact/callpact/internal/conversation"
)

// Messages returns all that a request shows a model.
func Messages(c Codec, request *value.Value) []conversation.Event {
	var events []conversation.Event
	if instructions := c.Instructions(request); instructions != "" {
		events = append(events, conversation.Event{Kind: conversation.System, Text: ValidUnicode(instructions)})
	}
	items := request.Get(c.ItemsKey())
	if items.Given() && items.Kind != value.Array {
		items = value.NewArray(items)
	}
	if events == nil {
		return c.Messages(items.Items())
	}
	return append(events, c.Messages(items.Items())...)
}

// Said returns a message's event. Any role but these is the user's.
func Said(role, text string, calls []conversation.Call) conversation.Event {
	e := conversation.Event{Kind: conversation.User, Text: ValidUnicode(text)}
	switch role {
	case "system", "developer":
		e.Kind = conversation.System
	case "assistant", "model":
		e.Kind, e.Calls = conversation.Assistant, calls
	}
	return e
}

// AppendMixed adds a message that may hold results as well as words. The results come first.
func AppendMixed(events, results []conversation.Event, message conversation.Event) []conversation.Event {
	events = append(events, results...)
	if results != nil && message.Text == "" && message.Calls == nil {
		return events
	}
	return append(events, message)
}

// ToolResult returns a result's event.
func ToolResult(callID, tool, text string, isError bool) conversation.Event {
	return conversation.Event{Kind: conversation.ToolResult, CallID: callID, Tool: tool, Text: text, IsError: isError}
}

// AppendCall adds a call that is an item of its own to the reply that it follows.
func AppendCall(events []conversation.Event, call conversation.Call) []conversation.Event {
	if len(events) == 0 || events[len(events)-1].Kind != conversation.Assistant {
		events = append(events, Said("assistant", "", nil))
	}
	reply := &events[len(events)-1]
	reply.Calls = append(reply.Calls, call)
	return events
}
