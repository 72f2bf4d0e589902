package proxy

import (
	"crypto/rand"
	"crypto/subtle"
	"io"
	"net"
	"net/http"
	"net/url"
	"os"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/callpact/callpact/internal/base/volatile"
	"github.com/callpact/callpact/internal/format/suite"
	"github.com/callpact/callpact/internal/protocol/awsstream"
	"github.com/callpact/callpact/internal/protocol/provider"
)

// Proxy hands a program's requests to a transport, and knows nothing of cases. It listens on loopback:
// at one port for the providers, and at one for each service.
type Proxy struct {
	address, token string
	transport      http.RoundTripper
	servers        []*http.Server
	// services are the variables that lead to those.
	services []string
	// links pair the stand-in for each service's origin with its address here.
	links []string
	// clouds are the variables for their clients, and standIn is the path of a file that one of those names, or "".
	clouds  []string
	standIn string
	// fence is nil unless it is a replay.
	fence *fence
	// parent, if set, is not idle while this one is busy.
	parent *Proxy

	// idle fires when no request has been open for patience, so that a slow model is not held against the agent.
	idle           *time.Timer
	patience       time.Duration
	mutex          sync.Mutex
	open, received int
}

// Start returns a proxy that is listening. A program reaches it through its Environment.
func Start(transport http.RoundTripper, services []suite.Service, patience time.Duration) (*Proxy, error) {
	p := &Proxy{
		token:     "callpact-" + rand.Text(),
		transport: transport,
		idle:      time.NewTimer(patience),
		patience:  patience,
	}
	var err error
	p.address, err = p.listen(p.serveProviders)
	if err != nil {
		return nil, err
	}
	for _, service := range services {
		address, err := p.listen(func(w http.ResponseWriter, r *http.Request) { p.serveService(service.Name, w, r) })
		if err != nil {
			p.Close()
			return nil, err
		}
		p.services = append(p.services, service.Variable+"=http://"+address+"/"+p.token)
		p.links = append(p.links, standInFor(service.Name), "http://"+address+"/"+p.token+rootMark)
	}
	return p, nil
}

func (p *Proxy) listen(serve http.HandlerFunc) (address string, err error) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return "", err
	}
	server := &http.Server{Handler: serve, ReadTimeout: p.patience, ErrorLog: quietLog, Protocols: new(http.Protocols)}
	server.Protocols.SetHTTP1(true)
	server.Protocols.SetUnencryptedHTTP2(true) // which AWS's client for JavaScript speaks
	p.servers = append(p.servers, server)
	go func() { _ = server.Serve(listener) }() // it ends with Close
	return listener.Addr().String(), nil
}

// Addresses matches what differs from run to run in the base URL of a service.
var Addresses = sync.OnceValue(func() (addresses volatile.Set) {
	_ = addresses.Add(`/127\.0\.0\.1:\d+/callpact-[A-Z2-7]{26}/`) // the pattern is valid
	return addresses
})

// Close stops listening, and ends the requests that are open.
func (p *Proxy) Close() {
	for _, server := range p.servers {
		server.Close()
	}
	p.idle.Stop()
	if p.standIn != "" {
		os.Remove(p.standIn)
	}
}

func (p *Proxy) wasCalled() bool {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	return p.received > 0
}

func (p *Proxy) track(opened int) {
	if p.parent != nil {
		p.parent.track(opened)
	}
	p.mutex.Lock()
	defer p.mutex.Unlock()
	p.received += max(opened, 0)
	p.open += opened
	if p.open == 0 {
		p.idle.Reset(p.patience)
	} else {
		p.idle.Stop()
	}
}

// admits looks for the token in the base URL's path, or in the place of a key.
func (p *Proxy) admits(r *http.Request) bool {
	first, _, _ := strings.Cut(strings.TrimLeft(r.URL.Path, "/"), "/")
	offered := []string{
		first,
		strings.TrimPrefix(r.Header.Get("Authorization"), "Bearer "),
		r.Header.Get("X-Api-Key"),
		r.Header.Get("X-Goog-Api-Key"),
		r.Header.Get("Api-Key"),
	}
	return slices.ContainsFunc(offered, func(text string) bool {
		return subtle.ConstantTimeCompare([]byte(text), []byte(p.token)) == 1
	})
}

// doorMark starts the part of a base URL that names its provider.
const doorMark = "/to-"

func (p *Proxy) serveProviders(w http.ResponseWriter, r *http.Request) {
	if !p.admits(r) {
		relay(w, Refusal(http.StatusUnauthorized, "this proxy serves only the agent that it was started for"), false)
		return
	}
	to := Destination{Path: strings.TrimPrefix(r.URL.EscapedPath(), "/"+p.token)}
	if grant := tokenPaths[to.Path]; grant != nil {
		relay(w, Response(http.StatusOK, "", grant(p.token)), false)
		return
	}
	for _, door := range provider.Doors {
		if path, found := strings.CutPrefix(to.Path, doorMark+door.Name); found {
			to.Door, to.Path = door.Name, "/"+strings.TrimLeft(path, "/")
		}
	}
	to.Door, to.Path = provider.DoorFor(to.Door, to.Path)
	p.pass(w, r, to)
}

// serveService needs no token, since many clients drop the path of a base URL. The port is the service's alone,
// and such a request gets no credential that it did not bring.
func (p *Proxy) serveService(name string, w http.ResponseWriter, r *http.Request) {
	path, hasToken := strings.CutPrefix(r.URL.EscapedPath(), "/"+p.token)
	if r.URL.IsAbs() || r.Method == http.MethodConnect || !strings.HasPrefix(r.Host, "127.0.0.1:") {
		relay(w, Refusal(http.StatusUnauthorized, "this proxy serves only the service "+name), false)
		return
	}
	if fromRoot, isLink := strings.CutPrefix(path, rootMark); hasToken && isLink &&
		(fromRoot == "" || fromRoot[0] == '/') {
		path, hasToken = fromRoot, false
	}
	if path != "" && path[0] != '/' { // the client takes the base URL to end in a slash
		path = "/" + path
	}
	p.pass(w, r, Destination{Service: name, FromRoot: !hasToken, Path: path})
}

func (p *Proxy) pass(w http.ResponseWriter, r *http.Request, to Destination) {
	p.track(+1)
	defer p.track(-1)
	r = addressed(r, to)
	r.URL = &url.URL{RawPath: to.Path, RawQuery: r.URL.RawQuery}
	r.URL.Path, _ = url.PathUnescape(to.Path) // the server has read it already
	response, err := p.transport.RoundTrip(r)
	if err != nil {
		response = Refusal(http.StatusBadGateway, err.Error())
		response.Header.Del("X-Should-Retry")
	}
	if to.Service != "" {
		p.leadBack(response)
	} else {
		awsstream.Encode(to.Path, response)
	}
	relay(w, response, to.Service != "")
}

var heededHeaders = []string{"Content-Type", "Retry-After", "Retry-After-Ms", "X-Should-Retry", "X-Amzn-Errortype"}

// relay passes a response on as it arrives. Of a provider's headers, an agent gets only those that clients act on.
func relay(w http.ResponseWriter, response *http.Response, allHeaders bool) {
	defer response.Body.Close()
	for name, texts := range response.Header {
		if allHeaders || slices.Contains(heededHeaders, name) {
			w.Header()[name] = texts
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
