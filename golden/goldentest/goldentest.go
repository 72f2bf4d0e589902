// Package goldentest runs the gate under `go test`, with goldie holding the goldens.
//
// `go test -update` (or GOLDIE_UPDATE=1 with -count=1) accepts changes, as `callpact accept` does.
package goldentest

import (
	"context"
	"flag"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/sebdah/goldie/v2"

	"github.com/callpact/callpact/golden"
	"github.com/callpact/callpact/internal/gate/outcome"
	"github.com/callpact/callpact/internal/workspace"
	"github.com/callpact/callpact/recorder"
	"github.com/callpact/callpact/replay"
)

// Gate fails the test wherever `callpact replay` would fail on the named suites, or all, of the workspace at dir.
func Gate(t *testing.T, dir string, suites ...string) {
	t.Helper()
	hold(t, dir, golden.Options{Suites: suites})
}

// Agent holds one case's conversation. It must give the client to its SDK.
type Agent func(ctx context.Context, client *http.Client, prompt string) error

// GateAgent is Gate for a suite with `agent: in-process`: it runs the agent against each recording, one at a time.
// With CALLPACT_RECORD=PROVIDER/NAME in the environment, it first records the cases that are missing or stale.
func GateAgent(t *testing.T, dir, suiteName string, agent Agent) {
	t.Helper()
	suites := []string{suiteName}
	if model := os.Getenv("CALLPACT_RECORD"); model != "" {
		recordAgent(t, dir, recorder.Options{Model: model, Suites: suites, Agent: replay.Agent(agent)})
	}
	hold(t, dir, golden.Options{Suites: suites, Jobs: 1, Options: replay.Options{Agent: replay.Agent(agent)}})
}

func recordAgent(t *testing.T, dir string, options recorder.Options) {
	t.Helper()
	runs, err := recorder.Plan(t.Context(), dir, options)
	must(t, err)
	must(t, runs[0].Record(t.Context(), func(task *recorder.Task) {
		if task.Err != nil {
			t.Errorf("%s was not recorded: %v", task.Case, task.Err)
		}
	}))
}

func hold(t *testing.T, dir string, options golden.Options) {
	t.Helper()
	options.Accepting = true
	replayed, err := golden.Replay(t.Context(), dir, options)
	must(t, err)
	if flag.Lookup("update").Value.String() == "true" {
		// Not through goldie: it knows nothing of basis files or of what must not be accepted,
		// and its -clean would delete the whole folder.
		must(t, replayed.Accept(nil))
		replayed, err = golden.Replay(t.Context(), dir, options)
		must(t, err)
	} else {
		for _, run := range replayed.Runs {
			assertGolden(t, run.Plan.Workspace.Path(run.Golden), run)
		}
	}
	if result := replayed.Result(); result.ExitCode != 0 {
		t.Errorf("the gate fails (go test -update accepts changes too):\n%s", result.Report)
	}
}

func assertGolden(t *testing.T, path string, run *outcome.Run) {
	t.Helper()
	if !run.HasGolden {
		return // the report says what to do
	}
	// The bytes may differ in the format, or in the order of samples.
	sameLines := func(_, _ []byte) bool { return len(run.Acceptable()) == 0 && !run.WrongTally }
	holder := goldie.New(t,
		goldie.WithFixtureDir(filepath.Dir(path)),
		goldie.WithNameSuffix(workspace.GoldenExtension),
		goldie.WithEqualFn(sameLines),
	)
	today := run.Accepted(run.Acceptable()).String()
	holder.Assert(t, strings.TrimSuffix(filepath.Base(path), workspace.GoldenExtension), []byte(today))
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
