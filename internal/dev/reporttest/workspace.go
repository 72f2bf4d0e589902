// Package reporttest builds workspaces for the tests of the report formats, by recording a mock on loopback.
package reporttest

import (
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/callpact/callpact/golden"
	"github.com/callpact/callpact/internal/base/value"
	"github.com/callpact/callpact/internal/dev/testkit"
	"github.com/callpact/callpact/internal/gate/outcome"
	"github.com/callpact/callpact/internal/workspace"
	"github.com/callpact/callpact/recorder"
	"github.com/callpact/callpact/transcripts"
)

// SuiteFile is where a workspace's one suite is.
const SuiteFile = "cases/depot/suite.yaml"

// Workspace is a temporary workspace.
type Workspace struct {
	workspace.Workspace
	t testing.TB
}

// Answer is what the mock says. With no Tool, it makes no call.
type Answer struct{ Text, Tool, Arguments string }

// New returns a workspace with that suite, and nothing recorded.
func New(t testing.TB, suite string) *Workspace {
	t.Helper()
	return At(t, testkit.Workspace(t, SuiteFile, suite))
}

// At returns a workspace that is there already.
func At(t testing.TB, root string) *Workspace {
	t.Helper()
	w := &Workspace{t: t}
	opened, err := workspace.Open(root)
	w.must(err)
	w.Workspace = opened
	return w
}

func (w *Workspace) must(err error) {
	w.t.Helper()
	if err != nil {
		w.t.Fatal(err)
	}
}

// Write writes one of the workspace's files.
func (w *Workspace) Write(name, content string) {
	w.t.Helper()
	path := filepath.Join(w.Root, name)
	w.must(os.MkdirAll(filepath.Dir(path), 0o755))
	w.must(os.WriteFile(path, []byte(content), 0o644))
}

// Edit replaces a text in one of the workspace's files.
func (w *Workspace) Edit(name, old, replacement string) {
	w.t.Helper()
	content, err := os.ReadFile(filepath.Join(w.Root, name))
	w.must(err)
	if !strings.Contains(string(content), old) {
		w.t.Fatalf("%s does not hold %q", name, old)
	}
	w.Write(name, strings.Replace(string(content), old, replacement, 1))
}

// Record records a run, in which the mock gives each prompt that answer.
func (w *Workspace) Record(options recorder.Options, answer func(prompt string) Answer) {
	w.t.Helper()
	mock := httptest.NewServer(http.HandlerFunc(func(response http.ResponseWriter, request *http.Request) {
		body, _ := io.ReadAll(request.Body)
		sent, err := value.Parse(string(body))
		if err != nil {
			http.Error(response, err.Error(), http.StatusBadRequest)
			return
		}
		messages := sent.Get("messages").Items()
		said := Answer{Text: "Done."}
		if last := messages[len(messages)-1]; last.Get("role").Str() == "user" {
			said = answer(last.Get("content").Str())
		}
		response.Header().Set("Content-Type", "application/json")
		io.WriteString(response, said.completion())
	}))
	defer mock.Close()
	options.BaseURL = mock.URL
	runs, err := recorder.Plan(w.t.Context(), w.Root, options)
	w.must(err)
	w.must(runs[0].Record(w.t.Context(), func(task *recorder.Task) {
		if task.Err != nil {
			w.t.Error(task.Err)
		}
	}))
}

func (a Answer) completion() string {
	var calls *value.Value
	if a.Tool != "" {
		calls = value.NewArray(value.NewObject(
			"id", "call-1",
			"type", "function",
			"function", value.NewObject("name", a.Tool, "arguments", a.Arguments),
		))
	}
	message := value.NewObject("role", "assistant", "content", a.Text, "tool_calls", calls)
	return value.NewObject("choices", value.NewArray(value.NewObject("message", message, "finish_reason", "stop"))).
		JSON()
}

// Replay replays the workspace, with the details that any format needs.
func (w *Workspace) Replay() *outcome.Report { return w.gate().Report }

// Accept writes today's verdicts to the goldens.
func (w *Workspace) Accept() { w.must(w.gate().Accept(nil)) }

func (w *Workspace) gate() *golden.Gate {
	w.t.Helper()
	replayed, err := golden.Replay(w.t.Context(), w.Root, golden.Options{Details: true, Accepting: true})
	w.must(err)
	return replayed
}

// Import adds the conversations of a log to the suite.
func (w *Workspace) Import(log string) {
	w.t.Helper()
	_, err := transcripts.Import(w.Root, transcripts.ImportOptions{Suite: "depot", Stdin: strings.NewReader(log)})
	w.must(err)
}
