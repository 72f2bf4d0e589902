package check

import (
	"cmp"
	"slices"

	"github.com/callpact/callpact/internal/base/value"
	"github.com/callpact/callpact/internal/conversation"
	"github.com/callpact/callpact/internal/format/logs"
	"github.com/callpact/callpact/internal/format/suite"
	"github.com/callpact/callpact/internal/format/transcript"
	"github.com/callpact/callpact/internal/protocol"
	"github.com/callpact/callpact/internal/protocol/wire"
)

// Transcript returns a line as `import` stores it, for a suite of that mode. Its history comes as turns that are not
// judged.
func (l Line) Transcript(mode, model string) (*transcript.Transcript, error) {
	t := &transcript.Transcript{Task: value.NewObject("prompt", l.Get("prompt").Str())}
	if l.Logged != nil {
		t.Log = l.Text
		return t, l.refusePrompted(mode)
	}
	mode, request := cmp.Or(l.Get("mode").Str(), mode), l.Request()
	codec, err := l.Codec()
	if err != nil && l.IsExchange() {
		return nil, err
	}
	records := append(slices.Clone(l.Get("history").Items()), *l.Value)
	for i, record := range records {
		var turn *transcript.Turn
		switch isHistory := i < len(records)-1; {
		case isHistory || !l.IsExchange():
			turn = appendAuthored(t, &record, mode, model)
			turn.History = isHistory
		case request == nil:
			turn = t.Append(
				transcript.BareContext(codec.Name(), model, wire.StyleOf(mode, codec, nil)),
				nil,
				l.Response(),
			)
		default:
			turn = t.Observe(
				wire.Exchange{
					Codec:    codec,
					Model:    model,
					Request:  request,
					Stream:   request.Get("stream").True(),
					Response: l.Response(),
				},
				mode,
			)
		}
		if result := conversation.ResultOf(record.Get("result")); result != nil {
			turn.Runs = []transcript.ToolRun{
				{Call: 1, Source: transcript.FromAgent, Attempts: []value.Value{*result.Value()}},
			}
			if turn.Context.Suite == nil {
				turn.Runs[0].Source = transcript.FromLine
			}
		}
	}
	if last := &t.Turns[len(t.Turns)-1]; !l.IsExchange() && request != nil && err == nil {
		// The call never travelled in that protocol, so only the request's tools go with it.
		last.Context.Suite = nil
		last.Context.Request = protocol.ByName(transcript.AuthoredProtocol).
			Envelope(wire.Setup{Style: wire.Tools, Tools: codec.Offered(request)})
		for i := range last.Runs {
			last.Runs[i].Source = transcript.FromLine
		}
	}
	return t, nil
}

func appendAuthored(t *transcript.Transcript, record *value.Value, mode, model string) *transcript.Turn {
	step := value.NewObject("tool", record.Get("tool"), "arguments", record.Get("arguments"))
	style := wire.Tools
	if arguments := record.Get("arguments"); arguments.Is(value.Object) {
		step = step.With("arguments", value.Verbatim(arguments.Text))
	}
	if !record.Get("tool").Given() {
		step, style = value.NewObject("text", record.Get("text")), wire.Text
	} else if mode == suite.Constrained {
		style = wire.StrictTools
	}
	return t.Append(
		transcript.BareContext(transcript.AuthoredProtocol, model, style),
		nil,
		transcript.Authored(model, []value.Value{*step}),
	)
}

// call returns the conversation in a line that is one call or text, without the cost of a transcript.
func (l Line) call(mode string, wantsAnswer bool) *conversation.Conversation {
	talk := &conversation.Conversation{}
	history := l.Get("history").Items()
	add := func(record *value.Value, e conversation.Event) {
		if talk.Add(e); record.Get("result").Given() && len(e.Calls) > 0 {
			talk.Add(conversation.Event{
				Kind:   conversation.ToolResult,
				Call:   talk.Calls() - len(e.Calls) + 1,
				Result: conversation.ResultOf(record.Get("result")),
			})
		}
	}
	called := func(record *value.Value) []conversation.Call {
		return []conversation.Call{wire.NewCall(record.Get("tool").Str(), record.Get("arguments"))}
	}
	for i := range history {
		add(&history[i], conversation.Event{Kind: conversation.Assistant, Calls: called(&history[i]), History: true})
	}
	e := conversation.Event{
		Kind:  conversation.Assistant,
		Reply: &conversation.Reply{Strict: cmp.Or(l.Get("mode").Str(), mode) == suite.Constrained},
	}
	if l.Get("tool").Given() {
		e.Calls = called(l.Value)
	} else {
		reply := wire.Reply{Text: l.Get("text").Text, Calls: wire.PromptedCalls(l.Get("text").Text, len(history) > 0)}
		e.Reply.Final = reply.Final(wire.Text, wantsAnswer, func(string) bool { return false })
		e.Text, e.Calls = reply.Text, reply.Calls
	}
	add(l.Value, e)
	return talk
}

// refusePrompted keeps a log from passing whose calls stand where they are not read.
func (l Line) refusePrompted(mode string) error {
	if mode != suite.Prompted {
		return nil
	}
	if err := logs.RefusePrompted(l.Logged.Events); err != nil {
		return l.Fault("", "%v", err)
	}
	return nil
}
