//go:build live

package main

import (
	"fmt"
	"net"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/callpact/callpact/internal/base/value"
	"github.com/callpact/callpact/internal/dev/testkit"
	"github.com/callpact/callpact/internal/run/outcome"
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

func freePort(t *testing.T) string {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	defer listener.Close()
	return fmt.Sprint(listener.Addr().(*net.TCPAddr).Port)
}

// startServer runs a program until the test ends, and waits until a URL of its answers.
func startServer(t *testing.T, ready string, argv ...string) {
	command := exec.Command(argv[0], argv[1:]...)
	log := filepath.Join(t.TempDir(), "log")
	command.Stderr, _ = os.Create(log)
	if err := command.Start(); err != nil {
		t.Fatalf("%v; docs/models.md says how to install it", err)
	}
	t.Cleanup(func() {
		command.Process.Signal(os.Interrupt)
		command.Wait()
	})
	for range 600 {
		if response, err := http.Get(ready); err == nil && response.Body.Close() == nil && response.StatusCode == http.StatusOK {
			return
		}
		time.Sleep(200 * time.Millisecond)
	}
	t.Fatalf("%s did not start:\n%s", argv[0], readFile(t, log))
}

func printedBy(t *testing.T, argv ...string) string {
	out, err := exec.Command(argv[0], argv[1:]...).CombinedOutput()
	if err != nil {
		t.Fatalf("%q: %v\n%s", argv, err, out)
	}
	return string(out)
}

func TestLiveServers(t *testing.T) {
	if os.Getenv("WEIGHTS") == "" {
		t.Fatal("no model is named; run: make test-live WEIGHTS=FOLDER, as docs/models.md explains")
	}
	files, ollama := filepath.Join(testkit.Root(), "docs", "models"), "http://127.0.0.1:"+freePort(t)
	for name, setting := range map[string]string{"OLLAMA_HOST": ollama, "OLLAMA_MODELS": t.TempDir(), "OLLAMA_NO_CLOUD": "1", "OPENAI_API_KEY": "", "ANTHROPIC_API_KEY": ""} {
		t.Setenv(name, setting)
	}
	startServer(t, ollama, "ollama", "serve")
	printedBy(t, "sh", filepath.Join(files, "create.sh"), "live", os.Getenv("WEIGHTS"))
	t.Run("Ollama", func(t *testing.T) {
		recordLive(t, "ollama/live", ollama, "native", "prompted", "constrained")
		t.Run("an overflow is stored, and not cut", func(t *testing.T) { recordOverflow(t, "ollama/live", ollama, "--param", "num_ctx=512") })
		mustSay(t, outcome.Failed, "ollama pull", "record", "--dir", liveWorkspace(t, liveSuite), "--model", "absent", "--base-url", ollama)
	})

	gguf := regexp.MustCompile(`(?m)^FROM (.+)$`).FindStringSubmatch(printedBy(t, "ollama", "show", "--modelfile", "live"))[1]
	port := freePort(t)
	llama := "http://127.0.0.1:" + port
	startServer(t, llama+"/health", "llama-server", "--model", gguf, "--port", port, "--ctx-size", "1024", "--parallel", "1",
		"--jinja", "--chat-template-file", filepath.Join(files, "tools.jinja"))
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
