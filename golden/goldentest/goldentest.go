// Package goldentest runs the gate under `go test`, with goldie holding the goldens.
//
// `go test -update` (or GOLDIE_UPDATE=1 with -count=1) accepts changes, as `callpact accept` does.
package goldentest

import (
	"bytes"
	"context"
	"flag"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/sebdah/goldie/v2"

	"github.com/callpact/callpact/internal/format/suite"
	"github.com/callpact/callpact/internal/gate"
	"github.com/callpact/callpact/internal/process/proxy"
	"github.com/callpact/callpact/internal/record"
	"github.com/callpact/callpact/internal/report"
	"github.com/callpact/callpact/internal/run/playback"
	"github.com/callpact/callpact/internal/run/workspace"
)

// Gate fails the test wherever `callpact replay` would fail on the named suites, or all, of the workspace at dir.
func Gate(t *testing.T, dir string, suites ...string) {
	t.Helper()
	hold(t, dir, gate.Options{Suites: suites})
}

// Agent holds one case's conversation. It must give the client to its SDK.
type Agent func(ctx context.Context, client *http.Client, prompt string) error

// GateAgent is Gate for a suite with `agent: in-process`: it runs the agent against each recording, one at a time.
// With CALLPACT_RECORD=PROVIDER/NAME in the environment, it first records the cases that are missing or stale.
func GateAgent(t *testing.T, dir, suiteName string, agent Agent) {
	t.Helper()
	if model := os.Getenv("CALLPACT_RECORD"); model != "" {
		recordAgent(t, dir, suiteName, record.Options{Model: model, Jobs: 1, Agent: agent.run})
	}
	hold(t, dir, gate.Options{Suites: []string{suiteName}, Jobs: 1, Execution: playback.Execution{Agent: agent.run}})
}

func (a Agent) run(ctx context.Context, c *suite.Case, transport http.RoundTripper) error {
	if err := a(ctx, &http.Client{Transport: transport}, c.Prompt); err != nil {
		return fmt.Errorf("the agent %w: %w", proxy.ErrExited, err)
	}
	return nil
}

func recordAgent(t *testing.T, dir, suiteName string, options record.Options) {
	t.Helper()
	s, err := playback.OpenNamed(dir, suiteName)
	must(t, err)
	session, err := record.PlanInProcess(t.Context(), s, options, nil)
	must(t, err)
	must(t, session.Record(t.Context(), func(task *record.Task) {
		if task.Err != nil {
			t.Errorf("%s was not recorded: %v", task.Key(), task.Err)
		}
	}))
}

func hold(t *testing.T, dir string, options gate.Options) {
	t.Helper()
	w, err := workspace.Open(dir)
	must(t, err)
	options.Accepting = true
	result, err := gate.Replay(t.Context(), w, options)
	must(t, err)
	if flag.Lookup("update").Value.String() == "true" {
		// Not through goldie: it knows nothing of basis files or of what must not be accepted,
		// and its -clean would delete the whole folder.
		for _, run := range result.Runs {
			must(t, run.Accept(run.Acceptable()))
		}
		result, err = gate.Replay(t.Context(), w, options)
		must(t, err)
	} else {
		for _, run := range result.Runs {
			assertGolden(t, w.Path(run.Golden), run)
		}
	}
	if result.Status() != gate.Clean {
		var text strings.Builder
		must(t, report.Text(&text, result, report.Options{}))
		t.Errorf("the gate fails (go test -update accepts changes too):\n%s", &text)
	}
}

func assertGolden(t *testing.T, path string, run *gate.Run) {
	t.Helper()
	if !run.HasGolden {
		return // the report says what to do
	}
	sameLines := func(today, pinned []byte) bool {
		return bytes.Equal(today, bytes.ReplaceAll(pinned, []byte("\r\n"), []byte("\n")))
	}
	holder := goldie.New(t, goldie.WithFixtureDir(filepath.Dir(path)), goldie.WithNameSuffix(workspace.GoldenExtension), goldie.WithEqualFn(sameLines))
	holder.Assert(t, strings.TrimSuffix(filepath.Base(path), workspace.GoldenExtension), []byte(run.Accepted(run.Acceptable()).String()))
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
