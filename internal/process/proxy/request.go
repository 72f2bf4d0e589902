package proxy

import (
	"cmp"
	"fmt"
	"io"
	"net/http"
	"strings"

	"github.com/callpact/callpact/internal/base/limits"
	"github.com/callpact/callpact/internal/base/value"
	"github.com/callpact/callpact/internal/protocol/wire"
)

// Request is an agent's request to a model.
type Request struct {
	Codec  wire.Codec
	Body   *value.Value
	Stream bool
}

// ReadRequest reads a request to a model. To any other it gives the refusal that the agent is to get.
func ReadRequest(r *http.Request) (Request, *http.Response) {
	var text []byte
	var err error
	if r.Body != nil {
		defer r.Body.Close()
		text, err = io.ReadAll(io.LimitReader(r.Body, limits.ResponseBytes+1))
	}
	codec := wire.ByPath(r.URL.Path)
	if codec == nil || r.Method != http.MethodPost {
		return Request{}, Refusal(http.StatusNotFound, fmt.Sprintf("%s %s is not a request for a model's answer, and only those are recorded; give it a client of its own", r.Method, r.URL.Path))
	}
	if err != nil || len(text) > limits.ResponseBytes {
		return Request{}, Refusal(http.StatusBadRequest, fmt.Sprintf("the request was cut off, or is larger than the limit of %d MiB", limits.ResponseBytes>>20))
	}
	body, err := value.ParseLenient(string(text))
	if err != nil || body.Kind != value.Object {
		return Request{}, Refusal(http.StatusBadRequest, "the request's body is not a JSON object; send it uncompressed")
	}
	streams := body.Get("stream").True() || strings.HasSuffix(r.URL.Path, ":streamGenerateContent") || codec.Name() == "ollama" && !body.Get("stream").Given()
	return Request{codec, body, streams}, nil
}

// Refusal returns an error response that every SDK shows, and none retries.
func Refusal(status int, message string) *http.Response {
	detail := value.NewObject("type", "invalid_request_error", "code", status, "message", "callpact: "+message)
	return Response(status, "", value.NewObject("type", "error", "error", detail).JSON())
}

// Response returns a response that SDKs will not retry.
func Response(status int, contentType, body string) *http.Response {
	return &http.Response{
		Status: fmt.Sprintf("%d %s", status, http.StatusText(status)), StatusCode: status, Proto: "HTTP/1.1", ProtoMajor: 1, ProtoMinor: 1,
		Header: http.Header{"Content-Type": {cmp.Or(contentType, "application/json")}, "X-Should-Retry": {"false"}},
		Body:   io.NopCloser(strings.NewReader(body)), ContentLength: int64(len(body)),
	}
}
