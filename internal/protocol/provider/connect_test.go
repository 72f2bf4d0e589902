package provider

import (
	"net/http"
	"slices"
	"strings"
	"testing"
)

func TestParseModel(t *testing.T) {
	for text, want := range map[string]string{
		"openai/gpt-4o":          "openai/gpt-4o",
		"openrouter/meta/llama":  "openrouter/meta/llama",
		"qwen2.5:7b":             "ollama/qwen2.5:7b",
		"mistral":                "ollama/mistral",
		"someone/their-model:q4": "ollama/someone/their-model:q4",
	} {
		if got := mustParse(t, text).String(); got != want {
			t.Errorf("%s: got %s, want %s", text, got, want)
		}
	}
	for _, text := range []string{"", " ", "openai/"} {
		_, err := ParseModel(text)
		wantError(t, err, false, "has no name")
	}
}

func TestEachProvidersURLAndKey(t *testing.T) {
	const bearer = "Authorization: Bearer "
	want := map[string]struct{ url, variable, header string }{
		"openai":           {"https://api.openai.com/v1/chat/completions", "OPENAI_API_KEY", bearer},
		"openai-responses": {"https://api.openai.com/v1/responses", "OPENAI_API_KEY", bearer},
		"anthropic":        {"https://api.anthropic.com/v1/messages", "ANTHROPIC_API_KEY", "X-Api-Key: "},
		"gemini":           {"https://generativelanguage.googleapis.com/v1beta/models/m:generateContent", "GEMINI_API_KEY", "X-Goog-Api-Key: "},
		"ollama":           {"http://localhost:11434/api/chat", "OLLAMA_API_KEY", bearer},
		"groq":             {"https://api.groq.com/openai/v1/chat/completions", "GROQ_API_KEY", bearer},
		"openrouter":       {"https://openrouter.ai/api/v1/chat/completions", "OPENROUTER_API_KEY", bearer},
		"together":         {"https://api.together.xyz/v1/chat/completions", "TOGETHER_API_KEY", bearer},
		"mistral":          {"https://api.mistral.ai/v1/chat/completions", "MISTRAL_API_KEY", bearer},
		"deepseek":         {"https://api.deepseek.com/chat/completions", "DEEPSEEK_API_KEY", bearer},
		"xai":              {"https://api.x.ai/v1/chat/completions", "XAI_API_KEY", bearer},
		"azure":            {"https://r.example/openai/v1/chat/completions", "AZURE_OPENAI_API_KEY", "Api-Key: "},
		"vllm":             {"http://localhost:8000/v1/chat/completions", "VLLM_API_KEY", bearer},
		"llamacpp":         {"http://localhost:8080/v1/chat/completions", "LLAMA_API_KEY", bearer},
		"lmstudio":         {"http://localhost:1234/v1/chat/completions", "LM_API_TOKEN", bearer},
	}
	for _, p := range All() {
		if p.IsCloud() {
			continue
		}
		row := want[p.Name]
		getenv := environment(row.variable+"="+testKey+"\n", "AZURE_OPENAI_ENDPOINT=https://r.example/")
		c := connect(t, p.Name+"/m", Options{Getenv: getenv})
		if got := c.base.join(c.codec.Path("m", false)); got != row.url {
			t.Errorf("%s: got %s, want %s", p.Name, got, row.url)
		}
		url, requests := serve(t, func(_ http.ResponseWriter, r *http.Request) {
			var sent strings.Builder
			r.Header.Write(&sent)
			if !strings.Contains("\n"+sent.String(), "\n"+row.header+testKey+"\r") || strings.Count(sent.String(), testKey) != 1 ||
				(r.Header.Get("Anthropic-Version") != "") != (p.Name == "anthropic") {
				t.Errorf("%s sent:\n%s", p.Name, sent.String())
			}
		})
		connect(t, p.Name+"/m", Options{Getenv: getenv, BaseURL: url}).Send(t.Context(), "{}", false)
		if requests.Load() != 1 {
			t.Errorf("%s made %d requests", p.Name, requests.Load())
		}
	}
}

