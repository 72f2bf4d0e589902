package replay

import (
	"context"

	"github.com/callpact/callpact/internal/base/value"
	"github.com/callpact/callpact/internal/contract"
	"github.com/callpact/callpact/internal/contract/judge"
	"github.com/callpact/callpact/internal/conversation"
	"github.com/callpact/callpact/internal/protocol/wire"
)

// judge gives the judge a call after its history, and its result if there is one.
func (v *Validator) judge(ctx context.Context, call Call, result *Result) judge.Call {
	events := make([]conversation.Event, 0, 2*len(call.History)+2)
	for _, step := range call.History {
		events = step.appendTo(events)
	}
	events = append(events, callEvent(call.Tool, call.Arguments))
	if result != nil {
		events = append(events, result.event())
	}
	options := judge.Options{Lookups: map[string]contract.Lookup{}}
	options.Intent, _ = value.Parse(string(call.Intent)) // one that cannot be read is absent, and its rules say so
	for name, lookup := range v.lookups {
		options.Lookups[name] = func(entry *value.Value) (bool, error) { return lookup(ctx, entry.Text) }
	}
	calls, _ := judge.Live(&v.suite.Contract, options).TakeLast(events) // NewValidator has compiled every schema
	return calls[len(calls)-1]
}

func (s Step) appendTo(events []conversation.Event) []conversation.Event {
	message := conversation.Event{Kind: conversation.Assistant, Text: s.Text}
	switch s.Role {
	case "system":
		message.Kind = conversation.System
	case "user":
		message.Kind = conversation.User
	}
	isMessage := s.Role != "" || s.Text != ""
	if isMessage {
		events = append(events, message)
	}
	if s.Tool != "" || !isMessage {
		events = append(events, callEvent(s.Tool, s.Arguments), s.Result.event())
	}
	return events
}

func callEvent(tool, arguments string) conversation.Event {
	call := wire.NewCall(tool, value.NewString(arguments))
	return conversation.Event{Kind: conversation.Assistant, Calls: []conversation.Call{call}}
}

func (r Result) event() conversation.Event {
	result := conversation.ResultOfText(string(r.Payload), r.Error != "")
	result.Error = r.Error
	result.Partial = r.Partial
	result.Attempt = max(r.Attempt, 1)
	result.ContractVersion = value.UnlessZero(r.ContractVersion)
	return conversation.Event{
		Kind:      conversation.ToolResult,
		Text:      string(r.Payload),
		Result:    result,
		Unflagged: r.Error == "",
	}
}
