package wire

import (
	"github.com/callpact/callpact/internal/base/value"
	"github.com/callpact/callpact/internal/conversation"
)

// Read decodes a response and then reads its text as the style has it. Later says that this is
// not the conversation's first turn, and offered whether a name is that of an offered tool.
func Read(c Codec, style Style, status int, body string, later bool, offered func(string) bool) Reply {
	return c.Decode(status, body).As(style, later, offered)
}

// As is Read for a reply that has been decoded.
func (r Reply) As(style Style, later bool, offered func(string) bool) Reply {
	switch {
	case r.Error != "" || r.isReported():
		return r
	case r.isEmptied():
		r.Error = r.Trouble() + " before any call or text; " + r.Ending.Remedy()
	case style.InText():
		// A native call answers no prompt of this style, but it is not the prose that ends a talk.
		mayEnd := (later || style == SchemaText && isAnswer(r.written)) && len(r.Calls) == 0
		r.Calls = PromptedCalls(r.written, mayEnd)
		r.EndsInCall = false
	case len(r.Calls) > 0:
		r.offers = offered
	default:
		r.Calls = callsLeftIn(r.written, offered)
		if r.Calls == nil && r.Announced {
			r.Calls = []conversation.Call{
				{Fault: newFault(conversation.FaultMissing, "the finish reason announces a tool call, and none came")},
			}
		}
		r.noteDropped()
	}
	r.voidCalls()
	return r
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
