package provider

import (
	"cmp"
	"context"
	"fmt"
	"net/http"
	"slices"
	"strings"

	"github.com/callpact/callpact/internal/protocol/cloud"
	"github.com/callpact/callpact/internal/protocol/wire"
)

// Door is a provider as an agent's clients find it: by their own variables.
type Door struct {
	// Name is the provider's.
	Name string
	// URLs are the variables that hold its base URL, each with the path that its clients expect that to end in.
	URLs [][2]string
	Keys []string
	// roots are how the paths of its API begin. Some clients take the first for a part of the base URL.
	roots []string
}

// Doors lists the providers whose clients can be led to a proxy.
var Doors = []Door{
	{nameOpenAI, [][2]string{{"OPENAI_BASE_URL", "/v1"}, {"OPENAI_API_BASE", "/v1"}}, []string{"OPENAI_API_KEY"}, nil},
	{
		nameAnthropic,
		[][2]string{{"ANTHROPIC_BASE_URL"}, {"ANTHROPIC_API_URL"}, {"ANTHROPIC_API_BASE"}},
		[]string{"ANTHROPIC_API_KEY"},
		[]string{"/v1"},
	},
	{
		nameGemini,
		[][2]string{{"GOOGLE_GEMINI_BASE_URL"}, {"GEMINI_API_BASE", "/v1beta"}},
		[]string{
			"GOOGLE_API_KEY",
			"GEMINI_API_KEY",
			"GOOGLE_GENERATIVE_AI_API_KEY",
		},
		[]string{"/v1beta", "/v1", "/v1alpha", "/upload"},
	},
	{
		nameOllama,
		[][2]string{{"OLLAMA_HOST"}, {"OLLAMA_API_BASE"}, {"OLLAMA_BASE_URL"}},
		[]string{"OLLAMA_API_KEY"},
		[]string{"/v1", "/api"},
	},
	{
		nameAzure,
		[][2]string{{"AZURE_OPENAI_ENDPOINT"}, {"AZURE_API_BASE"}},
		[]string{"AZURE_OPENAI_API_KEY", "AZURE_API_KEY"},
		[]string{"/openai"},
	},
	{Name: Bedrock, URLs: [][2]string{{"AWS_ENDPOINT_URL_BEDROCK_RUNTIME"}, {"ANTHROPIC_BEDROCK_BASE_URL"}}},
	{
		Name: Mantle,
		URLs: [][2]string{{"AWS_BEDROCK_BASE_URL", "/openai/v1"}, {"ANTHROPIC_BEDROCK_MANTLE_BASE_URL", "/anthropic"}},
	},
	{Name: Vertex, URLs: [][2]string{{"GOOGLE_VERTEX_BASE_URL", GoogleMark}, {"ANTHROPIC_VERTEX_BASE_URL", "/v1"}}},
}

// IsCloud reports whether the door leads to AWS or Google Cloud.
func (d Door) IsCloud() bool { return byName(d.Name).IsCloud() }

// GoogleMark ends a base URL for Google's Python client. On Vertex AI it sends no path or model to any other, unless its
// code names the project.
const GoogleMark = "/aiplatform.googleapis.com"

// DoorFor returns the door that a request was meant for, and its path behind that. Google's client may take Gemini's
// variable for Vertex AI, and a Go agent's request has come through no door.
func DoorFor(door, path string) (string, string) {
	path = strings.TrimPrefix(path, GoogleMark)
	_, isBedrocks := wire.Invoked(path)
	switch {
	case (door == nameGemini || door == "") && cloud.IsVertexPath(path):
		return Vertex, path
	case door == "" && isBedrocks:
		return Bedrock, path
	}
	return door, path
}

// DoorOf returns the provider whose own protocol that is.
func DoorOf(codec wire.Codec) string { return codec.Traits().Provider }

func doorNamed(name string) Door {
	if i := slices.IndexFunc(Doors, func(d Door) bool { return d.Name == name }); i >= 0 {
		return Doors[i]
	}
	return Door{}
}

