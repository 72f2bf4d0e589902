package logs

import (
	"strings"

	"github.com/callpact/callpact/internal/base/source"
	"github.com/callpact/callpact/internal/base/value"
	"github.com/callpact/callpact/internal/conversation"
	"github.com/callpact/callpact/internal/protocol"
	"github.com/callpact/callpact/internal/protocol/wire"
)

// draft collects a message that comes in parts.
type draft struct {
	texts   []string
	calls   []conversation.Call
	results []conversation.Event
}

func (d *draft) say(text string) {
	if text != "" {
		d.texts = append(d.texts, text)
	}
}

func (d *draft) call(id, tool, arguments *value.Value) {
	call := wire.NewCall(tool.Str(), arguments)
	call.ID = written(id)
	d.calls = append(d.calls, call)
}

// callEach adds the entries of a list of calls, whose name may stand in a `function`, or be that.
func (d *draft) callEach(entries []value.Value) {
	for _, entry := range entries {
		function := &entry
		if entry.Get("function").Is(value.Object) {
			function = entry.Get("function")
		}
		d.call(entry.Get("id"), member(function, "name", "function"), member(function, "args", "arguments", "input"))
	}
}

func (d *draft) answer(id, tool, result *value.Value, failed bool) {
	d.results = append(d.results, conversation.Event{
		Kind:    conversation.ToolResult,
		CallID:  written(id),
		Tool:    tool.Str(),
		Text:    resultText(result),
		IsError: failed,
	})
}

// events returns the message. An assistant's results answer its own calls, and anyone else's come before their words.
func (d *draft) events(role string) []conversation.Event {
	e := conversation.Event{Kind: conversation.User, Text: strings.Join(d.texts, "\n"), Calls: d.calls}
	role = standardRole(role)
	switch {
	case d.results != nil && d.texts == nil && d.calls == nil:
		return d.results
	case role == "assistant" || d.calls != nil:
		e.Kind = conversation.Assistant
		return append([]conversation.Event{e}, d.results...)
	case role == "system":
		e.Kind = conversation.System
	}
	return append(d.results, e)
}

// resultText returns what a tool said: its text, the text of its parts, or else its JSON.
func resultText(result *value.Value) string {
	if !result.Given() || result.Kind == value.String {
		return result.Str()
	}
	return protocol.ByName("openai-chat").Messages([]value.Value{*value.NewObject("role", "tool", "content", result)})[0].Text
}

// prose returns the text of a string, of parts, or of a message that holds either.
func prose(content *value.Value) string {
	var d draft
	for _, part := range source.OneOrMore(content) {
		if inner := member(&part, "text", "content", "parts", "guardContent"); inner != nil && !ofType("reasoning", "thinking")(&part) {
			d.say(prose(inner))
		}
		d.say(part.Str())
	}
	return strings.Join(d.texts, "\n")
}
