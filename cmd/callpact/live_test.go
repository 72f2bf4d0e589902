//go:build live

package main

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/callpact/callpact/internal/base/value"
	"github.com/callpact/callpact/internal/gate/outcome"
)

const liveSuite = `callpact: 1
settings: {temperature: 0, max_tokens: 60, tool_choice: required}
max_turns: 2
tools:
  - name: get_weather
    description: Get the weather in a city.
    parameters: {type: object, required: [city], properties: {city: {type: string}}}
    fixtures: [{payload: {celsius: 11}}]
cases:
  - {id: oslo, prompt: What is the weather in Oslo?}
`

// TestLiveServers takes its model and servers from internal/dev/models/serve.sh.
func TestLiveServers(t *testing.T) {
	model := os.Getenv("LOCAL")
	ollama := os.Getenv("OLLAMA_HOST")
	llama := os.Getenv("LLAMA_URL")
	if model == "" || ollama == "" || llama == "" {
		t.Fatal("no servers were started; run: make test-live")
	}
	for _, name := range []string{"OPENAI_API_KEY", "ANTHROPIC_API_KEY", "ANTHROPIC_AUTH_TOKEN"} {
		t.Setenv(name, "")
	}
	t.Run("Ollama", func(t *testing.T) {
		recordLive(t, "ollama/"+model, ollama, "native", "prompted", "constrained")
		t.Run("an overflow is stored, and not cut", func(t *testing.T) { recordOverflow(t, "ollama/"+model, ollama, "--param", "num_ctx=512") })
		mustSay(t, outcome.Failed, "ollama pull", "record", "--dir", liveWorkspace(t, liveSuite), "--model", "absent", "--base-url", ollama)
	})
	t.Run("llama-server", func(t *testing.T) {
		recordLive(t, "llamacpp/live", llama+"/v1", "native", "constrained")
		recordLive(t, "openai-responses/live", llama+"/v1", "native")
		recordLive(t, "anthropic/live", llama, "native")
		t.Run("an overflow is stored", func(t *testing.T) { recordOverflow(t, "llamacpp/live", llama+"/v1") })
	})
}

func liveWorkspace(t *testing.T, suite string) string {
	dir := t.TempDir()
	writeFile(t, filepath.Join(dir, "cases", "live", "suite.yaml"), suite)
	return dir
}

func mustSay(t *testing.T, status outcome.Status, words string, args ...string) {
	if out := mustExit(t, status, args...); !strings.Contains(out, words) {
		t.Errorf("want %q in:\n%s", words, out)
	}
}

// recordLive wants a call that ran, and a second turn in which the server took the echo and the result.
func recordLive(t *testing.T, model, url string, modes ...string) {
	for _, mode := range modes {
		for _, stream := range []string{"--stream=false", "--stream=true"} {
			t.Run(model+" "+mode+" "+stream, func(t *testing.T) {
				dir := liveWorkspace(t, liveSuite)
				mustExit(t, outcome.Clean, "record", "--dir", dir, "--model", model, "--base-url", url, "--mode", mode, stream)
				shown := value.MustParse(mustExit(t, outcome.Clean, "show", "--dir", dir, "oslo", "--format", "json", "--raw")).Get("cases").At(0)
				turns := shown.Get("turns")
				call := turns.At(0).Get("calls").At(0)
				if call.Get("disposition").Str() != "accept" || len(turns.Kids) != 2 || turns.At(1).Get("error") != nil || shown.Get("output_tokens").IntOr(0) == 0 {
					t.Errorf("%.6000s", shown.JSON())
				}
				mustExit(t, outcome.Clean, "accept", "--dir", dir)
				mustExit(t, outcome.Clean, "replay", "--dir", dir)
			})
		}
	}
}

func recordOverflow(t *testing.T, model, url string, flags ...string) {
	dir := liveWorkspace(t, strings.Replace(liveSuite, "What is", strings.Repeat("Please listen. ", 2000)+"What is", 1))
	mustSay(t, outcome.Clean, "provider_error", append([]string{"record", "--dir", dir, "--model", model, "--base-url", url}, flags...)...)
}
