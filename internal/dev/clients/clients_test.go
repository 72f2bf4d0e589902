//go:build clients

// Package clients drives the proxy with the providers' official SDKs. run.sh installs them and runs it.
package clients

import (
	"path/filepath"
	"strings"
	"testing"
)

// protocol is one way to talk to a model. It has a client of the same name in each language.
type protocol struct {
	client, provider string
	// basePath is what a base URL of that provider ends in.
	basePath    string
	urlVariable string
	// keyVariable holds the user's key, which the upstream must find in keyHeader.
	keyVariable, keyHeader string
	// systemField and resultField are where a request holds the system prompt and the tool's figure.
	systemField, resultField string
}

var protocols = []protocol{
	{"openai_chat", "openai", "/v1", "OPENAI_BASE_URL", "OPENAI_API_KEY", "Authorization", "messages[0].content", "messages[3].content.celsius"},
	{"openai_responses", "openai-responses", "/v1", "OPENAI_BASE_URL", "OPENAI_API_KEY", "Authorization", "instructions", "input[3].output.celsius"},
	{"anthropic_messages", "anthropic", "", "ANTHROPIC_BASE_URL", "ANTHROPIC_API_KEY", "X-Api-Key", "system", "messages[2].content[0].content.celsius"},
	{"gemini_content", "gemini", "", "GOOGLE_GEMINI_BASE_URL", "GEMINI_API_KEY", "X-Goog-Api-Key", "systemInstruction.parts[0].text", "parts[0].functionResponse.response.celsius"},
	{"ollama_chat", "ollama", "", "OLLAMA_HOST", "OLLAMA_API_KEY", "Authorization", "messages[0].content", "messages[3].content.celsius"},
}

// eachClient runs a test with the command of each language's client for each protocol, plain and streamed.
func eachClient(t *testing.T, test func(t *testing.T, p protocol, command []string)) {
	here, err := filepath.Abs(".")
	if err != nil {
		t.Fatal(err)
	}
	for _, language := range []struct{ name, runner, extension string }{{"python", "python3", ".py"}, {"typescript", "tsx", ".ts"}} {
		for _, p := range protocols {
			for _, delivery := range []string{"plain", "streamed"} {
				t.Run(language.name+"/"+p.client+"/"+delivery, func(t *testing.T) {
					t.Parallel()
					test(t, p, []string{language.runner, filepath.Join(here, language.name, p.client+language.extension), delivery})
				})
			}
		}
	}
}

func TestClients(t *testing.T) {
	eachClient(t, func(t *testing.T, p protocol, command []string) {
		w := newWorkspace(t, command...)
		record(w, p, command[2] == "streamed")
		acceptAndReplay(w)
		replayAfterEdits(w, p)
	})
}

func record(w workspace, p protocol, streamed bool) {
	const key = "the-users-own-key-4f9a7c"
	upstream := startUpstream(w.T)
	w.callpact(0, []string{p.keyVariable + "=" + key}, "record", "--model", p.provider+"/chosen-model", "--base-url", upstream.URL+p.basePath)
	seen := upstream.stop()
	w.wantFinishedConversation()
	if len(seen) != 2 {
		w.Fatalf("the upstream got %d requests, want 2", len(seen))
	}
	for _, request := range seen {
		if got := strings.TrimPrefix(request.header.Get(p.keyHeader), "Bearer "); got != key {
			w.Errorf("the upstream got the key %q, want the user's", got)
		}
		if !strings.Contains(request.text, "chosen-model") || strings.Contains(request.text, "agents-own-model") {
			w.Errorf("the model was not replaced:\n%s", request.text)
		}
		if strings.Contains(request.text, "callpact-") {
			w.Errorf("the proxy's token reached the upstream:\n%s", request.text)
		}
		if request.streamed != streamed {
			w.Errorf("the response was streamed: %t, want %t", request.streamed, streamed)
		}
	}
	// The client wrote its environment into the workspace, so one search covers it and the transcripts.
	w.wantContains("the agent's environment", w.read("environment.json"), p.keyVariable)
	w.wantInNoFile(key)
}

func acceptAndReplay(w workspace) {
	w.callpact(0, nil, "accept", "--no-exec")
	golden := strings.Join(strings.Fields(w.read("golden/weather/*.golden")), " ")
	w.wantContains("the golden", golden, `valid get_weather {"city":"Tromsø"} result accept`, "expect met")
	w.callpact(0, nil, "replay")
	w.wantFinishedConversation()
}

func replayAfterEdits(w workspace, p protocol) {
	w.write("celsius.txt", "99")
	w.wantContains("the report", w.callpact(3, nil, "replay"), p.resultField+" 11 → 99", "reject get_weather (plausible)")
	w.wantStatuses("200", "400")

	w.write("system.txt", "You are a terse forecaster.")
	w.wantContains("the report", w.callpact(3, nil, "replay"), p.systemField, "terse")
	w.wantStatuses("400")
}
