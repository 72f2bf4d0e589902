package proxy

import (
	"bufio"
	"cmp"
	"encoding/base64"
	"errors"
	"fmt"
	"io"
	"log"
	"net"
	"net/http"
	"net/http/httputil"
	"net/url"
	"os"
	"slices"
	"strings"

	"github.com/callpact/callpact/internal/base/glob"
	"github.com/callpact/callpact/internal/format/suite"
)

// ErrReached marks the failure of a program that tried to reach another host in a replay.
var ErrReached = errors.New("a replay reaches nothing")

var localHosts = []string{"localhost", "127.0.0.1", "::1"}

// fence is the HTTP proxy that a replayed program is given for all other hosts.
type fence struct {
	address string
	network suite.Network
	// reached is told of each request that fails the case.
	reached func(error)
}

// Fence makes the proxy refuse a program's other traffic, as far as its clients honour the proxy variables.
func (p *Proxy) Fence(network suite.Network, reached func(error)) (err error) {
	p.fence = &fence{network: network, reached: reached}
	p.fence.address, err = p.listen(p.fence.serve)
	return err
}

// networkVariables replace the user's proxy settings behind a fence. Without one, they only add this proxy to the
// exceptions, since an HTTP proxy of the user's could not reach it.
func (p *Proxy) networkVariables() (env []string) {
	set := func(name, setting string) {
		env = append(env, name+"="+setting, strings.ToLower(name)+"="+setting)
	}
	if p.fence == nil {
		exceptions := cmp.Or(os.Getenv("no_proxy"), os.Getenv("NO_PROXY"))
		if strings.TrimSpace(exceptions) != "*" {
			exceptions = strings.Trim("127.0.0.1,"+exceptions, ",")
		}
		set("NO_PROXY", exceptions)
		return env
	}
	for _, name := range []string{"HTTP_PROXY", "HTTPS_PROXY", "ALL_PROXY", "GRPC_PROXY"} {
		set(name, "http://"+p.fence.address)
	}
	set("NO_PROXY", strings.Join(localHosts, ","))
	return append(env, "NODE_USE_ENV_PROXY=1")
}

func (f *fence) serve(w http.ResponseWriter, r *http.Request) {
	host := strings.ToLower(r.URL.Hostname())
	isListed := func(patterns []string) bool {
		fits := func(pattern string) bool { return glob.Fits(pattern, host) || glob.Fits(pattern, r.URL.Host) }
		return slices.ContainsFunc(patterns, fits)
	}
	switch {
	case host == "" || r.URL.Host == f.address:
		http.Error(w, "callpact: this is a proxy", http.StatusBadRequest)
	case isListed(f.network.Drop):
		relay(w, Refusal(http.StatusForbidden, "the suite drops requests to "+host), false)
	case !slices.Contains(localHosts, host) && !isListed(f.network.Allow):
		const words = "tried to reach %s, and %w; list it under `services` to record it, let a model's client take " +
			"its base URL from the environment, or add the host to `network: {allow: [...]}` or `{drop: [...]}`"
		err := fmt.Errorf(words, host, ErrReached)
		f.reached(err)
		relay(w, Refusal(http.StatusForbidden, "the program "+err.Error()), false)
	case r.Method == http.MethodConnect:
		tunnel(w, r)
	default:
		forwarder := httputil.ReverseProxy{Rewrite: func(*httputil.ProxyRequest) {}, ErrorLog: quietLog}
		forwarder.ServeHTTP(w, r)
	}
}

var quietLog = log.New(io.Discard, "", 0)

func tunnel(w http.ResponseWriter, r *http.Request) {
	far, err := dial(r)
	if err != nil {
		http.Error(w, err.Error(), http.StatusBadGateway)
		return
	}
	defer far.Close()
	near, buffered, err := http.NewResponseController(w).Hijack()
	if err != nil {
		return
	}
	defer near.Close()
	_, _ = io.WriteString(near, "HTTP/1.1 200 OK\r\n\r\n")
	go func() {
		_, _ = io.Copy(far, buffered)
		far.Close()
	}()
	_, _ = io.Copy(near, far)
}

// dial connects to the host of a CONNECT, through the user's own proxy if there is one.
func dial(r *http.Request) (net.Conn, error) {
	var dialer net.Dialer
	through, err := http.ProxyFromEnvironment(&http.Request{URL: &url.URL{Scheme: "https", Host: r.URL.Host}})
	if err != nil || through == nil {
		return dialer.DialContext(r.Context(), "tcp", r.URL.Host)
	}
	far, err := dialer.DialContext(
		r.Context(),
		"tcp",
		net.JoinHostPort(through.Hostname(), cmp.Or(through.Port(), "80")),
	)
	if err != nil {
		return nil, err
	}
	connect := &http.Request{Method: http.MethodConnect, URL: r.URL, Host: r.URL.Host, Header: http.Header{}}
	if password, _ := through.User.Password(); through.User != nil {
		credentials := base64.StdEncoding.EncodeToString([]byte(through.User.Username() + ":" + password))
		connect.Header.Set("Proxy-Authorization", "Basic "+credentials)
	}
	_ = connect.Write(far) // a failure shows in the answer
	answer, err := http.ReadResponse(bufio.NewReader(far), connect)
	if err != nil || answer.StatusCode != http.StatusOK {
		far.Close()
		return nil, errors.New("the HTTPS proxy refused the connection")
	}
	return far, nil
}
