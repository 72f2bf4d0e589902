package recorder

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"strings"

	"github.com/callpact/callpact/internal/base/redact"
	"github.com/callpact/callpact/internal/base/value"
	"github.com/callpact/callpact/internal/protocol/provider"
	"github.com/callpact/callpact/internal/protocol/wire"
)

// upstream is where an agent's requests go while it is recorded.
type upstream interface {
	// Open sends a request, and may first change it to what is really sent.
	Open(ctx context.Context, original *http.Request, text string, x *wire.Exchange) (*http.Response, error)
	// Judge returns nil if a response belongs in a transcript.
	Judge(x wire.Exchange, header http.Header) error
}

var errMisfit = errors.New("the model does not fit the agent")

// chosenProvider sends every request to the model that the user chose, with the user's key.
type chosenProvider struct {
	*provider.Client
	model provider.Model
}

func (p chosenProvider) Open(ctx context.Context, original *http.Request, _ string, x *wire.Exchange) (*http.Response, error) {
	if spoken := x.Codec.Name(); spoken != p.model.Provider.Protocol {
		fitting := strings.TrimSuffix(spoken, "-chat")
		return nil, fmt.Errorf("%w: the agent speaks the protocol %s, and %s speaks %s; use --model %s/NAME, with --base-url for a server other than that provider's own",
			errMisfit, spoken, p.model, p.model.Provider.Protocol, fitting)
	}
	if x.Codec.Name() != "gemini" { // whose model is in the path
		x.Request = x.Request.With("model", value.NewString(p.model.Name))
	}
	return p.Client.Open(ctx, x.Codec.Path(p.model.Name, x.Stream), original.Header, x.Request.JSON())
}

func (p chosenProvider) Judge(x wire.Exchange, header http.Header) error {
	return p.Client.Judge(x.Request.JSON(), x.Response, header)
}

// ownTransport sends an in-process agent's requests where the agent itself addressed them.
type ownTransport struct {
	base http.RoundTripper
	// model is the name that the run is recorded under, which the requests must ask for.
	model   provider.Model
	secrets *redact.Vault
}

// Open sends the request, and learns the secrets that it carries.
func (t ownTransport) Open(ctx context.Context, original *http.Request, text string, x *wire.Exchange) (*http.Response, error) {
	if x.Model != t.model.Name {
		return nil, fmt.Errorf("%w: the agent asks for the model %q, and the run is named %s; record it under the name that it asks for", errMisfit, x.Model, t.model)
	}
	t.secrets.AddRequest(original.URL, original.Header)
	outgoing, err := http.NewRequestWithContext(ctx, original.Method, original.URL.String(), strings.NewReader(text))
	if err != nil {
		return nil, err
	}
	outgoing.Header = original.Header.Clone()
	outgoing.Header.Del("Accept-Encoding") // the transport then hands over plain bytes
	response, err := t.base.RoundTrip(outgoing)
	if err != nil {
		return nil, err
	}
	t.secrets.AddResponse(response.Header)
	// The agent's client would follow it, and send every key but a bearer token along.
	if target, err := response.Location(); err == nil && response.StatusCode/100 == 3 && target.Host != original.URL.Host {
		response.Body.Close()
		return nil, fmt.Errorf("the server redirects to another host, %s, which must not get the key; if it is the right one, give it to the agent as its base URL", target.Host)
	}
	return response, nil
}

// Judge refuses what a second try might change.
func (t ownTransport) Judge(x wire.Exchange, _ http.Header) error {
	if provider.Storable(x.Codec, x.Response) {
		return nil
	}
	return fmt.Errorf("the provider answered %d: %s", x.Status, x.Codec.Decode(x.Status, x.Body).Error)
}
