package proxy

import (
	"cmp"
	"fmt"
	"io"
	"net/http"
	"strings"
	"sync"

	"github.com/callpact/callpact/internal/base/value"
	"github.com/callpact/callpact/internal/protocol"
	"github.com/callpact/callpact/internal/protocol/wire"
)

// Requests reads one agent's requests. Each repeats the conversation so far, so they share the memory of
// what they have in common. It is safe for many goroutines.
type Requests struct {
	mutex sync.Mutex
	parts map[string]*value.Value
	// lists are the latest of each of a request's lists, by its key.
	lists map[string][]value.Value
}

// Read reads a request to a model, and returns its text too. To any other it gives the refusal that the agent is to
// get.
func (q *Requests) Read(r *http.Request) (wire.Exchange, string, *http.Response) {
	_, text, err := ReadBody(r)
	codec := protocol.ByPath(r.URL.Path)
	if codec == nil || r.Method != http.MethodPost {
		return wire.Exchange{}, "", NotKept(r)
	}
	if err != nil {
		return wire.Exchange{}, "", Refusal(http.StatusBadRequest, err.Error())
	}
	body := q.parse(text)
	if body == nil {
		return wire.Exchange{}, "", Refusal(
			http.StatusBadRequest,
			"the request's body is not a JSON object; if it is compressed, say how in Content-Encoding",
		)
	}
	return wire.Exchange{
		Codec:   codec,
		Model:   cmp.Or(protocol.ModelInPath(r.URL.Path), body.Get("model").Str()),
		Request: body,
		Stream:  codec.Streams(r.URL.Path, body),
	}, text, nil
}

// NotKept is the response to a request for other than an answer, where only answers were recorded. An agent may have
// quoted it to its model, so its words must never change.
func NotKept(r *http.Request) *http.Response {
	return Refusal(http.StatusNotFound, fmt.Sprintf(
		"%s %s is not a request for a model's answer, and only those are recorded; give it a client of its own",
		r.Method, r.URL.Path,
	))
}

// parse returns nil for what is not a JSON object.
func (q *Requests) parse(text string) *value.Value {
	body, err := value.ParseAround(text, func(_ string, depth int) bool { return depth == 2 })
	if err != nil || body.Kind != value.Object {
		return nil
	}
	return q.share(body)
}

// share returns the body, whose deeper objects are still unread, without a reference to its text.
func (q *Requests) share(body *value.Value) *value.Value {
	q.mutex.Lock()
	defer q.mutex.Unlock()
	if q.parts == nil {
		q.parts = map[string]*value.Value{}
		q.lists = map[string][]value.Value{}
	}
	shared := value.NewObject()
	for _, member := range body.Kids {
		key := strings.Clone(member.Key)
		if member.Kind != value.Array {
			shared.Kids = append(shared.Kids, q.part(&member).Named(key))
			continue
		}
		list := q.lists[key]
		for i := range member.Kids {
			if part := q.part(&member.Kids[i]); i == len(list) {
				list = append(list, *part)
			} else if list[i].Kind != part.Kind || list[i].Text != part.Text {
				list = append(list[:i:i], *part)
			}
		}
		q.lists[key] = list
		shared.Kids = append(
			shared.Kids,
			value.Value{Kind: value.Array, Key: key, Kids: list[:len(member.Kids):len(member.Kids)]},
		)
	}
	return shared
}

func (q *Requests) part(v *value.Value) *value.Value {
	if v.Kind < value.Array {
		return &value.Value{Kind: v.Kind, Text: strings.Clone(v.Text)}
	}
	if q.parts[v.Text] == nil {
		text := strings.Clone(v.Text)
		q.parts[text], _ = value.ParseLenient(text) // the whole has been checked
	}
	return cmp.Or(q.parts[v.Text], value.NewNull())
}

// Refusal returns an error response that every SDK shows, and none retries.
func Refusal(status int, message string) *http.Response {
	detail := value.NewObject("type", "invalid_request_error", "code", status, "message", "callpact: "+message)
	return Response(status, "", value.NewObject("type", "error", "error", detail).JSON())
}

// Response returns a response that SDKs will not retry.
func Response(status int, contentType, body string) *http.Response {
	return &http.Response{
		Status: fmt.Sprintf(
			"%d %s",
			status, http.StatusText(status),
		),
		StatusCode: status,
		Proto:      "HTTP/1.1",
		ProtoMajor: 1,
		ProtoMinor: 1,
		Header: http.Header{
			"Content-Type":   {cmp.Or(contentType, "application/json")},
			"X-Should-Retry": {"false"},
		},
		Body:          io.NopCloser(strings.NewReader(body)),
		ContentLength: int64(len(body)),
	}
}
