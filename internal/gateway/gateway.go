// Package gateway stands between any program and its model, and lets no call through that breaks the contract.
// It holds no rule of its own: codecs read the traffic, and the judge decides.
package gateway

import (
	"crypto/rand"
	"io"
	"net/http"
	"sync/atomic"
	"time"

	"github.com/callpact/callpact/internal/base/limits"
	"github.com/callpact/callpact/internal/base/redact"
	"github.com/callpact/callpact/internal/contract/judge"
	"github.com/callpact/callpact/internal/format/suite"
	"github.com/callpact/callpact/internal/guard/journal"
	"github.com/callpact/callpact/internal/protocol/provider"
	"github.com/callpact/callpact/internal/workspace/playback"
	"github.com/callpact/callpact/internal/workspace/watched"
)

// Options are the choices of `callpact serve`.
type Options struct {
	// Load reads the suite, at the start and after each edit.
	Load func() (*suite.Suite, error)
	// Retries is how often a model whose call was refused is asked again with its tools.
	Retries int
	// Observe changes nothing, and only counts and logs.
	Observe bool
	// Timeout bounds each silence of a provider.
	Timeout time.Duration
	// Journal may be nil.
	Journal *journal.Journal
	// Getenv gives the providers' addresses.
	Getenv func(string) string
	// Notice is told what an operator should know. Many goroutines may call it at once.
	Notice func(message string)
}

// Gateway is an http.Handler.
type Gateway struct {
	Options
	suite     *watched.Suite
	policy    atomic.Pointer[policy]
	passages  map[string]*provider.Passage
	transport http.RoundTripper
	memory    *memory
	metrics   *metrics
	// name marks its own requests, so that it knows one that comes back to it.
	name string
	// open counts the requests under way, and held their bytes.
	open, held atomic.Int64
}

// policy is one version of the suite.
type policy struct {
	*suite.Suite
	exit      *redact.Exit
	hide      *redact.Redactor
	sightings *judge.Sightings
}

// New returns a gateway. It contacts nothing.
func New(options Options) (*Gateway, error) {
	g := &Gateway{
		Options:   options,
		passages:  map[string]*provider.Passage{},
		transport: newTransport(),
		metrics:   newMetrics(),
		name:      "1.1 callpact-" + rand.Text()[:8],
	}
	var err error
	if g.suite, err = watched.Watch(g.load, g.noteEdit); err != nil {
		return nil, err
	}
	g.memory = newMemory(&g.current().Contract)
	for _, door := range provider.Doors {
		if g.passages[door.Name], err = provider.PassageTo(door.Name, options.Getenv); err != nil {
			return nil, err
		}
	}
	return g, nil
}

func (g *Gateway) load() (*suite.Suite, error) {
	s, err := g.Load()
	if err != nil {
		return nil, err
	}
	return playback.Completed(s)
}

func (g *Gateway) noteEdit(fault error) {
	if fault != nil {
		g.metrics.reloads.WithLabelValues("broken").Inc()
		g.Notice(fault.Error())
		return
	}
	g.metrics.reloads.WithLabelValues("loaded").Inc()
	g.Notice("the edited suite is in force")
}

func (g *Gateway) current() *policy {
	s := g.suite.Current()
	p := g.policy.Load()
	if p == nil || p.Suite != s {
		p = &policy{s, redact.NewExit(s.Redact), redact.New(nil, s.Redact), judge.NewSightings(&s.Contract)}
		g.policy.Store(p)
	}
	return p
}

// Routes returns each path that leads to a provider, with that provider's address.
func (g *Gateway) Routes() (routes [][2]string) {
	for _, door := range provider.Doors {
		if passage := g.passages[door.Name]; passage != nil {
			routes = append(routes, [2]string{"/" + door.Name + door.URLs[0][1], passage.String()})
		}
	}
	return routes
}

func (g *Gateway) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	switch r.URL.Path {
	case "/healthz":
		_, _ = io.WriteString(w, "ok\n")
		return
	case "/metrics":
		g.current() // so that an edit shows without traffic
		g.metrics.handler.ServeHTTP(w, r)
		return
	}
	x := g.newExchange(w, r)
	defer x.end()
	var err error
	switch {
	case g.open.Load() > limits.GatewayRequests:
		err = failure(
			http.StatusServiceUnavailable,
			"%d requests are open, which is the limit; try again, or run more copies",
			limits.GatewayRequests,
		)
	case r.URL.Path == "/check":
		err = x.check()
	default:
		err = x.route()
	}
	if err != nil {
		x.fail(err)
	}
}
