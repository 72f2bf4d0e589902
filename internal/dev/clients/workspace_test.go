//go:build clients

package clients

import (
	"encoding/json"
	"flag"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

var binary = flag.String("callpact", "", "the absolute `path` of the binary to test")

const suite = `callpact: 1
agent: %s
tools:
  - name: get_weather
    result:
      rules:
        - {name: same-city, echo: {city: city}}
        - {name: plausible, assert: result.celsius < 60}
cases:
  - id: tromso
    prompt: Weather in Tromsø?
    expect:
      tools: [get_weather]
      output: {get_weather: {celsius: 11}}
`

// workspace is a temporary one, with one suite whose agent is a client.
type workspace struct {
	*testing.T
	root string
}

func newWorkspace(t *testing.T, agent ...string) workspace {
	if *binary == "" {
		t.Fatal("no binary is named; run this test through internal/dev/clients/run.sh")
	}
	w := workspace{t, t.TempDir()}
	command, err := json.Marshal(agent)
	w.must(err)
	w.write("cases/weather/suite.yaml", fmt.Sprintf(suite, command))
	w.write("system.txt", "You are a helpful forecaster.")
	w.write("celsius.txt", "11")
	return w
}

func (w workspace) must(err error) {
	w.Helper()
	if err != nil {
		w.Fatal(err)
	}
}

func (w workspace) write(name, text string) {
	w.Helper()
	path := filepath.Join(w.root, name)
	w.must(os.MkdirAll(filepath.Dir(path), 0o755))
	w.must(os.WriteFile(path, []byte(text), 0o644))
}

// read returns the one file that matches a pattern.
func (w workspace) read(pattern string) string {
	w.Helper()
	names, err := fs.Glob(os.DirFS(w.root), pattern)
	if w.must(err); len(names) != 1 {
		w.Fatalf("%s matches %q, want one file", pattern, names)
	}
	text, err := os.ReadFile(filepath.Join(w.root, names[0]))
	w.must(err)
	return string(text)
}

// callpact runs the binary and returns what it printed. None of the developer's own keys or base URLs reach it.
func (w workspace) callpact(wantExit int, env []string, args ...string) string {
	w.Helper()
	w.write("statuses.txt", "")
	w.write("answer.txt", "")
	command := exec.CommandContext(w.Context(), *binary, args...)
	command.Dir = w.root
	command.Env = append(env, "PATH="+os.Getenv("PATH"), "HOME="+w.TempDir(), "PYTHONUTF8=1")
	output, err := command.CombinedOutput()
	if command.ProcessState.ExitCode() != wantExit {
		w.Fatalf("callpact %s: %v, want exit %d\n%s", strings.Join(args, " "), err, wantExit, output)
	}
	return string(output)
}

func (w workspace) wantContains(what, text string, parts ...string) {
	w.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			w.Errorf("%s lacks %q:\n%s", what, part, text)
		}
	}
}

// wantStatuses checks every response that the client got in its last run.
func (w workspace) wantStatuses(want ...string) {
	w.Helper()
	if got := strings.Fields(w.read("statuses.txt")); !slices.Equal(got, want) {
		w.Errorf("the client got the statuses %v, want %v", got, want)
	}
}

func (w workspace) wantFinishedConversation() {
	w.Helper()
	w.wantStatuses("200", "200")
	if got := w.read("answer.txt"); got != finalAnswer {
		w.Errorf("the client read the answer %q, want %q", got, finalAnswer)
	}
}

func (w workspace) wantInNoFile(secret string) {
	w.Helper()
	w.must(filepath.WalkDir(w.root, func(path string, entry fs.DirEntry, err error) error {
		if err != nil || !entry.Type().IsRegular() {
			return err
		}
		text, err := os.ReadFile(path)
		if strings.Contains(string(text), secret) {
			w.Errorf("%s holds the key", path)
		}
		return err
	}))
}
