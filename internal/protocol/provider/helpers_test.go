package provider

import (
	"errors"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/callpact/callpact/internal/dev/testkit"
)

const (
	testKey    = "sk-test-0123456789"
	chatAnswer = `{"choices":[{"index":0,"message":{"role":"assistant","content":"hello"},"finish_reason":"stop"}]}`
	chatChunk  = `data: {"choices":[{"index":0,"delta":{"content":"hel"}}]}` + "\n\n"
)

func environment(pairs ...string) func(string) string {
	return func(name string) string {
		for _, pair := range pairs {
			if setting, ok := strings.CutPrefix(pair, name+"="); ok {
				return setting
			}
		}
		return ""
	}
}

// everyKey is an environment in which each provider has a key and its own address.
func everyKey(name string) string {
	if isKeyVar(name) && !strings.HasSuffix(name, "_AUTH_TOKEN") {
		return testKey
	}
	return ""
}

func mustParse(t *testing.T, text string) Model {
	t.Helper()
	m, err := ParseModel(text)
	if err != nil {
		t.Fatal(err)
	}
	return m
}

func connect(t *testing.T, model string, o Options) *Client {
	t.Helper()
	if o.Getenv == nil {
		o.Getenv = everyKey
	}
	c, err := Connect(mustParse(t, model), o)
	if err != nil {
		t.Fatal(err)
	}
	c.firstWait = time.Millisecond
	return c
}

// serve answers with each handler in turn, and from then on with the last.
func serve(t *testing.T, handlers ...http.HandlerFunc) (url string, requests *atomic.Int32) {
	requests = new(atomic.Int32)
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		handlers[min(int(requests.Add(1)), len(handlers))-1](w, r)
	}))
	t.Cleanup(server.Close)
	return server.URL, requests
}

func answer(status int, body string, headers ...string) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) {
		for _, header := range headers {
			name, text, _ := strings.Cut(header, ": ")
			w.Header().Add(name, text)
		}
		w.WriteHeader(status)
		io.WriteString(w, body)
	}
}

func stall(w http.ResponseWriter, r *http.Request) {
	io.Copy(io.Discard, r.Body) // only then does the server notice that the client has left
	io.WriteString(w, chatChunk)
	w.(http.Flusher).Flush()
	<-r.Context().Done()
}

func endless(w http.ResponseWriter, _ *http.Request) {
	for block := make([]byte, 1<<20); ; {
		if _, err := w.Write(block); err != nil {
			return
		}
	}
}

func isFatal(err error) bool {
	_, ok := errors.AsType[*FatalError](err)
	return ok
}

func wantError(t *testing.T, err error, fatal bool, words string) {
	t.Helper()
	if err == nil || isFatal(err) != fatal || !strings.Contains(err.Error(), words) {
		t.Errorf("got %v (fatal: %t), want an error with %q (fatal: %t)", err, isFatal(err), words, fatal)
	}
}

func TestMain(m *testing.M) {
	testkit.UseMadeUpClouds()
	m.Run()
}
