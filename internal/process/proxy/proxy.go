package proxy

import (
	"crypto/rand"
	"crypto/subtle"
	"io"
	"log"
	"net"
	"net/http"
	"slices"
	"strings"
	"sync"
	"time"
)

// proxy hands an agent's requests to a transport. It listens on loopback, for one case.
type proxy struct {
	address, token string
	transport      http.RoundTripper
	server         *http.Server

	// idle fires when no request has been open for patience, so that a slow model is not held against the agent.
	idle           *time.Timer
	patience       time.Duration
	mutex          sync.Mutex
	open, received int
}

func startProxy(transport http.RoundTripper, patience time.Duration) (*proxy, error) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return nil, err
	}
	p := &proxy{
		address: listener.Addr().String(), token: "callpact-" + rand.Text(), transport: transport,
		idle: time.NewTimer(patience), patience: patience,
	}
	p.server = &http.Server{Handler: p, ReadTimeout: patience, ErrorLog: log.New(io.Discard, "", 0)}
	go func() { _ = p.server.Serve(listener) }() // it ends with close
	return p, nil
}

func (p *proxy) close() {
	p.server.Close()
	p.idle.Stop()
}

func (p *proxy) wasCalled() bool {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	return p.received > 0
}

func (p *proxy) track(opened int) {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	p.received += max(opened, 0)
	if p.open += opened; p.open == 0 {
		p.idle.Reset(p.patience)
	} else {
		p.idle.Stop()
	}
}

// admits looks for the token in the base URL's path, or in the place of a key.
func (p *proxy) admits(r *http.Request) bool {
	first, _, _ := strings.Cut(strings.TrimLeft(r.URL.Path, "/"), "/")
	offered := []string{first, strings.TrimPrefix(r.Header.Get("Authorization"), "Bearer "), r.Header.Get("X-Api-Key"), r.Header.Get("X-Goog-Api-Key")}
	return slices.ContainsFunc(offered, func(text string) bool { return subtle.ConstantTimeCompare([]byte(text), []byte(p.token)) == 1 })
}

func (p *proxy) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	if !p.admits(r) {
		relay(w, Refusal(http.StatusUnauthorized, "this proxy serves only the agent that it was started for"))
		return
	}
	p.track(+1)
	defer p.track(-1)
	r = r.Clone(r.Context())
	r.URL.Path = strings.TrimPrefix(r.URL.Path, "/"+p.token)
	response, err := p.transport.RoundTrip(r)
	if err != nil {
		response = Refusal(http.StatusBadGateway, err.Error())
		response.Header.Del("X-Should-Retry")
	}
	relay(w, response)
}

// relay passes a response on as it arrives.
func relay(w http.ResponseWriter, response *http.Response) {
	defer response.Body.Close()
	for _, name := range []string{"Content-Type", "Retry-After", "Retry-After-Ms", "X-Should-Retry"} {
		if header := response.Header.Get(name); header != "" {
			w.Header().Set(name, header)
		}
	}
	w.WriteHeader(response.StatusCode)
	if _, err := io.Copy(flushing{w}, response.Body); err != nil {
		panic(http.ErrAbortHandler) // so that a cut stream does not look complete
	}
}

type flushing struct{ http.ResponseWriter }

func (f flushing) Write(p []byte) (int, error) {
	n, err := f.ResponseWriter.Write(p)
	if err != nil {
		return n, err
	}
	return n, http.NewResponseController(f.ResponseWriter).Flush()
}
