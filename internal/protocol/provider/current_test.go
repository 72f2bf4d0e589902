package provider

import (
	"context"
	"net/http"
	"strings"
	"testing"
	"time"
)

func TestRefusalsOfCurrentModelsStopTheRunWithTheRemedy(t *testing.T) {
	for _, row := range []struct {
		model        string
		status       int
		body, remedy string
	}{
		{"anthropic/m", 400, "{\"type\": \"error\", \"error\": {\"type\": \"invalid_request_error\", \"message\": \"`temperature` is deprecated for this model.\"}}", "--param temperature=null"},
		{"anthropic/m", 400, `{"type": "error", "error": {"message": "max_tokens: 16000 > 8192, which is the maximum allowed number of output tokens"}}`, "--param max_tokens=N"},
		{"openai/m", 400, `{"error": {"param": "temperature", "message": "Unsupported value: 'temperature' does not support 0 with this model."}}`, "--param temperature=null"},
		{"openai/m", 404, `{"error": {"message": "This model is only supported in v1/responses and not in v1/chat/completions."}}`, "--model openai-responses/m"},
		{"openrouter/m", 400, `{"error": {"message": "Function tools are not supported for m in /v1/chat/completions. Please use /v1/responses instead."}}`, "openai-responses/m and this server's --base-url"},
		{"gemini/m", 429, `{"error": {"code": 429, "status": "RESOURCE_EXHAUSTED", "message": "Your prepayment credits are depleted."}}`, "add credit"},
	} {
		url, requests := serve(t, answer(row.status, row.body))
		_, err := connect(t, row.model, Options{BaseURL: url, Retries: 3}).Send(t.Context(), `{"temperature": 0, "max_tokens": 16000}`, false)
		if wantError(t, err, true, row.remedy); requests.Load() != 1 {
			t.Errorf("%s was asked %d times", row.body, requests.Load())
		}
	}
}

func TestAModelsBrokenCallIsNotRetried(t *testing.T) {
	for model, body := range map[string]string{
		"ollama/m":   `{"error": "XML syntax error on line 3: unexpected end element </function>"}`,
		"llamacpp/m": `{"error": {"code": 500, "message": "Failed to parse input at pos 12: <tool_call>{"}}`,
	} {
		url, requests := serve(t, answer(500, body))
		if _, err := connect(t, model, Options{BaseURL: url, Retries: 3}).Send(t.Context(), "{}", false); err != nil || requests.Load() != 1 {
			t.Errorf("%s: %v after %d requests", model, err, requests.Load())
		}
	}
}

func TestVariablesMeanWhatTheyDoToTheProvidersSDK(t *testing.T) {
	seen := make(chan string, 1)
	url, _ := serve(t, func(_ http.ResponseWriter, r *http.Request) {
		seen <- r.URL.Path + " " + r.Header.Get("Authorization") + " " + r.Header.Get("X-Api-Key")
	})
	for _, row := range [][]string{
		{"together/m", "/v1/chat/completions  ", "TOGETHER_BASE_URL=" + url},
		{"anthropic/m", "/v1/messages Bearer " + testKey + " ", "ANTHROPIC_BASE_URL=" + url, "ANTHROPIC_AUTH_TOKEN=" + testKey},
		{"anthropic/m", "/v1/messages Bearer " + testKey + " key", "ANTHROPIC_BASE_URL=" + url, "ANTHROPIC_AUTH_TOKEN=" + testKey, "ANTHROPIC_API_KEY=key"},
	} {
		c := connect(t, row[0], Options{Getenv: environment(row[2:]...)})
		_, _ = c.Send(t.Context(), "{}", false)
		if got := <-seen; got != row[1] || strings.Contains(c.Secrets.Redactor(nil).Text(got), testKey) {
			t.Errorf("%q sent %q, or its token is no secret", row, got)
		}
	}
}

func TestAServerThatHangsIsNamed(t *testing.T) {
	url, _ := serve(t, stall)
	ctx, cancel := context.WithCancel(t.Context())
	notices := make(chan string, 1)
	c := connect(t, "openai/m", Options{BaseURL: url, OnWait: func(message string) {
		select {
		case notices <- message:
		default:
		}
		cancel()
	}})
	c.patience = time.Millisecond
	_, _ = c.Send(ctx, "{}", true)
	if got := <-notices; !strings.HasPrefix(got, "waiting for openai/m at "+url) || !strings.Contains(got, "--timeout") {
		t.Error(got)
	}
}
