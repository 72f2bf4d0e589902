package recorded

import (
	"sync/atomic"

	"github.com/callpact/callpact/internal/base/value"
	"github.com/callpact/callpact/internal/contract"
	"github.com/callpact/callpact/internal/conversation"
	"github.com/callpact/callpact/internal/format/transcript"
	"github.com/callpact/callpact/internal/protocol"
	"github.com/callpact/callpact/internal/protocol/wire"
)

// noMembers stands for a request that is not known.
var noMembers = value.NewObject()

// OfResponse returns the conversation of a transcript that would hold this response alone, without the cost of one.
func OfResponse(
	codec wire.Codec,
	style wire.Style,
	response wire.Response,
	c *contract.Contract,
) *conversation.Conversation {
	context := transcript.Context{Protocol: codec.Name(), Style: style, Suite: noMembers, Request: noMembers}
	about := &conversation.Reply{Strict: style == wire.StrictTools}
	reply := decode(&context, response, c, false, about)
	talk := &conversation.Conversation{}
	talk.Add(conversation.Event{Kind: conversation.Assistant, Text: reply.Text, Calls: reply.Calls, Reply: about})
	return talk
}

// decode reads a response, and fills in what that says of the reply.
func decode(
	context *transcript.Context,
	response wire.Response,
	c *contract.Contract,
	mayBeProse bool,
	about *conversation.Reply,
) wire.Reply {
	offered := func(name string) bool { return c.IsOnOffer(name, about) }
	reply := wire.Read(context.Codec(), context.Style, response.Status, response.Body, mayBeProse, offered)
	wantsJSON := false
	if context.Suite != nil && c.AnswerSchema() != nil {
		about.Format = &conversation.Tool{Strict: about.Strict}
	} else if context.Style != wire.SchemaText {
		about.Format, wantsJSON = askedFormat(context.Request)
	}
	about.Final = reply.Final(context.Style, wantsJSON || c != nil && c.Answer != nil, offered)
	about.Error = reply.Error
	about.Unread = reply.Unread
	about.Ending = reply.Ending
	return reply
}

// asked is what a request asks of a reply's text.
type asked struct {
	request *value.Value
	format  *conversation.Tool
	isJSON  bool
}

// lastAsked is that of the latest request, which thousands of transcripts share.
var lastAsked atomic.Pointer[asked]

func askedFormat(request *value.Value) (format *conversation.Tool, isJSON bool) {
	last := lastAsked.Load()
	if last == nil || last.request != request {
		last = &asked{request: request}
		last.format, last.isJSON = protocol.AskedFormat(request)
		lastAsked.Store(last)
	}
	return last.format, last.isJSON
}
