// Package provider sends requests to the servers that run models, and decides what each response
// is: something to store, a fault to retry, a failed case, or a reason to stop the run.
package provider

import (
	"fmt"
	"slices"
	"strings"

	"github.com/callpact/callpact/internal/protocol"
	"github.com/callpact/callpact/internal/protocol/cloud"
	"github.com/callpact/callpact/internal/protocol/wire"
)

// Provider is a service or a local server, and its habits.
type Provider struct {
	Name, Protocol string
	// BaseURL is "" where each customer has their own.
	BaseURL string
	// KeyVars and URLVars name environment variables. The first that is set wins.
	KeyVars, URLVars []string
	Dialect          wire.Dialect
	// Constrained is how it enforces a schema, or "" if it cannot.
	Constrained wire.Style
	// Local marks a server that the user runs, which needs no key.
	Local bool

	alsoSpeaks []string // the protocols that an agent may ask it in
	keyHeader  string   // "" is Authorization, with a bearer token
	tokenVar   string   // holds a bearer token, which is sent beside the key or in its place
	headers    map[string]string
	apiPath    string // what its URL variable leaves out
	start      string // how a local server is started
	// account is set for a cloud, whose address and credentials may differ for each request.
	account func(cloud.Getenv) cloud.Account
}

// The providers that have rules of their own.
const (
	nameOpenAI    = "openai"
	nameAnthropic = "anthropic"
	nameOllama    = "ollama"
	nameAzure     = "azure"
	nameGemini    = "gemini"
	// These are the clouds'.
	Mantle  = "mantle"
	Bedrock = "bedrock"
	Vertex  = "vertex"
)

