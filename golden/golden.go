// Package golden is the gate: it compares a workspace's verdicts with its goldens, names the cause of each change,
// and accepts changes.
package golden

import (
	"context"
	"strings"

	"github.com/callpact/callpact/cases"
	"github.com/callpact/callpact/internal/gate/outcome"
	"github.com/callpact/callpact/internal/report"
	"github.com/callpact/callpact/internal/workspace"
	"github.com/callpact/callpact/replay"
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
	gate, err := Replay(ctx, dir, Options{Suites: suites})
	if err != nil {
		return Result{}, err
	}
	return gate.Result(), nil
}

// Options select what is replayed, and how.
type Options struct {
	// Suites are names or paths; Models and Cases are names or globs. None selects all.
	Suites, Models, Cases []string
	replay.Options
	// Base is a git revision to take the goldens from.
	Base string
	// OnlyRegressions lets every other difference pass.
	OnlyRegressions bool
	// Jobs is how many cases are replayed at once; 0 is one for each core.
	Jobs int
	// Details keeps each conversation, and Accepting what Accept needs.
	Details, Accepting bool
	// WithoutGoldens gives verdicts only.
	WithoutGoldens bool
}

// isFiltered reports whether some runs or cases are left out.
func (o Options) isFiltered() bool { return len(o.Models)+len(o.Cases) > 0 }

// Gate is a replay, compared with the goldens.
type Gate struct{ *outcome.Report }

// Replay judges the selected transcripts of the workspace at dir, and compares them with their goldens.
// It writes nothing. An error means that a file cannot be used.
func Replay(ctx context.Context, dir string, options Options) (*Gate, error) {
	suites, err := cases.Select(dir, options.Suites, options.Cases)
	if err != nil {
		return nil, err
	}
	w := suites[0].Workspace
	if err := w.CheckReadable(workspace.Transcripts, workspace.Golden); err != nil {
		return nil, err
	}
	goldens, err := openGoldens(ctx, w, options.Base)
	if err != nil {
		return nil, err
	}
	defer goldens.close()
	gate := &replaying{
		report:  &outcome.Report{Root: w.Root, Base: options.Base, OnlyRegressions: options.OnlyRegressions},
		goldens: goldens,
		options: options,
	}
	if err := gate.addSuites(ctx, suites); err != nil {
		return nil, err
	}
	gate.addLeftovers(suites)
	return &Gate{gate.report}, nil
}

// Result returns the exit code and the reports.
func (g *Gate) Result() Result {
	var text, document strings.Builder
	// A Builder takes everything.
	_ = report.Text(&text, g.Report, report.Options{})
	_ = report.JSON(&document, g.Report, report.Options{})
	return Result{ExitCode: int(g.Status()), Report: text.String(), JSON: document.String()}
}
