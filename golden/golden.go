// Package golden is the gate: it compares a workspace's verdicts with its goldens, names the cause of each change,
// and accepts changes.
package golden

import (
	"context"
	"errors"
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
	// Jobs is how many cases are replayed at once; 0 is one for each core.
	Jobs int
	// Details keeps each conversation, and Accepting what Accept needs.
	Details, Accepting bool
	// WithoutGoldens gives verdicts only.
	WithoutGoldens bool
}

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
	found := &outcome.Report{Root: w.Root, Base: options.Base}
	var allRuns []string
	for _, s := range suites {
		names, fault := addSuite(ctx, found, s, goldens, options)
		if allRuns, err = append(allRuns, names...), errors.Join(err, fault); ctx.Err() != nil {
			return nil, context.Cause(ctx)
		}
	}
	if err != nil {
		return nil, err
	}
	if len(options.Suites) == 0 {
		found.Retired = append(found.Retired, selectedGoldens(goldens, goldensOfGoneSuites(goldens, suites), options)...)
	}
	if found.Status() == outcome.Clean {
		found.Notices = append(found.Notices, narrowed(options)...)
	}
	if err := checkModelFilter(allRuns, options.Models); err != nil {
		return nil, err
	}
	if len(found.Runs)+len(found.Unrecorded) == 0 {
		return nil, errors.New("--model and --case select no recording together; widen one of them")
	}
	if len(options.Suites)+len(options.Models)+len(options.Cases) == 0 {
		found.Strays = strayFolders(w, suites)
		found.Orphans = append(found.Orphans, found.Strays...)
	}
	return &Gate{found}, nil
}

// Result returns the exit code and the reports.
func (g *Gate) Result() Result {
	var text, document strings.Builder
	found := g.Report
	_ = errors.Join(report.Text(&text, found, report.Options{}), report.JSON(&document, found, report.Options{})) // a Builder takes everything
	return Result{int(found.Status()), text.String(), document.String()}
}
