package recorded

import (
	"strings"

	"github.com/callpact/callpact/internal/base/value"
	"github.com/callpact/callpact/internal/contract"
	"github.com/callpact/callpact/internal/contract/judge"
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
		talk.Add(shadowReply(t, i, c))
	}
	return talk
}

// shadowReply reads the model's answer to one step.
func shadowReply(t *transcript.Transcript, index int, c *contract.Contract) conversation.Event {
	turn := &t.Turns[index]
	context := turn.Context
	about := aboutShadow(turn, t.Shadow.Steps[index])
	aliases := aliasesOf(context)
	offered := func(name string) bool {
		if tool, isAlias := aliases.Meant(name); isAlias {
			name = tool.Name
		}
		return c.IsOnOffer(name, about)
	}
	mayBeProse := index > 0 || t.Task.Get("turns") != nil
	reply := wire.Read(context.Codec(), context.Style, turn.Status, turn.Body, mayBeProse, offered)
	about.Error = reply.Error
	about.Ending = reply.Ending
	about.Final = reply.Final(context.Style, c != nil && c.Answer != nil, offered)
	for i, call := range reply.Calls {
		if tool, isAlias := aliases.Meant(call.Tool); isAlias {
			reply.Calls[i].Tool = tool.Name
			reply.Calls[i].Namespace = tool.Namespace
		}
	}
	return conversation.Event{Kind: conversation.Assistant, Text: reply.Text, Calls: reply.Calls, Reply: about}
}

func aliasesOf(context *transcript.Context) wire.Aliases {
	return wire.Aliases{Codec: context.Codec(), Tools: Tools(wire.Member(context.Suite, "offered", "tools"))}
}

// aboutShadow returns what is known of an answer before its body is read.
func aboutShadow(turn *transcript.Turn, step transcript.Step) *conversation.Reply {
	context := turn.Context
	requested := context.Suite.Get("offered")
	about := &conversation.Reply{
		Model:        context.Model,
		Strict:       context.Style == wire.StrictTools,
		Offered:      Tools(requested),
		InputTokens:  turn.InputTokens,
		OutputTokens: turn.OutputTokens,
		ElapsedMS:    int(turn.Elapsed.Milliseconds()),
		Shadows:      conversation.Turns{First: step.Turn, Count: step.Replies},
	}
	if about.Strict && about.Offered != nil { // as they were adapted, with null for what is optional
		about.Offered = context.Codec().Offered(context.Request)
		aliases := aliasesOf(context)
		for i, sent := range about.Offered {
			if tool, isAlias := aliases.Meant(sent.Name); isAlias {
				about.Offered[i].Name = tool.Name
				about.Offered[i].Namespace = tool.Namespace
			}
		}
	}
	if answer := context.Suite.Get("answer"); answer != nil {
		about.Format = &conversation.Tool{Strict: about.Strict}
		if requested != nil {
			about.Format.Parameters = answer
		}
	}
	return about
}

// OfCase is Conversation for a case's transcript.
func OfCase(t *transcript.Transcript, s *suite.Suite, c *suite.Case) (*conversation.Conversation, error) {
	return NewCaseReader(t, s, c).all()
}

// Tools reads tools as a context keeps them: by name, each with its description and parameters.
func Tools(byName *value.Value) (tools []conversation.Tool) {
	for _, tool := range byName.Members() {
		namespace := tool.Get("namespace").Str()
		tools = append(tools, conversation.Tool{
			Name:        strings.TrimPrefix(tool.Key, conversation.Qualified(namespace, "")),
			Namespace:   namespace,
			Description: tool.Get("description").Str(),
			Parameters:  tool.Get("parameters"),
		})
	}
	return tools
}

// trials returns each answer of a sweep with the history that it answered.
func trials(t *transcript.Transcript, c *contract.Contract) (all []judge.Faulted) {
	var soFar []conversation.Event
	for i, step := range t.Shadow.Steps {
		soFar = append(soFar, step.Events()...)
		all = append(all, judge.Faulted{
			History: step.WithFault(soFar),
			Reply:   shadowReply(t, i, c),
			Call:    step.Call,
			Fault:   step.Fault,
		})
	}
	return all
}