func TestBaseURLs(t *testing.T) {
	for _, row := range []struct{ model, variable, flag, want string }{
		{"ollama/m", "OLLAMA_HOST=box", "", "http://box:11434/api/chat"},
		{"ollama/m", "OLLAMA_HOST=box:99/llm/", "", "http://box:99/llm/api/chat"},
		{"ollama/m", "OLLAMA_HOST=:99", "", "http://127.0.0.1:99/api/chat"},
		{"ollama/m", "OLLAMA_HOST=0.0.0.0", "", "http://127.0.0.1:11434/api/chat"},
		{"ollama/m", "OLLAMA_HOST=::1", "", "http://[::1]:11434/api/chat"},
		{"ollama/m", `OLLAMA_HOST="https://box/"`, "", "https://box/api/chat"},
		{"groq/m", "GROQ_BASE_URL=https://box/groq", "", "https://box/groq/openai/v1/chat/completions"},
		{"groq/m", "GROQ_BASE_URL=https://box/openai/v1/", "", "https://box/openai/v1/chat/completions"},
		{"groq/m", "GROQ_BASE_URL=https://other", "https://box/v1", "https://box/v1/chat/completions"},
		{"azure/m", "", "https://box?api-version=preview", "https://box/openai/v1/chat/completions?api-version=preview"},
		{"together/m", "TOGETHER_BASE_URL=https://box/v1/", "", "https://box/v1/chat/completions"},
		{"vllm/m", "OPENAI_BASE_URL=https://box", "", "http://localhost:8000/v1/chat/completions"},
		{"gemini/m", "", "https://box?key=k", "https://box/v1beta/models/m:streamGenerateContent?alt=sse&key=k"},
	} {
		c := connect(t, row.model, Options{BaseURL: row.flag, Getenv: environment(row.variable)})
		if got := c.base.join(c.codec.Path("m", true)); got != row.want {
			t.Errorf("%+v: got %s", row, got)
		}
	}
}

func TestConnectErrors(t *testing.T) {
	for _, row := range []struct{ model, variable, flag, header, want string }{
		{"groq/m", "OPENAI_API_KEY=hunter2", "", "A: b", "set GROQ_API_KEY"},
		{"azure/m", "", "", "A: b", "set AZURE_OPENAI_ENDPOINT"},
		{"openai/m", "", "localhost:8080/v1", "A: b", "--base-url is not an http or https URL"},
		{"openai/m", "OPENAI_BASE_URL=http://me:hunter2@box:port", "", "A: b", "OPENAI_BASE_URL is not"},
		{"ollama/m", "OLLAMA_HOST=box:99999", "", "A: b", "OLLAMA_HOST is not"},
		{"openai/m", "OPENAI_API_KEY=hunter2\nmore", "", "A: b", "OPENAI_API_KEY holds a line break"},
		{"ollama/m", "", "", "Authorization Bearer hunter2", "--header number 1"},
		{"ollama/m", "", "", "Bearer hunter2: x", "--header number 1"},
		{"ollama/m", "", "", "A: hunter2\r\nB: c", "--header number 1"},
	} {
		_, err := Connect(mustParse(t, row.model), Options{BaseURL: row.flag, Headers: []string{row.header}, Getenv: environment(row.variable)})
		wantError(t, err, false, row.want)
		if err != nil && strings.Contains(err.Error(), "hunter2") {
			t.Errorf("a secret is in %q", err)
		}
	}
}

func TestAHeaderCanTakeTheKeysPlace(t *testing.T) {
	for _, getenv := range []func(string) string{everyKey, environment()} {
		c := connect(t, "openai/m", Options{Headers: []string{"authorization: Bearer mine"}, Getenv: getenv})
		if got := c.header.Values("Authorization"); !slices.Equal(got, []string{"Bearer mine"}) {
			t.Errorf("got %q", got)
		}
	}
}

func TestOnlyOpenAIItselfWantsMaxCompletionTokens(t *testing.T) {
	for url, want := range map[string]string{
		"": "max_completion_tokens", "https://eu.api.openai.com/v1/": "max_completion_tokens", "http://localhost:8080/v1": "",
	} {
		if got := connect(t, "openai/m", Options{BaseURL: url}).Dialect().MaxTokensKey; got != want {
			t.Errorf("%q: got %q, want %q", url, got, want)
		}
	}
}

func TestWithoutKeys(t *testing.T) {
	kept := []string{"PATH=/bin", "OLLAMA_HOST=box:99", "GOOGLE_MAPS_API_KEY=k", "AZURE_STORAGE_KEY=k", "DATABASE_URL=pg://a:b@c"}
	dropped := []string{
		"ANTHROPIC_AUTH_TOKEN=k", "AZURE_OPENAI_AD_TOKEN=k", "OPENAI_ADMIN_KEY=k", "Openai_Api_Key=k",
		"OPENAI_BASE_URL=https://a:b@box", "GOOGLE_GEMINI_BASE_URL=https://box?key=k",
	}
	for _, p := range All() {
		for _, name := range p.KeyVars {
			dropped = append(dropped, name+"=k")
		}
	}
	if got := WithoutKeys(slices.Concat(dropped, kept)); !slices.Equal(got, kept) {
		t.Errorf("got %q", got)
	}
	if WithoutKeys(dropped) == nil {
		t.Error("a nil environment would make a program inherit every key")
	}
}
