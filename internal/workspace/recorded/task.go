package recorded

import (
	"cmp"

	"github.com/callpact/callpact/internal/base/value"
	"github.com/callpact/callpact/internal/conversation"
	"github.com/callpact/callpact/internal/format/suite"
	"github.com/callpact/callpact/internal/format/transcript"
	"github.com/callpact/callpact/internal/protocol/wire"
)

// Task returns what a case gives a model, in the form that transcripts keep.
func Task(c *suite.Case) *value.Value {
	list := func(messages []suite.Message) *value.Value {
		if len(messages) == 0 {
			return nil
		}
		return value.Map(messages, suite.Message.Value)
	}
	return value.NewObject(
		"earlier", list(c.Earlier),
		"prompt", c.Prompt,
		"parts", c.Opening().Value().Get("parts"),
		"turns", list(c.Later),
		"faults", c.Faults,
	)
}

// NewCaseReader is NewReader for a case's transcript. A script's holds no words of the user's, so today's stand in.
func NewCaseReader(t *transcript.Transcript, s *suite.Suite, c *suite.Case) *Reader {
	r := NewReader(t, s.Declared())
	if t.Origin == transcript.Scripted && s != nil {
		r.task, r.system = Task(c), s.System
	}
	return r
}

// addTask adds what callpact itself asked.
func (r *Reader) addTask(context *transcript.Context) {
	if system := cmp.Or(context.Suite.Get("system").Str(), r.system); system != "" {
		r.Add(conversation.Event{Kind: conversation.System, Text: system})
	}
	for _, message := range r.task.Get("earlier").Items() {
		r.Add(EarlierEvents(&message, r.Calls())...)
	}
	if prompt := r.task.Get("prompt").Str(); prompt != "" || r.task.Get("parts") != nil {
		r.Add(conversation.Event{Kind: conversation.User, Text: prompt})
	}
}

// addUserTurn adds the user's next turn, if there is one and the model has answered the last in prose.
func (r *Reader) addUserTurn() {
	if next := r.task.Get("turns").At(r.userTurn); next != nil && r.Calls() == r.callsBefore {
		r.userTurn++
		r.Add(conversation.Event{Kind: conversation.User, Text: next.Get("content").Str()})
	}
}

// userTurns returns the texts of the turns that were recorded, or the case's for what another tool recorded.
func userTurns(t *transcript.Transcript, c *suite.Case) []string {
	if t.Origin == transcript.Imported || t.Origin == transcript.Scripted {
		return c.UserTurns()
	}
	texts := []string{t.Task.Get("prompt").Str()}
	for _, turn := range t.Task.Get("turns").Items() {
		texts = append(texts, turn.Get("content").Str())
	}
	return texts
}

// EarlierEvents returns one of a task's earlier messages, with its calls and their results.
func EarlierEvents(message *value.Value, callsBefore int) []conversation.Event {
	said := wire.Said(message.Get("role").Str(), message.Get("content").Str(), nil)
	said.History = said.Kind == conversation.Assistant
	var results []conversation.Event
	for i, call := range message.Get("calls").Items() {
		arguments := cmp.Or(call.Get("arguments"), value.NewObject())
		said.Calls = append(said.Calls, conversation.Call{Tool: call.Get("tool").Str(), Arguments: arguments})
		if result := call.Get("result"); result != nil {
			e := conversation.Event{Kind: conversation.ToolResult, Call: callsBefore + i + 1, Text: result.Text}
			if !result.Is(value.String) {
				e.Text = result.JSON()
			}
			e.IsError = call.Get("failed").True()
			results = append(results, e)
		}
	}
	return append([]conversation.Event{said}, results...)
}
