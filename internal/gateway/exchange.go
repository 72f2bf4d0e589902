package gateway

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"net/http"
	"regexp"
	"slices"
	"strings"

	"github.com/callpact/callpact/internal/base/limits"
	"github.com/callpact/callpact/internal/guard/journal"
	"github.com/callpact/callpact/internal/protocol"
	"github.com/callpact/callpact/internal/protocol/provider"
	"github.com/callpact/callpact/internal/protocol/wire"
	"github.com/callpact/callpact/internal/traffic/proxy"
)

// exchange is one request of a client, from its arrival to the end of its response.
type exchange struct {
	*Gateway
	policy  *policy
	request *http.Request
	client  *client
	// door names the provider, and path is what follows that in the URL, still escaped.
	door, path string
	// codec is the protocol whose form an error takes.
	codec wire.Codec
	// bytes are what it holds, of the gateway's limit.
	bytes int64
	// outcome is for the metrics.
	outcome string
}

// The outcomes of a request.
const (
	passed    = journal.Passed
	corrected = "corrected"
	dropped   = "dropped"
	observed  = journal.Observed
	unjudged  = "unjudged"
	failed    = journal.Failed
	refused   = journal.Refused
)

func (g *Gateway) newExchange(w http.ResponseWriter, r *http.Request) *exchange {
	g.open.Add(1)
	x := &exchange{Gateway: g, policy: g.current(), request: r, client: newClient(w, r.URL.Path), outcome: unjudged}
	door, path, _ := strings.Cut(strings.TrimLeft(r.URL.EscapedPath(), "/"), "/")
	x.door, x.path = door, "/"+strings.TrimLeft(path, "/")
	x.door, x.path = provider.DoorFor(x.door, x.path)
	x.codec = cmp.Or(protocol.ByPath(x.path), protocol.OwnOf(door))
	return x
}

func (x *exchange) end() {
	x.client.close()
	x.open.Add(-1)
	x.held.Add(-x.bytes)
	if x.passages[x.door] != nil {
		x.metrics.requests.WithLabelValues(x.door, x.outcome).Inc()
	}
}

// hold counts bytes against the gateway's limit.
func (x *exchange) hold(bytes int) error {
	x.bytes += int64(bytes)
	if x.held.Add(int64(bytes)) > limits.GatewayBytes {
		const words = "the open requests hold %d MiB, which is the limit; try again, or run more copies"
		return failure(http.StatusServiceUnavailable, words, limits.GatewayBytes>>20)
	}
	return nil
}

// body returns the request's body as it was sent, and without its compression.
func (x *exchange) body() (raw, plain string, err error) {
	const tooLarge = "the request is larger than the limit of %d MiB; send files by reference"
	if x.request.ContentLength > limits.ResponseBytes {
		return "", "", failure(http.StatusRequestEntityTooLarge, tooLarge, limits.ResponseBytes>>20)
	}
	expected := max(int(x.request.ContentLength), 0)
	if err := x.hold(expected); err != nil {
		return "", "", err
	}
	done := x.client.boundReading()
	raw, plain, err = proxy.ReadBody(x.request)
	if err != nil {
		return "", "", failure(http.StatusBadRequest, "%v", err)
	}
	done()
	return raw, plain, x.hold(len(plain) - expected)
}

// callless matches the paths whose responses can hold no call. What is not known to be such does not pass.
var callless = regexp.MustCompile(`(?:/(?:` + strings.Join([]string{
	`embeddings|moderations|rerank|models(?:/[^:]*(?::[\w.-]*\d[\w.-]*|:latest)?)?`,
	`(?:audio|images)/\w+|files(?:/[^/:]+)?|uploads(?:/.*)?|vector_stores(?:/.*)?`,
	`conversations|cachedContents(?:/[^/]+)?`,
	`count-tokens(?::rawPredict)?|guardrail/[^/]+/version/[^/]+/apply|models/[^/]*embedding[^/]*:predict`,
	`api/(?:tags|show|embed|version|ps)`,
}, "|") + `)|:(?:embedContent|batchEmbedContents))$`)

func isCallless(path string) bool {
	if model, isInvoke := wire.Invoked(path); isInvoke {
		return wire.InvokeFormOf(model) == wire.InvokesNoAnswer
	}
	return protocol.Counted(path) != nil || callless.MatchString(path)
}

func (x *exchange) route() error {
	r := x.request
	switch {
	case x.passages[x.door] == nil:
		return failure(http.StatusNotFound, "no provider is set up under this path; begin it with one of %s", x.doors())
	case slices.Contains(r.Header.Values("Via"), x.name):
		return failure(http.StatusLoopDetected, "the gateway's address for %s is the gateway itself; "+
			"start it where the provider's variable holds the provider's own address, or is not set", x.door)
	case r.Header.Get("Upgrade") != "" && !strings.EqualFold(r.Header.Get("Upgrade"), "h2c"):
		return failure(http.StatusBadRequest, "calls over a WebSocket cannot be judged; let the client use HTTP")
	case strings.Contains(r.URL.Path, "/.."):
		return failure(http.StatusBadRequest, "the path has `..` in it; write it out")
	case r.Method == http.MethodPost && protocol.ByPath(x.path) != nil:
		return x.answer()
	case !x.Observe && !isCallless(x.path):
		return failure(http.StatusForbidden, "%s %s may return a call that cannot be judged, so it does not pass; "+
			"send it to the provider with a client of its own", r.Method, x.path)
	}
	return x.passOn()
}

func (x *exchange) doors() string {
	var paths []string
	for _, route := range x.Routes() {
		paths = append(paths, route[0])
	}
	return strings.Join(paths, ", ")
}

// passOn forwards a request that asks for no answer.
func (x *exchange) passOn() error {
	raw, _, err := x.body()
	if err != nil {
		return err
	}
	response, err := x.send(raw, true)
	if err != nil {
		return err
	}
	defer response.Body.Close()
	x.client.begin(response.StatusCode, response.Header)
	if _, err := io.Copy(x.client, response.Body); err != nil {
		panic(http.ErrAbortHandler) // so that a part does not look like the whole
	}
	return nil
}

// statusError is what a client is told, with the status for it.
type statusError struct {
	status  int
	message string
}

func (e *statusError) Error() string { return e.message }

func failure(status int, format string, args ...any) error {
	return &statusError{status, fmt.Sprintf(format, args...)}
}

// fail tells the client in its provider's form.
func (x *exchange) fail(err error) {
	x.outcome = failed
	status := http.StatusBadGateway
	if known, ok := errors.AsType[*statusError](err); ok {
		status = known.status
	}
	x.client.fail(status, x.codec.Failure(status, "callpact: "+x.policy.exit.Text(err.Error())))
}