var providers = []*Provider{
	{
		Name: nameOpenAI, Protocol: "openai-chat", BaseURL: "https://api.openai.com/v1",
		KeyVars: []string{"OPENAI_API_KEY"}, URLVars: []string{"OPENAI_BASE_URL"},
		Dialect: wire.Dialect{MaxTokensKey: "max_completion_tokens"}, Constrained: wire.StrictTools,
	},
	{
		Name: "openai-responses", Protocol: "openai-responses", BaseURL: "https://api.openai.com/v1",
		KeyVars: []string{"OPENAI_API_KEY"}, URLVars: []string{"OPENAI_BASE_URL"}, Constrained: wire.StrictTools,
	},
	{
		Name:        nameAnthropic,
		Protocol:    "anthropic",
		BaseURL:     "https://api.anthropic.com",
		KeyVars:     []string{"ANTHROPIC_API_KEY"},
		URLVars:     []string{"ANTHROPIC_BASE_URL"},
		Constrained: wire.StrictTools,
		keyHeader:   "X-Api-Key",
		tokenVar:    "ANTHROPIC_AUTH_TOKEN",
		headers:     map[string]string{"Anthropic-Version": "2023-06-01"},
	},
	{
		Name:        "gemini",
		Protocol:    "gemini",
		BaseURL:     "https://generativelanguage.googleapis.com",
		KeyVars:     []string{"GOOGLE_API_KEY", "GEMINI_API_KEY"},
		URLVars:     []string{"GOOGLE_GEMINI_BASE_URL"},
		Constrained: wire.StrictTools,
		keyHeader:   "X-Goog-Api-Key",
		alsoSpeaks:  []string{"gemini", "gemini-interactions"},
	},
	{
		Name: nameOllama, Protocol: "ollama", BaseURL: "http://localhost:11434",
		KeyVars: []string{"OLLAMA_API_KEY"}, URLVars: []string{"OLLAMA_HOST"},
		Constrained: wire.SchemaText, Local: true, start: "run `ollama serve`",
	},
	{
		// It checks tool calls only afterwards, and its strict format admits no optional field.
		Name: "groq", Protocol: "openai-chat", BaseURL: "https://api.groq.com/openai/v1",
		KeyVars: []string{"GROQ_API_KEY"}, URLVars: []string{"GROQ_BASE_URL"}, apiPath: "/openai/v1",
	},
	{
		// It may route a request to a server that ignores the schema, and does not say so.
		Name: "openrouter", Protocol: "openai-chat", BaseURL: "https://openrouter.ai/api/v1",
		KeyVars: []string{"OPENROUTER_API_KEY"},
	},
	{
		Name:        "together",
		Protocol:    "openai-chat",
		BaseURL:     "https://api.together.xyz/v1",
		KeyVars:     []string{"TOGETHER_API_KEY"},
		URLVars:     []string{"TOGETHER_BASE_URL"},
		Constrained: wire.SchemaText,
		apiPath:     "/v1",
	},
	{
		Name: "mistral", Protocol: "openai-chat", BaseURL: "https://api.mistral.ai/v1",
		KeyVars: []string{"MISTRAL_API_KEY"},
		Dialect: wire.Dialect{SeedKey: "random_seed", NoStreamOptions: true}, Constrained: wire.SchemaText,
	},
	{
		// Only its beta endpoint has strict tools.
		Name: "deepseek", Protocol: "openai-chat", BaseURL: "https://api.deepseek.com",
		KeyVars: []string{"DEEPSEEK_API_KEY"},
	},
	{
		Name: "xai", Protocol: "openai-chat", BaseURL: "https://api.x.ai/v1",
		KeyVars: []string{"XAI_API_KEY"}, Constrained: wire.SchemaText,
	},
	{
		Name: nameAzure, Protocol: "openai-chat",
		KeyVars: []string{"AZURE_OPENAI_API_KEY"}, URLVars: []string{"AZURE_OPENAI_ENDPOINT"},
		Dialect: wire.Dialect{MaxTokensKey: "max_completion_tokens"}, Constrained: wire.StrictTools,
		keyHeader: "Api-Key", apiPath: "/openai/v1",
	},
	{
		Name: Bedrock, Protocol: "bedrock-converse", Constrained: wire.StrictTools, account: cloud.Bedrock,
		KeyVars: []string{cloud.BedrockKey}, URLVars: []string{"AWS_ENDPOINT_URL_BEDROCK_RUNTIME", "AWS_ENDPOINT_URL"},
		alsoSpeaks: []string{"anthropic", "bedrock-converse"},
	},
	{
		Name: Mantle, Protocol: "openai-chat", account: cloud.Mantle,
		KeyVars: []string{cloud.BedrockKey}, URLVars: []string{"AWS_BEDROCK_BASE_URL"},
		alsoSpeaks: []string{"anthropic", "openai-chat", "openai-responses"},
	},
	{
		// ParseModel gives Claude its own protocol.
		Name: Vertex, Protocol: "gemini", Constrained: wire.StrictTools, account: cloud.Vertex,
		KeyVars: []string{"GOOGLE_API_KEY"}, URLVars: []string{"GOOGLE_VERTEX_BASE_URL", "ANTHROPIC_VERTEX_BASE_URL"},
	},
	{
		Name: "vllm", Protocol: "openai-chat", BaseURL: "http://localhost:8000/v1",
		KeyVars: []string{"VLLM_API_KEY"}, Constrained: wire.SchemaText, Local: true, start: "run `vllm serve`",
	},
	{
		Name:        "llamacpp",
		Protocol:    "openai-chat",
		BaseURL:     "http://localhost:8080/v1",
		KeyVars:     []string{"LLAMA_API_KEY"},
		Constrained: wire.SchemaText,
		Local:       true,
		start:       "run `llama-server --jinja`",
	},
	{
		Name: "lmstudio", Protocol: "openai-chat", BaseURL: "http://localhost:1234/v1",
		KeyVars: []string{"LM_API_TOKEN"}, Constrained: wire.SchemaText, Local: true, start: "run `lms server start`",
	},
}

// IsCloud reports whether the provider takes the credentials of AWS or Google Cloud.
func (p *Provider) IsCloud() bool { return p.account != nil }

// All returns every provider. They must not be changed.
func All() []*Provider { return slices.Clone(providers) }

func byName(name string) *Provider {
	for _, p := range providers {
		if p.Name == name {
			return p
		}
	}
	return nil
}

// Model is a model at a provider.
type Model struct {
	Provider *Provider
	Name     string
}

// ParseModel reads PROVIDER/NAME, split at the first slash. A name with no known provider is Ollama's.
func ParseModel(text string) (Model, error) {
	m := Model{byName(nameOllama), text}
	if prefix, name, ok := strings.Cut(text, "/"); ok && byName(prefix) != nil {
		m = Model{byName(prefix), name}
	}
	if strings.TrimSpace(m.Name) == "" {
		return Model{}, fmt.Errorf("the model %q has no name: write PROVIDER/NAME, such as ollama/qwen2.5:7b", text)
	}
	if m.Provider.Name == Vertex && strings.HasPrefix(m.Name, "claude") {
		m, _ = m.Over(protocol.ByName(nameAnthropic))
	}
	return m, nil
}

// String returns PROVIDER/NAME.
func (m Model) String() string { return m.Provider.Name + "/" + m.Name }
