package fault

import (
	"io"
	"net/http"
	"strconv"
	"strings"

	"github.com/callpact/callpact/internal/protocol/wire"
)

const jsonType = "application/json"

// Blow is a response that a fault gives.
type Blow struct {
	wire.Response
	// isCut says that the connection breaks after the body.
	isCut bool
}

func blowOf(f *Fault, x wire.Exchange) Blow {
	if f.Status != 0 {
		body := x.Codec.Failure(f.Status, http.StatusText(f.Status)).Plain
		return Blow{Response: wire.Response{Status: f.Status, ContentType: jsonType, Body: body}}
	}
	whole := x.Codec.Render(wire.Answer{Model: x.Model, Text: "One moment"})
	b := Blow{Response: wire.Response{Status: http.StatusOK, ContentType: jsonType}, isCut: f.Model == Cut}
	if !x.Stream {
		b.Body = whole.Plain[:len(whole.Plain)/2]
		return b
	}
	first := whole.Frames[0]
	b.ContentType = whole.StreamType
	b.Body = first[:strings.IndexByte(first, '{')+len(`{"`)]
	if !b.isCut {
		b.Body += "\n\n"
	}
	return b
}

// HTTP returns the response. A client that heeds its headers tries again at once.
func (b Blow) HTTP() *http.Response {
	var body io.Reader = strings.NewReader(b.Body)
	if b.isCut {
		body = io.MultiReader(body, brokenConnection{})
	}
	return &http.Response{
		Status:        strconv.Itoa(b.Status) + " " + http.StatusText(b.Status),
		StatusCode:    b.Status,
		Header:        http.Header{"Content-Type": {b.ContentType}, "Retry-After": {"0"}, "Retry-After-Ms": {"1"}},
		Body:          io.NopCloser(body),
		ContentLength: -1,
	}
}

type brokenConnection struct{}

func (brokenConnection) Read([]byte) (int, error) { return 0, io.ErrUnexpectedEOF }
