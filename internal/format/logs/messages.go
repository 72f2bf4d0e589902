package logs

import (
	"errors"
	"slices"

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
	{isLlamaIndex, readLlamaIndex},
	{isLangChain, readLangChain},
	{isPydantic, readPydantic},
	{isInteractionStep, byCodec("gemini-interactions")},
	{isResponsesItem, readResponsesItem},
	{isVercel, readVercel},
	{isGenAI, readGenAI},
	{isGemini, byCodec("gemini")},
	{isBedrock, byCodec("bedrock-converse")},
	{isAnthropic, byCodec("anthropic")},
	{isChat, readChat},
}

func formOf(message *value.Value) *form {
	if _, isPlain := wire.PlainCalls(message); isPlain {
		return &forms[len(forms)-1]
	}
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
	s.approvals.apply(events)
	if s.unread != nil {
		return events, errors.New(s.unread[0])
	}
	return events, nil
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
		isCallItem := read[0].Calls != nil && isResponsesItem(message) // or a step of Interactions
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
	if message.Is(value.String) {
		if isWrittenMessage(message.Text) {
			s.cannotRead(
				"message %d, %s, is an object that was printed as text; log it as JSON",
				number,
				message.Brief(),
			)
			return nil
		}
		return []conversation.Event{{Kind: conversation.User, Text: message.Text}}
	}
	message, known := withStandardRole(message)
	if !known {
		const words = "message %d has the unknown role %s; make it user, assistant, system or tool"
		s.cannotRead(words, number, message.Get("role").Brief())
		return nil
	}
	message = withWrittenParts(message)
	f := formOf(message)
	if f == nil {
		s.cannotRead("message %d, %s, is in no known form; give it a `role` and `content`", number, message.Brief())
		return nil
	}
	s.approvals.note(message)
	events := f.read(message)
	if problem := account(message, events); problem != "" {
		s.cannotRead("message %d %s", number, problem)
		return nil
	}
	return events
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

func isAnthropic(message *value.Value) bool {
	return message.Get("tool_calls") == nil && hasPart(message.Get("content"), ofType("tool_use", "tool_result"))
}

func isGemini(message *value.Value) bool {
	return message.Get("parts").Given() && message.Get("content") == nil
}
