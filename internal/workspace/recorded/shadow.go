package recorded

import (
	"slices"

	"github.com/callpact/callpact/internal/base/value"
	"github.com/callpact/callpact/internal/contract"
	"github.com/callpact/callpact/internal/conversation"
	"github.com/callpact/callpact/internal/format/suite"
	"github.com/callpact/callpact/internal/format/transcript"
	"github.com/callpact/callpact/internal/protocol/wire"
)

// shadowed returns the other run's conversation as history, with the model's reply at each of its steps.
func shadowed(t *transcript.Transcript, c *contract.Contract) *conversation.Conversation {
	talk := &conversation.Conversation{}
	var numbers []int // in talk, of the other run's calls
	for i, step := range t.Shadow.Steps {
		for _, e := range step.Events() {
			for j := range e.Calls {
				numbers = append(numbers, talk.Calls()+j+1)
			}
			if e.Kind != conversation.ToolResult {
				talk.Add(e)
			} else if e.Call >= 1 && e.Call <= len(numbers) {
				e.Call = numbers[e.Call-1]
				talk.Add(e)
			}
		}
		turn := &t.Turns[i]
		context := turn.Context
		about := &conversation.Reply{
			Model: context.Model, Strict: context.Style == wire.StrictTools, Offered: Tools(context.Suite.Get("offered")),
			InputTokens: turn.InputTokens, OutputTokens: turn.OutputTokens, ElapsedMS: int(turn.Elapsed.Milliseconds()),
			Shadows: conversation.Turns{First: step.Turn, Count: step.Replies},
		}
		if about.Strict && about.Offered != nil { // as they were adapted, with null for what is optional
			about.Offered = context.Codec().Offered(context.Request)
		}
		offered := func(name string) bool {
			return about.Offered == nil && c != nil && c.Tool(name) != nil ||
				slices.ContainsFunc(about.Offered, func(tool conversation.Tool) bool { return tool.Name == name })
		}
		reply := wire.Read(context.Codec(), context.Style, turn.Status, turn.Body, i > 0 || t.Task.Get("turns") != nil, offered)
		if asked := context.Suite.Get("answer"); asked != nil {
			if about.Format = (&conversation.Tool{Strict: about.Strict}); context.Suite.Get("offered") != nil {
				about.Format.Parameters = asked
			}
		}
		about.Error, about.Ending, about.Final = reply.Error, reply.Ending, reply.Final(context.Style, c != nil && c.Answer != nil, offered)
		talk.Add(conversation.Event{Kind: conversation.Assistant, Text: reply.Text, Calls: reply.Calls, Reply: about})
	}
	return talk
}

// OfCase is Conversation for a case's transcript.
func OfCase(t *transcript.Transcript, s *suite.Suite, c *suite.Case) (*conversation.Conversation, error) {
	return NewCaseReader(t, s, c).all()
}

// Tools reads tools as a context keeps them: by name, each with its description and parameters.
func Tools(byName *value.Value) (tools []conversation.Tool) {
	for _, tool := range byName.Members() {
		tools = append(tools, conversation.Tool{Name: tool.Key, Description: tool.Get("description").Str(), Parameters: tool.Get("parameters")})
	}
	return tools
}