// Behind returns a model of the provider behind a door, asked in that protocol, which may be nil.
func Behind(door string, codec wire.Codec, name string) Model {
	p := *byName(door)
	if codec != nil {
		p.Protocol = codec.Name()
	}
	// What the agent would read without a proxy.
	p.URLVars, p.KeyVars = nil, doorNamed(door).Keys
	for _, variable := range doorNamed(door).URLs {
		p.URLVars = append(p.URLVars, variable[0])
	}
	p.URLVars = append(p.URLVars, byName(door).URLVars...)
	// A provider's further protocol may be listed as a provider of its own.
	if codec != nil && DoorOf(codec) == door && byName(p.Protocol) != nil {
		p.Name = p.Protocol
	}
	return Model{&p, name}
}

// Over returns the model as an agent asks it in that protocol. It is false if its provider does not speak that.
func (m Model) Over(codec wire.Codec) (Model, bool) {
	p := *m.Provider
	p.Protocol = codec.Name()
	return Model{&p, m.Name}, p.Protocol == m.Provider.Protocol || slices.Contains(p.alsoSpeaks, p.Protocol)
}

// Fatal marks a fault that every other case would meet too.
func Fatal(err error) error { return &FatalError{err.Error()} }

// Forward is Open for any request that came through a door, with its own method, path and query.
func (c *Client) Forward(
	ctx context.Context,
	door string,
	original *http.Request,
	body string,
) (*http.Response, error) {
	base, path := c.base.through(door, c.model.Provider, original.URL.EscapedPath())
	query := original.URL.Query()
	query.Del("key") // the proxy's token
	answer, err := c.send(
		ctx,
		original.Method,
		base,
		path+"?"+query.Encode(),
		original.Header.Get("Content-Type"),
		original.Header,
		body,
	)
	return c.unlessRedirect(answer, err, body)
}

// unlessRedirect keeps a redirect from the agent, which would follow it.
func (c *Client) unlessRedirect(answer *http.Response, err error, request string) (*http.Response, error) {
	if err != nil || !isRedirect(answer.StatusCode) {
		return answer, err
	}
	answer.Body.Close()
	return nil, c.Judge(request, wire.Response{Status: answer.StatusCode}, answer.Header)
}

// JudgeOther is Judge for a request that asks for no answer. A refusal belongs in a transcript unless it is the key's,
// or may pass.
func (c *Client) JudgeOther(r wire.Response, header http.Header) error {
	if !isTransient(r.Status) && r.Status != http.StatusUnauthorized && r.Status != http.StatusPaymentRequired &&
		r.Status != http.StatusForbidden {
		return nil
	}
	return c.Judge("", r, header)
}

// addressSetting names what gives the client another address.
func (c *Client) addressSetting() string {
	if c.options.OwnModels {
		return cmp.Or(c.base.source, c.model.Provider.URLVars[0])
	}
	return "--base-url"
}

// agentRemedy replaces the remedies that change a request, which only the agent can. It is "" for the others.
func (c *Client) agentRemedy(found kind, complaint complaint, request string) string {
	switch found {
	case kindNoTools:
		return "use a model and a server that support tools"
	case kindNoFormat:
		return "this model cannot enforce a schema: use another, or have the agent ask for none"
	case kindSchema:
		return "a schema was refused: change what that message names, in the agent"
	case kindParameter:
		return fmt.Sprintf("have the agent change %s, or leave it out", refusedParameter(complaint, request))
	}
	return ""
}

// through returns the base and the path for a request that came through a door.
func (a address) through(door string, p *Provider, path string) (address, string) {
	base := *a.url
	roots := doorNamed(door).roots
	if p.account != nil {
		return a, path
	}
	if roots == nil {
		return address{url: &base}, strings.TrimPrefix(path, "/v1")
	}
	if !slices.ContainsFunc(roots, func(root string) bool { return strings.HasPrefix(path, root+"/") }) {
		path = roots[0] + path
	}
	base.Path = strings.TrimSuffix(strings.TrimSuffix(base.Path, p.apiPath), roots[0])
	base.RawPath = ""
	return address{url: &base}, path
}
