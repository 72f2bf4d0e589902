package ollama

import (
	"github.com/callpact/callpact/internal/base/value"
	"github.com/callpact/callpact/internal/conversation"
	"github.com/callpact/callpact/internal/protocol/chat"
	"github.com/callpact/callpact/internal/protocol/wire"
)

func (c Codec) Decode(status int, body string) wire.Reply { return wire.Decode(c, status, body) }
func (Codec) NewAssembler() wire.Assembler                { return new(assembler) }

// assembler reads one line or many alike: each holds whole calls, and the last is done.
type assembler struct {
	reply wire.Reply
	text  wire.Fragments
	last  *value.Value
}

func (a *assembler) Add(line *value.Value) {
	if message := line.Get("message"); message.Is(value.Object) {
		a.text.Add(wire.TextOf(message, "content"))
		a.reply.Calls = append(a.reply.Calls, chat.Calls(message)...)
		a.reply.Turn = append(a.reply.Turn, *message)
	}
	if line.Get("done").True() {
		a.last = line
	}
}

func (a *assembler) Holds(line *value.Value) wire.Content {
	message := line.Get("message")
	return wire.Content{
		Text:    wire.TextOf(message, "content"),
		Call:    chat.HasCalls(message),
		End:     line.Get("done").True(),
		Usage:   wire.Member(line, "prompt_eval_count", "eval_count") != nil,
		Unknown: !message.Is(value.Object) && line.Get("done") == nil,
	}
}

func (a *assembler) Reply(s wire.Stream) wire.Reply {
	reply, last := a.reply, a.last
	switch {
	case last != nil:
	case reply.Turn == nil:
		return wire.Foreign(Codec{}, s)
	case s.Streamed || s.First.Get("done") != nil:
		return wire.CutOff()
	default:
		last = s.First
	}
	reason := last.Get("done_reason").Str()
	reply.Text = a.text.String()
	reply.InMessages = true
	reply.Announced = reason == "tool_calls"
	reply.End(reason, conversation.Complete)
	reply.InputTokens = last.Get("prompt_eval_count").IntOr(0)
	reply.OutputTokens = last.Get("eval_count").IntOr(0)
	reply.Swallowed = chat.IsSwallowed(&reply)
	return reply
}
