package logs

import (
	"cmp"
	"errors"
	"slices"
	"strings"
	"sync/atomic"

	"github.com/callpact/callpact/internal/base/source"
	"github.com/callpact/callpact/internal/base/value"
	"github.com/callpact/callpact/internal/conversation"
	"github.com/callpact/callpact/internal/protocol"
	"github.com/callpact/callpact/internal/protocol/wire"
)

// A form is one way to write a message. Each message is told apart by itself, since logs mix them,
// and since a guard sees only a few at a time.
type form struct {
	claims func(message *value.Value) bool
	read   func(message *value.Value) []conversation.Event
}

// forms are tried in order. The last takes any message that has a role.
var forms = []form{
	{isLangChain, readLangChain},
	{isPydantic, readPydantic},
	{isResponsesItem, readResponsesItem},
	{isVercel, readVercel},
	{isGenAI, readGenAI},
	{isGemini, byCodec("gemini")},
	{isBedrock, readBedrock},
	{isAnthropic, byCodec("anthropic")},
	{isChat, readChat},
}

func formOf(message *value.Value) *form {
	for i := 0; message.Is(value.Object) && i < len(forms); i++ {
		if forms[i].claims(message) {
			return &forms[i]
		}
	}
	return nil
}

// Messages reads a list of messages in any known form: a whole conversation, or a few further ones. The events are
// for Conversation.Add. With an error, they are those of the messages that could be read.
func Messages(list *value.Value) ([]conversation.Event, error) {
	var s segment
	events := s.messages(list)
	if s.unread != nil {
		return events, errors.New(s.unread[0])
	}
	return events, nil
}

// lastTools are those that were read last, which the next line of a log nearly always repeats.
var lastTools atomic.Pointer[toolList]

type toolList struct {
	text  string
	tools []conversation.Tool
}

// Tools reads a list of tools in any known form. The result must not be changed.
func Tools(list *value.Value) []conversation.Tool {
	if len(list.Items()) == 0 || list.Text == "" {
		return readTools(list)
	}
	last := lastTools.Load()
	if last == nil || last.text != list.Text {
		last = &toolList{list.Text, slices.Clip(readTools(list))}
		lastTools.Store(last)
	}
	return last.tools
}

func readTools(list *value.Value) (tools []conversation.Tool) {
	for _, entry := range source.OneOrMore(decoded(list)) {
		entry := decoded(&entry)
		entry = cmp.Or(entry.Get("toolSpec"), entry)
		if schema := decoded(member(entry, "inputSchema", "parameters", "input_schema")); schema != nil {
			entry = entry.With("parameters", decoded(cmp.Or(member(schema, "json", "jsonSchema"), schema)))
		}
		name := "openai-chat"
		if member(entry, "functionDeclarations", "function_declarations") != nil {
			name = "gemini"
		} else if entry.Get("tools") != nil {
			name = "openai-responses"
		}
		tools = append(tools, protocol.ByName(name).Offered(value.NewObject("tools", entry))...)
	}
	return tools
}

func (s *segment) messages(list *value.Value) (events []conversation.Event) {
	items := source.OneOrMore(list)
	// One reply's texts and calls are items of their own in Responses. inReply is set after such a call.
	inReply := false
	for i := range items {
		message := decoded(&items[i])
		read := s.message(message, i+1)
		if len(read) == 0 {
			continue
		}
		isCallItem := read[0].Calls != nil && isResponsesItem(message)
		goesOn := isCallItem || inReply && read[0].Calls == nil
		if last := len(events) - 1; goesOn && len(read) == 1 && last >= 0 && areReplies(events[last], read[0]) {
			events[last].Join(read[0])
			inReply = true
			continue
		}
		events = append(slices.Grow(events, len(items)-i), read...)
		inReply = isCallItem
	}
	return events
}

// message reads the message that stands at that number in its list.
func (s *segment) message(message *value.Value, number int) []conversation.Event {
	if f := formOf(message); f != nil {
		return f.read(message)
	}
	if message.Is(value.String) {
		return []conversation.Event{{Kind: conversation.User, Text: message.Text}}
	}
	s.cannotRead("message %d, %s, is in no known form; give it a `role` and `content`", number, message.Brief())
	return nil
}

func areReplies(a, b conversation.Event) bool {
	return a.Kind == conversation.Assistant && b.Kind == conversation.Assistant
}

// isMessage tells a message from a record that has a role among its other keys.
func isMessage(v *value.Value) bool {
	return formOf(v) != nil && member(v, "messages", "startTime", "start_time", "attributes") == nil
}

// IsMessageList reports whether v is a bare list of messages.
func IsMessageList(v *value.Value) bool { return isMessage(v.At(0)) }

func byCodec(name string) func(*value.Value) []conversation.Event {
	return func(message *value.Value) []conversation.Event {
		return protocol.ByName(name).Messages([]value.Value{*message})
	}
}

// hasPart reports whether a list holds a part that passes the test.
func hasPart(list *value.Value, test func(part *value.Value) bool) bool {
	return slices.ContainsFunc(list.Items(), func(part value.Value) bool { return test(&part) })
}

func ofType(kinds ...string) func(*value.Value) bool {
	return func(part *value.Value) bool { return slices.Contains(kinds, part.Get("type").Str()) }
}

func isChat(message *value.Value) bool {
	return message.Get("role").Is(value.String) || message.Get("tool_calls").Is(value.Array)
}

func readChat(message *value.Value) []conversation.Event {
	if calls := message.Get("tool_calls"); calls.Is(value.String) {
		message = message.With("tool_calls", decoded(calls))
	}
	switch role := message.Get("role").Str(); {
	case message.Get("tool_call_id").Str() != "" && role != "tool":
		message = message.With("role", value.NewString("tool"))
	case role != standardRole(role):
		message = message.With("role", value.NewString(standardRole(role)))
	}
	return protocol.ByName("openai-chat").Messages([]value.Value{*message})
}

func standardRole(role string) string {
	role = strings.ToLower(role)
	switch role {
	case "", "ai", "model", "agent", "chatbot":
		return "assistant"
	case "developer":
		return "system"
	}
	return role
}

func isAnthropic(message *value.Value) bool {
	return message.Get("tool_calls") == nil && hasPart(message.Get("content"), ofType("tool_use", "tool_result"))
}

func isGemini(message *value.Value) bool {
	return message.Get("parts").Given() && message.Get("content") == nil
}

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
		if inner := member(&part, "text", "content", "parts"); inner != nil && !ofType("reasoning", "thinking")(&part) {
			d.say(prose(inner))
		}
		d.say(part.Str())
	}
	return strings.Join(d.texts, "\n")
}
