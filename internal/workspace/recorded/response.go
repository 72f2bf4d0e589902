package recorded

import (
	"github.com/callpact/callpact/internal/base/value"
	"github.com/callpact/callpact/internal/contract"
	"github.com/callpact/callpact/internal/conversation"
	"github.com/callpact/callpact/internal/format/transcript"
	"github.com/callpact/callpact/internal/protocol/wire"
)

// noMembers stands for a suite that is not known.
var noMembers = value.NewObject()

// OfResponse returns the conversation of a transcript that would hold this response alone, without the cost of one.
func OfResponse(
	codec wire.Codec,
	style wire.Style,
	response wire.Response,
	c *contract.Contract,
) *conversation.Conversation {
	context := transcript.Context{Protocol: codec.Name(), Style: style, Suite: noMembers}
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
		about.Format, wantsJSON = context.AskedFormat()
	}
	about.Final = reply.Final(context.Style, wantsJSON || c != nil && c.Answer != nil, offered)
	about.Error = reply.Error
	about.Unread = reply.Unread
	about.Ending = reply.Ending
	return reply
}
