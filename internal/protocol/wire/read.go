package wire

import (
	"github.com/callpact/callpact/internal/base/value"
	"github.com/callpact/callpact/internal/conversation"
)

// Read decodes a response and then reads its text as the style has it. Later says that this is
// not the conversation's first turn, and offered whether a name is that of an offered tool.
func Read(c Codec, style Style, status int, body string, later bool, offered func(string) bool) Reply {
	reply := c.Decode(status, body)
	switch {
	case reply.Error != "" || reply.isReported():
		return reply
	case reply.isEmptied():
		reply.Error = reply.Trouble() + " before any call or text; " + reply.Ending.Remedy()
	case style.InText():
		// A native call answers no prompt of this style, but it is not the prose that ends a talk.
		mayEnd := (later || style == SchemaText && isAnswer(reply.written)) && len(reply.Calls) == 0
		reply.Calls = PromptedCalls(reply.written, mayEnd)
		reply.EndsInCall = false
	case len(reply.Calls) > 0:
		reply.offers = offered
	default:
		reply.Calls = callsLeftIn(reply.written, offered)
		if reply.Calls == nil && reply.Announced {
			reply.Calls = []conversation.Call{
				{Fault: newFault(conversation.FaultMissing, "the finish reason announces a tool call, and none came")},
			}
		}
		reply.noteDropped()
	}
	reply.voidCalls()
	return reply
}

func (r *Reply) isReported() bool {
	return len(r.Calls) == 1 && r.Calls[0].Fault != nil && r.Calls[0].Fault.Code == conversation.FaultReported
}

// StyleOf returns how calls travel in a suite's mode, given the request, which may be nil.
func StyleOf(mode string, codec Codec, request *value.Value) Style {
	switch {
	case mode == "prompted":
		return Text
	case mode != "constrained":
		return Tools
	case codec != nil && request.Get(codec.Traits().ToolsKey) == nil && codec.ConstrainsText(request):
		return SchemaText
	}
	return StrictTools
}
