package recorder

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"strings"
	"sync"

	"github.com/callpact/callpact/internal/base/value"
	"github.com/callpact/callpact/internal/protocol"
	"github.com/callpact/callpact/internal/protocol/provider"
	"github.com/callpact/callpact/internal/protocol/wire"
	"github.com/callpact/callpact/internal/traffic/proxy"
)

// providers is the upstream of an agent behind the proxy. It reaches them with the user's addresses and keys.
// Every request for an answer goes to the model that the user chose or, without one, to the agent's own.
type providers struct {
	session *session
	mutex   sync.Mutex
	clients map[string]*provider.Client
}

func (p *providers) client(model provider.Model, own bool) (*provider.Client, error) {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	key := fmt.Sprint(model, model.Provider.Protocol, own)
	if p.clients[key] == nil {
		options := p.session.clientOptions()
		options.OwnModels = own
		if own {
			options.BaseURL, options.Headers = "", nil
		}
		client, err := provider.Connect(model, options)
		if err != nil {
			return nil, provider.Fatal(err)
		}
		p.session.secrets.AddVault(&client.Secrets)
		p.clients[key] = client
	}
	return p.clients[key], nil
}

func (p *providers) Open(
	ctx context.Context,
	original *http.Request,
	to proxy.Destination,
	text string,
	x *wire.Exchange,
) (*http.Response, verdict, error) {
	model, own := to.Model(*x), p.session.model == nil
	if !own {
		chosen, fits := p.session.model.Over(x.Codec)
		if !fits {
			fitting := x.Codec.Name()
			if fitting != "openai-responses" {
				fitting = provider.DoorOf(x.Codec)
			}
			return nil, nil, fmt.Errorf(
				"%w: the agent speaks the protocol %s, and %s speaks %s; use --model %s/NAME, with --base-url for a server other than that provider's own, "+
					"or leave out --model to keep each of the agent's own models and providers",
				errMisfit,
				x.Codec.Name(),
				chosen,
				p.session.model.Provider.Protocol,
				fitting,
			)
		}
		model = chosen
		if x.Request.Get("model") != nil || protocol.ModelInPath(original.URL.Path) == "" || to.Door == "azure" {
			x.Request = x.Request.With("model", value.NewString(model.Name))
		}
		text = x.Request.JSON()
	}
	client, err := p.client(model, own)
	if err != nil {
		return nil, nil, err
	}
	defer p.session.secrets.AddVault(&client.Secrets)
	x.Model = model.String()
	judge := func(r wire.Response, header http.Header) error { return client.Judge(text, r, header) }
	if own && to.Door != "" {
		response, err := client.Forward(ctx, to.Door, original, text)
		return response, judge, err
	}
	response, err := client.Open(ctx, original, x.Stream, text)
	return response, judge, err
}

func (p *providers) OpenOther(
	ctx context.Context,
	original *http.Request,
	o *proxy.OtherRequest,
) (*http.Response, verdict, error) {
	if o.Service != "" {
		response, err := p.session.openService(ctx, original, o)
		return response, nil, err
	}
	if o.Provider == "" {
		return nil, nil, errors.New(
			"it is not known whose this request is; let the client use all of the base URL that it is given",
		)
	}
	name := o.Request.Get("model").Str()
	if name == "" {
		name = protocol.ModelInPath(o.Path)
	}
	model := provider.Behind(o.Provider, nil, name)
	own := true
	body := o.Plain
	if chosen := p.session.model; chosen != nil && p.standsIn(model) {
		model = (provider.Model{Provider: chosen.Provider, Name: name})
		own = false
		if o.Counted() != nil {
			model = *chosen
			original, body = countingFor(chosen.Name, original, body)
		}
	}
	client, err := p.client(model, own)
	if err != nil {
		return nil, nil, err
	}
	defer p.session.secrets.AddVault(&client.Secrets)
	response, err := client.Forward(ctx, o.Provider, original, body)
	return response, client.JudgeOther, err
}

// standsIn reports whether the chosen model's server gets the requests for a provider's other endpoints.
// It does if it is that provider, or speaks like it and either was given by address or is the only one set up.
func (p *providers) standsIn(own provider.Model) bool {
	chosen := p.session.model.Provider
	if strings.TrimSuffix(chosen.Name, "-responses") == own.Provider.Name {
		return true
	}
	if chosen.IsCloud() || provider.DoorOf(protocol.ByName(chosen.Protocol)) != own.Provider.Name {
		return false
	}
	_, err := p.client(own, true)
	return err != nil || p.session.options.BaseURL != ""
}

// countingFor returns a request that counts tokens, and its body, for another model.
func countingFor(model string, original *http.Request, body string) (*http.Request, string) {
	if named := protocol.ModelInPath(original.URL.Path); named != "" {
		original = original.Clone(original.Context())
		original.URL = &url.URL{
			Path: strings.Replace(
				original.URL.Path,
				"/"+named+":",
				"/"+strings.TrimPrefix(model, "models/")+":",
				1,
			),
			RawQuery: original.URL.RawQuery,
		}
	} else if request, err := value.ParseLenient(body); err == nil && request.Is(value.Object) {
		body = request.With("model", value.NewString(model)).JSON()
	}
	return original, body
}
