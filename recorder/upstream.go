package recorder

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"strings"

	"github.com/callpact/callpact/internal/base/redact"
	"github.com/callpact/callpact/internal/format/suite"
	"github.com/callpact/callpact/internal/protocol/awsstream"
	"github.com/callpact/callpact/internal/protocol/provider"
	"github.com/callpact/callpact/internal/protocol/wire"
	"github.com/callpact/callpact/internal/traffic/proxy"
)

// upstream is where an agent's requests go while it is recorded.
type upstream interface {
	// Open sends a request for an answer, and first changes it to what is really sent, and to whom.
	Open(
		ctx context.Context,
		original *http.Request,
		to proxy.Destination,
		text string,
		x *wire.Exchange,
	) (*http.Response, verdict, error)
	// OpenOther sends any other request. Without a verdict, every response belongs in a transcript.
	OpenOther(ctx context.Context, original *http.Request, o *proxy.OtherRequest) (*http.Response, verdict, error)
}

// verdict returns nil if a response belongs in a transcript.
type verdict func(wire.Response, http.Header) error

var errMisfit = errors.New("the model does not fit the agent")

// ownTransport sends an in-process agent's requests where the agent itself addressed them.
type ownTransport struct {
	base http.RoundTripper
	// model is the name that the run is recorded under, which the requests must ask for. Where it is nil, any will do.
	model   *provider.Model
	secrets *redact.Vault
}

// Open sends the request, and learns the secrets that it carries.
func (t ownTransport) Open(
	ctx context.Context,
	original *http.Request,
	to proxy.Destination,
	text string,
	x *wire.Exchange,
) (*http.Response, verdict, error) {
	model := cmp.Or(t.model, new(to.Model(*x)))
	if x.Model != model.Name {
		return nil, nil, fmt.Errorf(
			"%w: the agent asks for the model %q, and the run is named %s; record it under the name that it asks for, or as %s to keep all its own models",
			errMisfit, x.Model, model, suite.OwnModels,
		)
	}
	x.Model = model.String()
	t.secrets.AddRequest(original.URL, original.Header)
	response, err := t.send(ctx, original, text)
	return response, func(r wire.Response, _ http.Header) error {
		if provider.Storable(x.Codec, r) {
			return nil
		}
		return fmt.Errorf("the provider answered %d: %s", r.Status, x.Codec.Decode(r.Status, r.Body).Error)
	}, err
}

// OpenOther cannot tell a provider from a service that the suite does not name, so it refuses only what a second try
// might change.
func (t ownTransport) OpenOther(
	ctx context.Context,
	original *http.Request,
	o *proxy.OtherRequest,
) (*http.Response, verdict, error) {
	response, err := t.send(ctx, original, o.Plain)
	return response, func(r wire.Response, _ http.Header) error {
		if o.Service == "" && (r.Status == http.StatusTooManyRequests || r.Status >= http.StatusInternalServerError) {
			return fmt.Errorf(
				"%s %s was answered %d; record again, or name its server under `services` to keep that",
				o.Method,
				o.Path,
				r.Status,
			)
		}
		return nil
	}, err
}

func (t ownTransport) send(ctx context.Context, original *http.Request, text string) (*http.Response, error) {
	outgoing, err := http.NewRequestWithContext(ctx, original.Method, original.URL.String(), strings.NewReader(text))
	if err != nil {
		return nil, err
	}
	outgoing.Header = original.Header.Clone()
	outgoing.Header.Del("Content-Encoding")
	outgoing.Header.Del("Accept-Encoding") // the transport then hands over plain bytes
	response, err := t.base.RoundTrip(outgoing)
	if err != nil {
		return nil, err
	}
	t.secrets.AddResponse(response.Header)
	awsstream.Decode(response)
	// The agent's client would follow it, and send every key but a bearer token along.
	if target, err := response.Location(); err == nil && response.StatusCode/100 == 3 &&
		target.Host != original.URL.Host {
		response.Body.Close()
		return nil, fmt.Errorf(
			"the server redirects to another host, %s, which must not get the key; if it is the right one, give it to the agent as its base URL",
			target.Host,
		)
	}
	return response, nil
}
