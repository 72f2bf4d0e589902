package wire

import "strings"

// Read decodes a response and then reads its text as the style has it. Later says that this is
// not the conversation's first turn, and offered whether a name is that of an offered tool.
func Read(c Codec, style Style, status int, body string, later bool, offered func(string) bool) Reply {
	reply := c.Decode(status, body)
	switch {
	case reply.Error != "" || reply.isReported():
	case style.InText():
		// A native call answers no prompt of this style, but it is not the prose that ends a talk.
		mayEnd := (later || style == SchemaText && isAnswer(reply.written)) && len(reply.Calls) == 0
		reply.Calls = PromptedCalls(reply.written, mayEnd)
	case len(reply.Calls) > 0:
		for i := range reply.Calls {
			call := &reply.Calls[i]
			call.misnamed = strings.Map(nameRune, call.Tool) != call.Tool && !offered(call.Tool)
		}
	default:
		reply.Calls = callsLeftIn(reply.written, offered)
		if reply.Calls == nil && reply.announced {
			reply.Calls = []Call{{Fault: &Fault{FaultMissing, "the finish reason announces a tool call, and none came"}}}
		}
	}
	return reply
}

func (r *Reply) isReported() bool {
	return len(r.Calls) == 1 && r.Calls[0].Fault != nil && r.Calls[0].Fault.Code == FaultReported
}
