package wire

import (
	"strconv"
	"strings"

	"github.com/callpact/callpact/internal/base/value"
	"github.com/callpact/callpact/internal/conversation"
)

// Answer is what a response is to say.
type Answer struct {
	Model, Text string
	// Number goes into its ids, since some clients take two messages with one id for the same. 0 counts as 1.
	Number int
	// Calls have an ID, a Tool and their Raw arguments, which are written as they are.
	Calls                     []conversation.Call
	InputTokens, OutputTokens int
	// Signature goes with each call, in a protocol whose calls are signed.
	Signature string
	// Cut divides a text into the pieces of a stream. Nil leaves it whole.
	Cut func(text string) []string
}

// Pieces returns a text as a stream is to carry it, in one piece or more.
func (a Answer) Pieces(text string) []string {
	if a.Cut == nil {
		return []string{text}
	}
	return a.Cut(text)
}

// Rendering is one response, both plain and streamed.
type Rendering struct {
	// Plain is a body of JSON.
	Plain string
	// Frames are the stream, in the pieces that a server would flush.
	Frames []string
	// StreamType is the stream's content type.
	StreamType string
}

// EventStream returns a rendering whose stream is server-sent events. One that has a `type` is named for it.
func EventStream(plain *value.Value, events []*value.Value) Rendering {
	rendering := Rendering{Plain: plain.JSON(), StreamType: "text/event-stream"}
	for _, event := range events {
		rendering.Frames = append(rendering.Frames, serverSent(event))
	}
	return rendering
}

func serverSent(event *value.Value) string {
	frame := "data: " + event.JSON() + "\n\n"
	if name := Member(event, "type", "event_type").Str(); name != "" {
		return "event: " + name + "\n" + frame
	}
	return frame
}

// ID returns an id for the response, or a part of it.
func (a Answer) ID(prefix string) string { return prefix + "_" + strconv.Itoa(max(a.Number, 1)) }

// Body returns the content type and the body, plain or streamed.
func (r Rendering) Body(stream bool) (contentType, body string) {
	if stream {
		return r.StreamType, strings.Join(r.Frames, "")
	}
	return "application/json", r.Plain
}
