package provider

import (
	"context"
	"errors"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"net/url"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/callpact/callpact/internal/base/value"
)

func reset(w http.ResponseWriter, _ *http.Request) {
	io.WriteString(w, chatChunk)
	w.(http.Flusher).Flush()
	connection, _, _ := w.(http.Hijacker).Hijack()
	connection.(*net.TCPConn).SetLinger(0)
	connection.Close()
}

func TestTransientFaultsAreRetried(t *testing.T) {
	for name, fault := range map[string]http.HandlerFunc{
		"408":            answer(408, ""),
		"409":            answer(409, `{"error":{"message":"busy"}}`),
		"429":            answer(429, `{"error":{"message":"slow down"}}`),
		"500":            answer(500, "oops"),
		"529":            answer(529, `{"error":{"type":"overloaded_error","message":"Overloaded"}}`),
		"a gateway page": answer(502, "<html>Bad Gateway</html>"),
		"told to":        answer(400, `{"error":"again"}`, "X-Should-Retry: true"),
		"a cut stream":   answer(200, chatChunk),
		"an error event": answer(200, chatChunk+`data: {"error":{"type":"server_error","message":"oops"}}`+"\n\n"),
		"a reset":        reset,
	} {
		t.Run(name, func(t *testing.T) {
			url, _ := serve(t, fault, fault, answer(200, chatAnswer, "Content-Type: application/json"))
			retries := 0
			c := connect(t, "openai/m", Options{BaseURL: url, Retries: 2, OnRetry: func(string, time.Duration) { retries++ }})
			got, err := c.Send(t.Context(), "{}", true)
			if err != nil || got.Status != 200 || got.Body != chatAnswer || got.ContentType != "application/json" || retries != 2 {
				t.Errorf("got %+v and %v after %d retries", got, err, retries)
			}

			url, requests := serve(t, fault)
			_, err = connect(t, "openai/m", Options{BaseURL: url, Retries: 2}).Send(t.Context(), "{}", true)
			wantError(t, err, false, "gave up after 3 tries")
			if requests.Load() != 3 {
				t.Errorf("made %d requests", requests.Load())
			}
		})
	}
}

func TestFaultsThatAreNotRetried(t *testing.T) {
	for _, row := range []struct {
		fault http.HandlerFunc
		fatal bool
		want  string
	}{
		{answer(200, "<!DOCTYPE html><p>Sign in"), false, "an HTML page"},
		{endless, false, "larger than the limit of 32 MiB"},
		{answer(400, `{"error":"image_url is broken"}`), false, "openai/m answered 400: image_url is broken"},
		{answer(503, `{"error":"down"}`, "X-Should-Retry: false"), false, "down"},
		{answer(429, `{"error":"later"}`, "Retry-After: 3600"), false, "a wait of 1h0m0s"},
		{answer(429, `{"error":{"message":"no","type":"insufficient_quota"}}`, "X-Should-Retry: true"), true, "add credit"},
		{answer(401, ""), true, "the key in OPENAI_API_KEY"},
		{answer(404, "404 page not found"), true, "nothing serves /chat/completions"},
	} {
		url, requests := serve(t, row.fault)
		_, err := connect(t, "openai/m", Options{BaseURL: url, Retries: 2}).Send(t.Context(), "{}", false)
		wantError(t, err, row.fatal, row.want)
		if requests.Load() != 1 {
			t.Errorf("%s: made %d requests", row.want, requests.Load())
		}
	}
}

func TestAModelsBadCallIsNotRetriedAway(t *testing.T) {
	url, requests := serve(t, answer(500, `{"error":"error parsing tool call: raw='{', err=unexpected end"}`, "X-Should-Retry: true"))
	got, err := connect(t, "ollama/m", Options{BaseURL: url, Retries: 2}).Send(t.Context(), "{}", false)
	if err != nil || got.Status != 500 || requests.Load() != 1 {
		t.Errorf("got %+v and %v after %d requests", got, err, requests.Load())
	}
}

func TestAStallIsCutOffAndRetried(t *testing.T) {
	url, _ := serve(t, stall)
	_, err := connect(t, "openai/m", Options{BaseURL: url, Retries: 1, Timeout: 30 * time.Millisecond}).Send(t.Context(), "{}", true)
	wantError(t, err, false, "gave up after 2 tries")
	wantError(t, err, false, "time limit of 30ms")
}

func TestTheServersWaitIsUsed(t *testing.T) {
	url, _ := serve(t, answer(429, "", "Retry-After-Ms: 3"), answer(429, "", "Retry-After: 0.002"), answer(200, chatAnswer))
	var waits []time.Duration
	c := connect(t, "openai/m", Options{BaseURL: url, Retries: 5, OnRetry: func(_ string, wait time.Duration) { waits = append(waits, wait) }})
	if _, err := c.Send(t.Context(), "{}", false); err != nil || !slices.Equal(waits, []time.Duration{3 * time.Millisecond, 2 * time.Millisecond}) {
		t.Errorf("got %v after waits of %v", err, waits)
	}
}

