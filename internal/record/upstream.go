package record

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"sync"

	"github.com/callpact/callpact/internal/base/value"
	"github.com/callpact/callpact/internal/process/proxy"
	"github.com/callpact/callpact/internal/protocol/provider"
	"github.com/callpact/callpact/internal/protocol/wire"
)

// upstream is where an agent's requests go while it is recorded.
type upstream interface {
	// Open sends a request, and may first change it to what is really sent.
	Open(ctx context.Context, original *http.Request, request *proxy.Request) (*http.Response, error)
	// Judge returns nil if a response belongs in a transcript.
	Judge(request proxy.Request, response provider.Response, header http.Header) error
	Secrets() []string
}

var errMisfit = errors.New("the model does not fit the agent")

// chosenProvider sends every request to the model that the user chose, with the user's key.
type chosenProvider struct {
	*provider.Client
	model provider.Model
}

func (p chosenProvider) Open(ctx context.Context, original *http.Request, request *proxy.Request) (*http.Response, error) {
	if spoken := request.Codec.Name(); spoken != p.model.Provider.Protocol {
		fitting := strings.TrimSuffix(spoken, "-chat")
		return nil, fmt.Errorf("%w: the agent speaks the protocol %s, and %s speaks %s; use --model %s/NAME, with --base-url for a server other than that provider's own",
			errMisfit, spoken, p.model, p.model.Provider.Protocol, fitting)
	}
	if request.Codec.Name() != "gemini" { // whose model is in the path
		request.Body = request.Body.With("model", value.NewString(p.model.Name))
	}
	return p.Client.Open(ctx, request.Codec.Path(p.model.Name, request.Stream), original.Header, request.Body.JSON())
}

func (p chosenProvider) Judge(request proxy.Request, response provider.Response, header http.Header) error {
	return p.Client.Judge(request.Body.JSON(), response, header)
}

// ownTransport sends an in-process agent's requests where the agent itself addressed them.
type ownTransport struct {
	base http.RoundTripper
	// model is the name that the run is recorded under, which the requests must ask for.
	model provider.Model

	mutex   sync.Mutex
	secrets []string
}

// Open sends the request, and learns the secrets that it carries.
func (t *ownTransport) Open(ctx context.Context, original *http.Request, request *proxy.Request) (*http.Response, error) {
	asked := request.Body.Get("model").Str()
	if inPath := wire.ModelInPath(original.URL.Path); inPath != "" {
		asked = inPath
	}
	if asked != t.model.Name {
		return nil, fmt.Errorf("%w: the agent asks for the model %q, and the run is named %s; record it under the name that it asks for", errMisfit, asked, t.model)
	}
	t.learn(original.Header, original.URL.Query().Get("key"))
	outgoing, err := http.NewRequestWithContext(ctx, original.Method, original.URL.String(), strings.NewReader(request.Body.Text))
	if err != nil {
		return nil, err
	}
	outgoing.Header = original.Header.Clone()
	outgoing.Header.Del("Accept-Encoding") // the transport then hands over plain bytes
	response, err := t.base.RoundTrip(outgoing)
	if err == nil {
		for _, cookie := range response.Cookies() {
			t.learn(nil, cookie.Value)
		}
	}
	return response, err
}

func (t *ownTransport) learn(header http.Header, secret string) {
	found := []string{secret}
	for name, values := range header {
		if name = strings.ToLower(name); strings.Contains(name, "auth") || strings.HasSuffix(name, "key") || strings.HasSuffix(name, "token") || name == "cookie" {
			found = append(found, strings.TrimPrefix(strings.Join(values, ""), "Bearer "))
		}
	}
	t.mutex.Lock()
	defer t.mutex.Unlock()
	for _, secret := range found {
		if !slices.Contains(t.secrets, secret) {
			t.secrets = append(t.secrets, secret)
		}
	}
}

// Judge refuses what a second try might change.
func (t *ownTransport) Judge(request proxy.Request, response provider.Response, _ http.Header) error {
	if provider.Storable(request.Codec, response) {
		return nil
	}
	return fmt.Errorf("the provider answered %d: %s", response.Status, request.Codec.Decode(response.Status, response.Body).Error)
}

// Secrets returns the keys and cookies that have passed through.
func (t *ownTransport) Secrets() []string {
	t.mutex.Lock()
	defer t.mutex.Unlock()
	return slices.Clone(t.secrets)
}
