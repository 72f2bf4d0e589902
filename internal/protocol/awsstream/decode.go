package awsstream

import (
	"bufio"
	"bytes"
	"cmp"
	"encoding/base64"
	"errors"
	"fmt"
	"io"
	"net/http"
	"strings"

	"github.com/aws/smithy-go/eventstream"

	"github.com/callpact/callpact/internal/base/limits"
	"github.com/callpact/callpact/internal/base/value"
	"github.com/callpact/callpact/internal/protocol/wire"
)

// Decode turns a response's binary stream into text, as it arrives. It leaves any other response as it is.
func Decode(response *http.Response) {
	if !strings.HasPrefix(response.Header.Get("Content-Type"), BinaryType) {
		return
	}
	response.Header.Set("Content-Type", textType)
	response.Header.Del("Content-Length")
	response.ContentLength = -1
	response.Body = &decoder{Closer: response.Body, binary: bufio.NewReader(response.Body)}
}

// Text is Decode for a whole body.
func Text(binary string) (string, error) {
	text, err := io.ReadAll(&decoder{binary: bufio.NewReader(strings.NewReader(binary))})
	return string(text), err
}

type decoder struct {
	io.Closer
	binary *bufio.Reader
	text   bytes.Buffer
}

func (d *decoder) Read(p []byte) (int, error) {
	if d.text.Len() == 0 {
		if _, err := d.binary.Peek(1); err != nil {
			return 0, err
		}
		message, err := eventstream.NewDecoder().Decode(io.LimitReader(d.binary, limits.ResponseBytes), nil)
		if errors.Is(err, io.EOF) {
			err = io.ErrUnexpectedEOF
		}
		var event *value.Value
		if err == nil {
			event, err = eventIn(message)
		}
		if err != nil {
			return 0, fmt.Errorf("a frame of the stream is damaged: %w", err)
		}
		d.text.WriteString(wire.Usual{}.Frame(event))
	}
	return d.text.Read(p)
}

func eventIn(message eventstream.Message) (*value.Value, error) {
	header := func(name string) string {
		if setting := message.Headers.Get(name); setting != nil {
			return setting.String()
		}
		return ""
	}
	payload, err := value.ParseLenient(string(message.Payload))
	switch {
	case header(":message-type") != "event":
		kind := cmp.Or(header(":exception-type"), header(":error-code"))
		words := cmp.Or(wire.Member(payload, "message", "Message").Str(), header(":error-message"), kind)
		return value.NewObject("error", value.NewObject("type", kind, "code", statusOf(kind), "message", words)), nil
	case err != nil:
		return nil, err
	case header(":event-type") != "chunk":
		return value.NewObject(header(":event-type"), payload.Without("p")), nil // which only pads
	}
	inner, err := base64.StdEncoding.DecodeString(payload.Get("bytes").Str())
	if err != nil {
		return nil, err
	}
	return value.ParseLenient(string(inner))
}
