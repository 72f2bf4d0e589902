package proxy

import (
	"bufio"
	"io"
	"net/http"
	"strings"
	"testing"
	"time"
)

type transportFunc func(*http.Request) (*http.Response, error)

func (f transportFunc) RoundTrip(r *http.Request) (*http.Response, error) { return f(r) }

func TestTheProxyServesOnlyItsOwnTokenAndStreamsAsItGoes(t *testing.T) {
	body, upstream := io.Pipe()
	p, err := Start(transportFunc(func(r *http.Request) (*http.Response, error) {
		response := Response(http.StatusOK, "text/plain", r.URL.Path)
		if r.URL.Path == "/stream" {
			response.Body = body
		}
		return response, nil
	}), nil, time.Minute)
	if err != nil {
		t.Fatal(err)
	}
	defer p.Close()
	post := func(path, key string) *http.Response {
		request, _ := http.NewRequest(http.MethodPost, "http://"+p.address+path, nil)
		request.Header.Set("Authorization", "Bearer "+key)
		response, err := http.DefaultClient.Do(request)
		if err != nil {
			t.Fatal(err)
		}
		t.Cleanup(func() { response.Body.Close() })
		return response
	}
	if !strings.HasPrefix(p.address, "127.0.0.1:") || post("/callpact-other/v1/messages", "guess").StatusCode != http.StatusUnauthorized || p.wasCalled() {
		t.Error("a stranger was served")
	}
	for _, response := range []*http.Response{post("/"+p.token+"/v1/messages", "own"), post("/v1/messages", p.token)} {
		if path, _ := io.ReadAll(response.Body); string(path) != "/v1/messages" {
			t.Errorf("got %s", path)
		}
	}
	go io.WriteString(upstream, "first\n")
	stream := bufio.NewReader(post("/stream", p.token).Body)
	if line, _ := stream.ReadString('\n'); line != "first\n" {
		t.Errorf("got %q before the stream ended", line)
	}
	upstream.CloseWithError(io.ErrUnexpectedEOF)
	if _, err := io.ReadAll(stream); err == nil {
		t.Error("a cut stream looked complete")
	}
}
