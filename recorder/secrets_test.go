package recorder_test

import (
	"context"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/callpact/callpact/cases"
	"github.com/callpact/callpact/internal/dev/testkit"
	"github.com/callpact/callpact/recorder"
	"github.com/callpact/callpact/replay"
)

const goAgent = "{callpact: 1, agent: in-process, cases: [{id: greet, prompt: Hello}]}"

func post(client *http.Client, base, body string) error {
	request := must(http.NewRequest(http.MethodPost, base+"/chat/completions", strings.NewReader(body)))
	request.Header.Set("X-Api-Key", "key-0123456789")
	response, err := client.Do(request)
	if err == nil {
		response.Body.Close()
	}
	return err
}

func TestCredentialsInABodyAreNotKeptAndMayChange(t *testing.T) {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		fmt.Fprintf(w, `{"echo": %s, "choices": [{"message": {"content": "Hi."}}]}`, must(io.ReadAll(r.Body)))
	}))
	defer server.Close()
	body := func(secret string) string {
		return strings.ReplaceAll(`{"model": "m", "prompt_cache_key": "stays-as-it-is", "messages": [{"role": "user", "content": "Hello", "password": "the-task's-own"}],
			"mcp_servers": [{"url": "https://me:SECRET-1@mcp.example/sse?token=SECRET-2&city=Bergen", "authorization_token": "SECRET-3", "headers": {"X-Key": "Bearer SECRET-4"}}]}`, "SECRET", secret)
	}
	dir := testkit.Workspace(t, "cases/chat/suite.yaml", goAgent)
	transport := must(recorder.NewTransport(dir, "chat", "openai/m", "greet", nil))
	must(0, post(&http.Client{Transport: transport}, server.URL, body("hush-hush")))
	must(0, transport.Close())
	var stored string
	for _, path := range must(filepath.Glob(filepath.Join(dir, "transcripts", "chat", "*", "*"))) {
		stored += string(must(os.ReadFile(path)))
	}
	if strings.Contains(stored, "hush") || !strings.Contains(stored, "me:[redacted]@mcp.example/sse?token=[redacted]&city=Bergen") || !strings.Contains(stored, "the-task's-own") {
		t.Errorf("stored %s", stored)
	}
	run := must(replay.Open(must(cases.Find(dir))[0], "openai/m"))
	rotated := func(_ context.Context, client *http.Client, _ string) error {
		return post(client, server.URL, body("x"))
	}
	if err := must(run.Play(t.Context(), "greet", 1, replay.Options{Agent: rotated})).Err(); err != nil {
		t.Error(err)
	}
}

func TestAGoAgentsKeyReachesNoErrorAndNoOtherHost(t *testing.T) {
	other := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { t.Error("the redirect was followed") }))
	defer other.Close()
	for want, answer := range map[string]http.HandlerFunc{
		"bad key [redacted]": func(w http.ResponseWriter, r *http.Request) {
			http.Error(w, `{"error": {"message": "bad key `+r.Header.Get("X-Api-Key")+`"}}`, http.StatusUnauthorized)
		},
		"redirects to another host": func(w http.ResponseWriter, r *http.Request) {
			http.Redirect(w, r, other.URL+r.URL.Path, http.StatusTemporaryRedirect)
		},
	} {
		server := httptest.NewServer(answer)
		defer server.Close()
		transport := must(recorder.NewTransport(testkit.Workspace(t, "cases/chat/suite.yaml", goAgent), "chat", "openai/m", "greet", nil))
		_ = post(&http.Client{Transport: transport}, server.URL, `{"model": "m", "messages": []}`) // Close has the failure
		if err := transport.Close(); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}
