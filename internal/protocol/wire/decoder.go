package wire

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/callpact/callpact/internal/base/value"
)

// Frame is a stretch of a response that can be passed on or held as a whole: a server-sent event, a
// line, an item of an array, or all of a plain body.
type Frame struct {
	// Raw is its bytes. Those of all frames join to the body.
	Raw string
	// Events are the JSON objects in it: one as a rule, and none in a comment.
	Events []value.Value
	Content
}

// Content is what a frame holds. One that holds none of these has only reasoning or bookkeeping.
type Content struct {
	// Text is the prose that it adds, as written: it may end inside a character. A frame that repeats
	// earlier prose adds none. A call that a model writes into its prose is prose here.
	Text string
	// Call marks any part of a native call, even if it was sent before or belongs to another choice.
	Call bool
	// End marks a finish reason, or the mark that closes the stream.
	End bool
	// Usage marks a count of tokens.
	Usage bool
	// Error marks a server's error, which may quote a call.
	Error bool
	// Unknown marks what cannot be read, or is not known to be free of calls.
	Unknown bool
}

// Merge adds what another part of the same frame holds.
func (c *Content) Merge(more Content) {
	c.Text += more.Text
	c.Call = c.Call || more.Call
	c.End = c.End || more.End
	c.Usage = c.Usage || more.Usage
	c.Error = c.Error || more.Error
	c.Unknown = c.Unknown || more.Unknown
}

// Splitter cuts one response's bytes into packets. Where it cuts must not depend on how they arrive.
type Splitter interface {
	// Split returns the packet that pending starts with, or one of size 0 if that is not whole yet. It
	// then gets the same bytes again, with more after them. At the body's end it must take some.
	// Once all are taken, it is called a last time with none.
	Split(pending string, atEnd bool) Packet
}

// Packet is a frame before a protocol has given it meaning.
type Packet struct {
	Size   int
	Events []value.Value
	// Streamed says that the framing is a stream's, and Done that this is its closing mark.
	Streamed, Done bool
	// Closes says that it ends the framing, which does not show that the reply is whole.
	Closes bool
	// Skipped says that it has text that is no event, such as a keep-alive.
	Skipped bool
	// Damaged says that what follows its events cannot be read. Nothing later is read either, so a
	// stream that loses a piece never reaches its end.
	Damaged bool
	// Void says that the earlier packets were parts of something that has proved damaged.
	Void bool
}

// Assembler builds one reply from a response's events, as they come.
type Assembler interface {
	Add(event *value.Value)
	// Holds says what is in the event that was just added.
	Holds(event *value.Value) Content
	// Reply is asked for once, if there was an event and no error.
	Reply(s Stream) Reply
}

// Stream is what the framing shows of a response.
type Stream struct {
	// First is the first event.
	First *value.Value
	// Streamed is false for a plain body, and Done says that the closing mark came.
	Streamed, Done bool
}

// Decoder reads a response as it arrives. It keeps the whole body, so the caller must bound that.
type Decoder struct {
	splitter  Splitter
	assembler Assembler
	status    int

	body  strings.Builder
	taken int

	stream  Stream
	failure *value.Value
	damaged bool
	audit   audit
}

// NewDecoder returns a decoder for a response with that status.
func NewDecoder(c Codec, status int) *Decoder {
	return &Decoder{splitter: c.NewSplitter(), assembler: c.NewAssembler(), status: status}
}

// Decode reads a body that has all arrived.
func Decode(c Codec, status int, body string) Reply {
	d := Decoder{splitter: c.NewSplitter(), assembler: c.NewAssembler(), status: status}
	d.read(body, true, nil)
	return d.reply(body)
}

// Feed takes the next bytes, and returns the frames that they complete. It keeps no reference to the chunk.
func (d *Decoder) Feed(chunk []byte) (frames []Frame) {
	d.body.Write(chunk)
	d.read(d.body.String(), false, &frames)
	return frames
}

// End returns the frames that were left, and the reply. The decoder is then spent.
func (d *Decoder) End() (frames []Frame, reply Reply) {
	d.read(d.body.String(), true, &frames)
	return frames, d.reply(d.body.String())
}

// read takes each whole packet, and adds its frame to frames unless that is nil.
func (d *Decoder) read(body string, atEnd bool, frames *[]Frame) {
	for {
		packet := d.splitter.Split(body[d.taken:], atEnd)
		content := d.take(packet)
		if packet.Size == 0 {
			return
		}
		if frames != nil {
			raw := body[d.taken : d.taken+packet.Size]
			*frames = append(*frames, Frame{Raw: raw, Events: packet.Events, Content: content})
		}
		d.taken += packet.Size
	}
}

func (d *Decoder) take(packet Packet) Content {
	if d.damaged {
		return Content{Unknown: true}
	}
	if packet.Void {
		d.stream = Stream{}
		d.failure = nil
	}
	content := Content{End: packet.Done || packet.Closes, Unknown: packet.Damaged || packet.Skipped}
	for i := range packet.Events {
		event := &packet.Events[i]
		d.stream.Streamed = d.stream.First != nil || d.stream.Streamed
		d.stream.First = cmp.Or(d.stream.First, event)
		if failure := ErrorIn(event); failure != nil {
			d.failure = cmp.Or(d.failure, failure)
			content.Error = true
			continue
		}
		d.assembler.Add(event)
		held := d.assembler.Holds(event)
		held.Unknown = d.audit.add(event, held) || held.Unknown
		content.Merge(held)
	}
	d.stream.Streamed = d.stream.Streamed || packet.Streamed
	d.stream.Done = d.stream.Done || packet.Done
	d.damaged = packet.Damaged
	content.Error = content.Error || d.isRefused()
	return content
}

func (d *Decoder) isRefused() bool { return d.status != 0 && d.status/100 != 2 }

func (d *Decoder) reply(body string) (reply Reply) {
	switch first := d.stream.First; {
	case d.failure != nil:
		reply = Failed(d.failure)
	case d.isRefused() && first != nil:
		reply = Failed(first)
	case d.isRefused():
		reply = Reply{Error: fmt.Sprintf("status %d: %s", d.status, Excerpt(body))}
	case first == nil && d.stream.Streamed:
		reply = CutOff()
	case first == nil:
		reply = Reply{Error: "the response is not whole JSON: " + Excerpt(body), Broken: true}
	default:
		reply = d.assembler.Reply(d.stream)
	}
	if piece := d.audit.unreadIn(&reply); piece != nil {
		reply.Unread = "the reply has a part that callpact cannot read, and that may be a call: " + Excerpt(
			piece.JSON(),
		)
	}
	reply.body = body
	reply.written = reply.Text
	reply.Text = ValidUnicode(reply.Text)
	return reply
}

// Body returns all the bytes that it has been fed.
func (d *Decoder) Body() string { return d.body.String() }
