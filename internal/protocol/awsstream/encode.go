package awsstream

import (
	"bytes"
	"cmp"
	"encoding/base64"
	"io"
	"net/http"
	"strings"

	"github.com/aws/smithy-go/eventstream"

	"github.com/callpact/callpact/internal/base/value"
	"github.com/callpact/callpact/internal/protocol/wire"
)

// Encoder puts one response into the form that a client of Bedrock expects.
type Encoder struct {
	// splitter is nil for an error, which has no stream.
	splitter wire.Splitter
	inChunks bool
	pending  string
}

// NewEncoder changes the head of a response to a path, and returns nil if its body is to stay as it is.
func NewEncoder(path string, status int, header http.Header) *Encoder {
	e := &Encoder{inChunks: strings.HasSuffix(path, wire.InvokeStream)}
	switch {
	case !isBedrocks(path):
		return nil
	case status >= http.StatusBadRequest:
		header.Set(errorHeader, cmp.Or(header.Get(errorHeader), ErrorType(status)))
	case e.inChunks || strings.HasSuffix(path, wire.ConverseStream):
		header.Set("Content-Type", BinaryType)
		e.splitter = wire.Usual{}.NewSplitter()
	default:
		return nil
	}
	header.Del("Content-Length")
	return e
}

// Encode takes the next of the body, and returns what can be sent so far.
func (e *Encoder) Encode(text string, atEnd bool) string {
	e.pending += text
	if e.splitter == nil {
		return e.failure(atEnd)
	}
	var frames bytes.Buffer
	for {
		packet := e.splitter.Split(e.pending, atEnd)
		for i := range packet.Events {
			_ = eventstream.NewEncoder().Encode(&frames, e.frame(&packet.Events[i])) // a buffer takes all
		}
		if packet.Size == 0 {
			return frames.String()
		}
		e.pending = e.pending[packet.Size:]
	}
}

// failure gives an error in any provider's form the `message` that AWS's clients show.
func (e *Encoder) failure(atEnd bool) string {
	if !atEnd {
		return ""
	}
	body, _ := value.ParseLenient(e.pending)
	if words := body.Get("error").Get("message"); words != nil {
		return body.With("message", words).JSON()
	}
	return e.pending
}

func (e *Encoder) frame(event *value.Value) eventstream.Message {
	kind, nameKey, name, payload := "event", ":event-type", "chunk", event
	switch failure := wire.ErrorIn(event); {
	case failure != nil:
		name = cmp.Or(ErrorType(failure.Get("code").IntOr(0)), ErrorType(http.StatusInternalServerError))
		name = strings.ToLower(name[:1]) + name[1:]
		kind, nameKey = "exception", ":exception-type"
		payload = value.NewObject("message", wire.Failed(failure).Error)
	case e.inChunks:
		payload = value.NewObject("bytes", base64.StdEncoding.EncodeToString([]byte(event.JSON())))
	case len(event.Members()) > 0:
		name, payload = event.Kids[0].Key, &event.Kids[0]
	}
	message := eventstream.Message{Payload: []byte(payload.JSON())}
	message.Headers.Set(":message-type", eventstream.StringValue(kind))
	message.Headers.Set(nameKey, eventstream.StringValue(name))
	message.Headers.Set(":content-type", eventstream.StringValue("application/json"))
	return message
}

// Toward returns a transport whose responses are as a client of Bedrock expects them.
func Toward(transport http.RoundTripper) http.RoundTripper { return toward{transport} }

type toward struct{ http.RoundTripper }

func (t toward) RoundTrip(r *http.Request) (*http.Response, error) {
	response, err := t.RoundTripper.RoundTrip(r)
	if err == nil {
		Encode(r.URL.Path, response)
	}
	return response, err
}

// Encode changes the response to a request with that path, as it arrives.
func Encode(path string, response *http.Response) {
	if e := NewEncoder(path, response.StatusCode, response.Header); e != nil {
		response.ContentLength = -1
		response.Body = &encodedBody{ReadCloser: response.Body, encoder: e}
	}
}

type encodedBody struct {
	io.ReadCloser
	encoder *Encoder
	ready   bytes.Buffer
	err     error
}

func (b *encodedBody) Read(p []byte) (int, error) {
	for b.ready.Len() == 0 && b.err == nil && len(p) > 0 {
		var n int
		n, b.err = b.ReadCloser.Read(p)
		b.ready.WriteString(b.encoder.Encode(string(p[:n]), b.err == io.EOF))
	}
	if b.ready.Len() == 0 {
		return 0, b.err
	}
	return b.ready.Read(p)
}