func TestAskedWait(t *testing.T) {
	now := time.Date(2030, 1, 1, 0, 0, 0, 0, time.UTC)
	for _, row := range []struct {
		header http.Header
		report string
		want   time.Duration
	}{
		{http.Header{"Retry-After": {"9"}, "Retry-After-Ms": {"250"}}, `{}`, 250 * time.Millisecond},
		{http.Header{"Retry-After": {"Tue, 01 Jan 2030 00:00:07 GMT"}}, `{}`, 7 * time.Second},
		{http.Header{"Retry-After": {"1e300"}}, `{}`, 365 * 24 * time.Hour},
		{http.Header{"Retry-After": {"NaN"}, "Retry-After-Ms": {"-1"}}, `{}`, 0},
		{nil, `{"details":[{},{"retryDelay":"1.5s"}]}`, 1500 * time.Millisecond},
	} {
		if got, asked := askedWait(row.header, value.MustParse(row.report), now); got != row.want || asked != (row.want > 0) {
			t.Errorf("%+v: got %v, %t", row, got, asked)
		}
	}
}

func TestCancellingEndsAWait(t *testing.T) {
	url, _ := serve(t, answer(429, "", "Retry-After: 100"))
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	c := connect(t, "openai/m", Options{BaseURL: url, Retries: 1, OnRetry: func(string, time.Duration) { cancel() }})
	if _, err := c.Send(ctx, "{}", false); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}

func TestNothingThereStopsTheRun(t *testing.T) {
	server := httptest.NewServer(http.NotFoundHandler())
	defer server.Close()
	options := Options{BaseURL: strings.Replace(server.URL, "http:", "https:", 1), Retries: 3}
	options.OnRetry = func(reason string, _ time.Duration) { t.Errorf("retried %s", reason) }
	_, err := connect(t, "openai/m", options).Send(t.Context(), "{}", false)
	wantError(t, err, true, "speaks http, not https")

	server.Close()
	options.BaseURL = server.URL
	c := connect(t, "opnai/m", options)
	_, err = c.Send(t.Context(), "{}", false)
	wantError(t, err, true, "run `ollama serve`, or check --base-url; or did you mean \"openai/m\"?")

	unknown := &net.DNSError{Err: "no such host", Name: "box", IsNotFound: true}
	wantError(t, c.transportError(t.Context(), unknown), true, "no such host")
	wantError(t, c.transportError(t.Context(), &net.OpError{Op: "proxyconnect", Err: unknown}), true, "HTTPS_PROXY")
	wantError(t, c.transportError(t.Context(), &net.DNSError{Err: "try again", IsTemporary: true}), false, "try again")
}

func TestRedirects(t *testing.T) {
	elsewhere, strays := serve(t, answer(200, chatAnswer))
	for name, redirect := range map[string]http.HandlerFunc{
		"to another origin":   answer(307, "", "Location: "+elsewhere+"/v1?token=hunter2"),
		"that drops the body": answer(302, "", "Location: /login?token=hunter2"),
		"without end":         answer(308, "", "Location: /again"),
	} {
		url, _ := serve(t, redirect)
		c := connect(t, "openai/m", Options{BaseURL: url})
		_, sendError := c.Send(t.Context(), "{}", false)
		_, openError := c.Open(t.Context(), agents(nil), false, "{}")
		for _, err := range []error{sendError, openError} {
			wantError(t, err, true, "it is not followed")
			if strays.Load() != 0 || strings.Contains(err.Error(), "hunter2") {
				t.Errorf("%s: %d stray requests, and %v", name, strays.Load(), err)
			}
		}
	}

	url, _ := serve(t, answer(308, "", "Location: /moved"), func(w http.ResponseWriter, r *http.Request) {
		if body, _ := io.ReadAll(r.Body); string(body) == "{}" && r.URL.Path == "/moved" && r.Header.Get("Authorization") != "" {
			io.WriteString(w, chatAnswer)
		}
	})
	if _, err := connect(t, "openai/m", Options{BaseURL: url}).Send(t.Context(), "{}", false); err != nil {
		t.Errorf("a redirect within the origin: %v", err)
	}
}

func TestOpenPassesOnlyProtocolHeaders(t *testing.T) {
	url, requests := serve(t, func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Set-Cookie", "id=cookie-value")
		w.WriteHeader(529)
		for _, name := range []string{"X-Api-Key", "Authorization", "Cookie", "Anthropic-Beta", "Anthropic-Version"} {
			io.WriteString(w, r.Header.Get(name)+",")
		}
	})
	header := http.Header{"X-Api-Key": {"a"}, "Authorization": {"b"}, "Cookie": {"c"}, "Anthropic-Beta": {"d"}, "Anthropic-Version": {"e"}}
	got, err := connect(t, "anthropic/m", Options{BaseURL: url, Retries: 3}).Open(t.Context(), agents(header), false, "{}")
	if err != nil {
		t.Fatal(err)
	}
	defer got.Body.Close()
	body, _ := io.ReadAll(got.Body)
	if string(body) != testKey+",,,d,e," || got.StatusCode != 529 || len(got.Cookies()) > 0 || requests.Load() != 1 {
		t.Errorf("got %d %s with %v after %d requests", got.StatusCode, body, got.Cookies(), requests.Load())
	}
}

func TestOpenKeepsTheLimits(t *testing.T) {
	for _, row := range []struct {
		fault   http.HandlerFunc
		timeout time.Duration
		want    string
	}{{stall, 30 * time.Millisecond, "time limit"}, {endless, 0, "larger than the limit"}} {
		url, _ := serve(t, row.fault)
		got, err := connect(t, "openai/m", Options{BaseURL: url, Timeout: row.timeout}).Open(t.Context(), agents(nil), false, "{}")
		if err == nil {
			_, err = Capture(got, time.Now(), io.Discard)
		}
		wantError(t, err, false, row.want)
	}
}

func agents(header http.Header) *http.Request { return &http.Request{URL: &url.URL{}, Header: header} }
