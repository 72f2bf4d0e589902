// Package golden is the gate as a function: it replays a workspace and compares the verdicts with its goldens.
package golden

import (
	"context"
	"strings"

	"github.com/callpact/callpact/internal/gate"
	"github.com/callpact/callpact/internal/report"
	"github.com/callpact/callpact/internal/run/workspace"
)

// Result is the outcome of the gate.
type Result struct {
	// ExitCode is that of `callpact replay`: 0 clean, 1 differences, 2 a program failed, 3 stale or missing.
	ExitCode int
	// Report is for people, and its wording may change. JSON is what `callpact replay --format json` prints.
	Report, JSON string
}

// Compare replays the named suites, or all, of the workspace at dir. It writes nothing.
// An error means that a file cannot be used.
func Compare(ctx context.Context, dir string, suites ...string) (Result, error) {
	w, err := workspace.Open(dir)
	if err != nil {
		return Result{}, err
	}
	replayed, err := gate.Replay(ctx, w, gate.Options{Suites: suites})
	if err != nil {
		return Result{}, err
	}
	var text, document strings.Builder
	if err := report.Text(&text, replayed, report.Options{}); err != nil {
		return Result{}, err
	}
	err = report.JSON(&document, replayed, report.Options{})
	return Result{int(replayed.Status()), text.String(), document.String()}, err
}
