package responses

import (
	"cmp"

	"github.com/callpact/callpact/internal/base/value"
	"github.com/callpact/callpact/internal/conversation"
	"github.com/callpact/callpact/internal/protocol/openai"
	"github.com/callpact/callpact/internal/protocol/wire"
)

func isCustomCall(item *value.Value) bool { return item.Get("type").Str() == "custom_tool_call" }

// isCallItem reports whether an item asks the client to run a tool that it has defined.
func isCallItem(item *value.Value) bool {
	return item.Get("type").Str() == "function_call" || isCustomCall(item)
}

func (c Codec) Decode(status int, body string) wire.Reply { return wire.Decode(c, status, body) }
func (Codec) NewAssembler() wire.Assembler                { return new(assembler) }

func (Codec) HoldsArguments(parent, member *value.Value) bool {
	if member.Key == "delta" {
		return parent.Get("type").Str() == "response.function_call_arguments.delta"
	}
	return member.Key == "arguments" || member.Key == "input"
}

func (Codec) NestedError(event *value.Value) *value.Value { return event.Get("response").Get("error") }

type assembler struct {
	stream responseStream
	// closing is the event that ended the response. What follows it is not read.
	closing *value.Value
	// hasText says that a frame has given text, which later ones repeat.
	hasText bool
}

func isResponse(event *value.Value) bool {
	return event.Get("output").Is(value.Array) || event.Get("object").Str() == "response"
}

func completes(event *value.Value) bool {
	kind := event.Get("type").Str()
	return kind == "response.completed" || kind == "response.incomplete" || kind == "response.done"
}

func fails(event *value.Value) bool {
	kind := event.Get("type").Str()
	return kind == "response.failed" || kind == "response.cancelled" || kind == "response.error"
}

func (a *assembler) Add(event *value.Value) {
	switch {
	case a.closing != nil:
	case completes(event) || fails(event) || isResponse(event):
		a.closing = event
	default:
		a.stream.add(event)
	}
}

func (a *assembler) Reply(s wire.Stream) wire.Reply {
	switch event := a.closing; {
	case event == nil && s.Streamed:
		return wire.CutOff()
	case event == nil:
		return wire.Foreign(Codec{}, s)
	case completes(event):
		return readResponse(event.Get("response"), &a.stream)
	case fails(event):
		bare := value.NewString("the server sent " + event.Get("type").Str())
		return wire.Failed(cmp.Or(wire.ErrorIn(event.Get("response")), bare))
	}
	return readResponse(a.closing, &a.stream)
}

func readResponse(response *value.Value, stream *responseStream) wire.Reply {
	if failure := wire.ErrorIn(response); failure != nil {
		return wire.Failed(failure)
	}
	reply := readOutput(response.Get("output").Items())
	// The closing event should repeat the whole output, but some servers leave all or part of it out.
	if streamed := readOutput(stream.output()); saysMore(streamed, reply) {
		reply = streamed
	}
	status := response.Get("status").Str()
	isPending := status == "queued" || status == "in_progress"
	if status == "failed" || status == "cancelled" || isPending && len(reply.Turn) == 0 {
		return wire.Reply{Error: "the response has the status " + status}
	}
	if reason := response.Get("incomplete_details").Get("reason").Str(); reason != "" || status == "incomplete" {
		reply.End(cmp.Or(reason, "incomplete"), conversation.Interrupted)
	} else {
		reply.End(status, conversation.Complete)
	}
	if wire.EndsInOpenCall(reply.Calls) {
		last := &reply.Turn[len(reply.Turn)-1]
		reply.EndsInCall = isCallItem(last) && last.Get("status").Str() != "completed"
	}
	usage := response.Get("usage")
	reply.InputTokens = usage.Get("input_tokens").IntOr(0)
	reply.OutputTokens = usage.Get("output_tokens").IntOr(0)
	return reply
}

func saysMore(a, b wire.Reply) bool {
	if len(a.Calls) != len(b.Calls) {
		return len(a.Calls) > len(b.Calls)
	}
	for i := range a.Calls {
		if a.Calls[i].Raw != "" && b.Calls[i].Raw == "" {
			return true
		}
	}
	return a.Calls == nil && a.Text != "" && b.Text == ""
}

func readOutput(items []value.Value) wire.Reply {
	reply := wire.Reply{Turn: items}
	var text wire.Fragments
	for i := range items {
		item := &items[i]
		if isCallItem(item) {
			arguments := wire.ArgumentsIn(item, argumentKey(item))
			reply.Calls = append(
				reply.Calls,
				openai.Call(item, item.Get("call_id").Str(), item.Get("name").Str(), arguments, isCustomCall(item)),
			)
		} else if isBuiltInCall(item) {
			reply.Calls = append(reply.Calls, builtInCall(item))
		} else if item.Get("type").Str() == "message" {
			text.Add(wire.TextOf(item, "content"))
		}
	}
	reply.Text = text.String()
	return reply
}

func argumentKey(item *value.Value) string {
	if isCustomCall(item) {
		return "input"
	}
	return "arguments"
}
