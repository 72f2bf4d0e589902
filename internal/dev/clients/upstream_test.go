//go:build clients

package clients

import (
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"sync"
	"testing"

	"github.com/callpact/callpact/internal/dev/mock"
)

const (
	finalAnswer = "It is 11 °C in Tromsø."
	answers     = `{"Weather": [
		[{"text": "Let me look."}, {"tool": "get_weather", "arguments": {"city": "Tromsø"}}],
		{"text": "` + finalAnswer + `"}]}`
)

// upstream is the mock model on loopback, with a note of what reached it.
type upstream struct {
	*httptest.Server
	mutex sync.Mutex
	seen  []seenRequest
}

type seenRequest struct {
	header http.Header
	// text is the whole request: path, headers and body.
	text     string
	streamed bool
}

func startUpstream(t *testing.T) *upstream {
	u := &upstream{}
	model := mock.New(answers)
	u.Server = httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		u.mutex.Lock()
		defer u.mutex.Unlock()
		text, err := httputil.DumpRequest(r, true)
		if err != nil {
			t.Error(err)
		}
		model.ServeHTTP(w, r)
		u.seen = append(u.seen, seenRequest{r.Header.Clone(), string(text), w.Header().Get("Content-Type") != "application/json"})
	}))
	t.Cleanup(u.Close)
	return u
}

// stop ends the server, and returns the requests that it got.
func (u *upstream) stop() []seenRequest {
	u.Close()
	u.mutex.Lock()
	defer u.mutex.Unlock()
	return u.seen
}
