package gateway_test

import (
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/callpact/callpact/internal/base/value"
	"github.com/callpact/callpact/internal/conversation"
	"github.com/callpact/callpact/internal/format/suite"
	"github.com/callpact/callpact/internal/gateway"
	"github.com/callpact/callpact/internal/protocol"
	"github.com/callpact/callpact/internal/protocol/awsstream"
	"github.com/callpact/callpact/internal/protocol/wire"
	"github.com/callpact/callpact/internal/traffic/proxy"
)

const shop = `callpact: 1
redact: ['card-\d+']
tools:
  - name: get
    parameters: {type: object}
  - name: refund
    parameters: {type: object}
    rules:
      - {name: real, assert: args.order != "FORBIDDEN"}
      - {name: cap, total: {cents: 100}}
`

// world is a gateway in front of a provider of the test's own.
type world struct {
	*testing.T
	url, suite string
	gateway    *gateway.Gateway

	mutex    sync.Mutex
	provider http.HandlerFunc
	notices  []string
}

func newWorld(t *testing.T, change ...func(*gateway.Options)) *world {
	w := &world{T: t, suite: filepath.Join(t.TempDir(), "suite.yaml")}
	w.must(os.WriteFile(w.suite, []byte(shop), 0o600))
	provider := httptest.NewServer(http.HandlerFunc(func(out http.ResponseWriter, r *http.Request) {
		w.mutex.Lock()
		handle := w.provider
		w.mutex.Unlock()
		handle(out, r)
	}))
	t.Cleanup(provider.Close)
	options := gateway.Options{
		Load:    func() (*suite.Suite, error) { return suite.Load(w.suite, w.suite) },
		Retries: 2,
		Timeout: time.Minute,
		Getenv:  func(string) string { return provider.URL },
		Notice: func(message string) {
			w.mutex.Lock()
			defer w.mutex.Unlock()
			w.notices = append(w.notices, message)
		},
	}
	for _, apply := range change {
		apply(&options)
	}
	var err error
	w.gateway, err = gateway.New(options)
	w.must(err)
	server := httptest.NewServer(w.gateway)
	t.Cleanup(server.Close)
	w.url = server.URL
	return w
}

func (w *world) must(err error) {
	w.Helper()
	if err != nil {
		w.Fatal(err)
	}
}

func (w *world) serve(handle http.HandlerFunc) {
	w.mutex.Lock()
	defer w.mutex.Unlock()
	w.provider = handle
}

// answers has the provider give these in order, and then the last for ever. It returns the requests so far.
func (w *world) answers(answers ...wire.Answer) (requests func() []*value.Value) {
	var seen []*value.Value
	w.serve(func(out http.ResponseWriter, r *http.Request) {
		x, _, _ := new(proxy.Requests).Read(r)
		w.mutex.Lock()
		seen = append(seen, x.Request)
		answer := answers[min(len(seen), len(answers))-1]
		answer.Number = max(answer.Number, len(seen))
		w.mutex.Unlock()
		contentType, body := x.Codec.Render(answer).Body(x.Stream)
		out.Header().Set("Content-Type", contentType)
		io.WriteString(out, body)
	})
	return func() []*value.Value {
		w.mutex.Lock()
		defer w.mutex.Unlock()
		return seen
	}
}

func calling(text string, arguments ...string) wire.Answer {
	answer := wire.Answer{Text: text, InputTokens: 10, OutputTokens: 3, Signature: "c2ln"}
	for i, raw := range arguments {
		id := fmt.Sprintf("call_%s_%d", value.Hash(raw)[:4], i)
		answer.Calls = append(answer.Calls, conversation.Call{ID: id, Tool: "refund", Raw: raw})
	}
	return answer
}

const good, bad = `{"order":"A-100"}`, `{"order":"FORBIDDEN"}`

func requestIn(codec wire.Codec, stream bool) *value.Value {
	tools := []conversation.Tool{{Name: "get"}, {Name: "refund"}}
	request := codec.Envelope(wire.Setup{Model: "m", Tools: tools, Style: wire.Tools, Stream: stream})
	return request.With(codec.ItemsKey(), value.NewArray(codec.Message("user", "Refund it.")))
}

func pathOf(codec wire.Codec, stream bool) string {
	return "/" + codec.Traits().Provider + codec.Path("m", stream)
}

func (w *world) post(path, body string, header ...string) (int, string) {
	w.Helper()
	request, err := http.NewRequest(http.MethodPost, w.url+path, strings.NewReader(body))
	w.must(err)
	for i := 0; i < len(header); i += 2 {
		request.Header.Set(header[i], header[i+1])
	}
	response, err := http.DefaultClient.Do(request)
	w.must(err)
	defer response.Body.Close()
	awsstream.Decode(response)
	text, err := io.ReadAll(response.Body)
	w.must(err)
	return response.StatusCode, string(text)
}

// ask returns the reply that a client gets, and its bytes.
func (w *world) ask(codec wire.Codec, request *value.Value, stream bool, header ...string) (wire.Reply, string) {
	w.Helper()
	status, body := w.post(pathOf(codec, stream), request.JSON(), header...)
	return codec.Decode(status, body), body
}

func (w *world) metrics() string {
	_, text := w.post("/metrics", "")
	return text
}

func eachForm(t *testing.T, test func(w *world, codec wire.Codec, stream bool)) {
	for _, codec := range protocol.All() {
		for _, stream := range []bool{false, true} {
			t.Run(fmt.Sprintf("%s,stream=%t", codec.Name(), stream), func(t *testing.T) { test(newWorld(t), codec, stream) })
		}
	}
}
