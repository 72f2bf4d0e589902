package gate

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/callpact/callpact/internal/base/suggest"
	"github.com/callpact/callpact/internal/format/suite"
	"github.com/callpact/callpact/internal/run/playback"
	"github.com/callpact/callpact/internal/run/workspace"
)

// Options select what is replayed, and how.
type Options struct {
	// Suites are names or paths; Models and Cases are names or globs. None selects all.
	Suites, Models, Cases []string
	Execution             playback.Execution
	// Base is a git revision to take the goldens from.
	Base string
	Jobs int
	// Details keeps each conversation, and Accepting what Accept needs.
	Details, Accepting bool
	// WithoutGoldens gives verdicts only.
	WithoutGoldens bool
}

// Replay judges the selected transcripts and compares them with their goldens. It writes nothing.
func Replay(ctx context.Context, w workspace.Workspace, options Options) (*Report, error) {
	suites, err := SelectSuites(w, options.Suites, options.Cases)
	if err != nil {
		return nil, err
	}
	goldens, err := openGoldens(ctx, w, options.Base)
	if err != nil {
		return nil, err
	}
	report := &Report{Base: options.Base}
	var allRuns []string
	for _, s := range suites {
		names, fault := report.addSuite(ctx, playback.Open(w, s), goldens, options)
		if allRuns, err = append(allRuns, names...), errors.Join(err, fault); ctx.Err() != nil {
			return nil, context.Cause(ctx)
		}
	}
	if err != nil {
		return nil, err
	}
	if err := checkModelFilter(allRuns, options.Models); err != nil {
		return nil, err
	}
	if len(report.Runs)+len(report.Unrecorded) == 0 {
		return nil, errors.New("--model and --case select no recording together; widen one of them")
	}
	if len(options.Suites)+len(options.Models)+len(options.Cases) == 0 {
		report.Strays = strayFolders(w, suites)
		report.Orphans = append(report.Orphans, report.Strays...)
	}
	return report, nil
}

// SelectSuites loads the typed suites that have cases, and refuses a case glob that matches none of those.
func SelectSuites(w workspace.Workspace, typed, globs []string) ([]*suite.Suite, error) {
	suites, err := w.SuitesWithCases(typed)
	if err != nil || len(globs) == 0 {
		return suites, err
	}
	var ids []string
	for _, s := range suites {
		ids = append(ids, s.CaseIDs()...)
	}
	for _, glob := range globs {
		if !slices.ContainsFunc(ids, func(id string) bool { return suite.Matches([]string{glob}, id) }) {
			return nil, fmt.Errorf("%q matches no case%s", glob, suggest.HintOrList(glob, ids))
		}
	}
	return suites, nil
}

func checkModelFilter(runs, typed []string) error {
	slices.Sort(runs)
	for _, text := range typed {
		if slices.ContainsFunc(runs, func(run string) bool { return playback.Selects([]string{text}, run) }) {
			continue
		}
		if len(runs) == 0 {
			return fmt.Errorf("the model %q matches no run, for nothing is recorded; record it with: callpact record --model %s", text, text)
		}
		return fmt.Errorf("the model %q matches no run%s", text, suggest.HintOrList(text, slices.Compact(runs)))
	}
	return nil
}

// addSuite replays a suite's selected runs, and returns the names of all its runs.
func (report *Report) addSuite(ctx context.Context, s *playback.Suite, goldens goldens, options Options) ([]string, error) {
	names, err := s.RunNames()
	if err != nil {
		return nil, err
	}
	unfiltered := len(options.Models)+len(options.Cases) == 0
	if !options.WithoutGoldens {
		unmatched := unmatchedGoldens(goldens, s.Name, names)
		if options.Base != "" && unfiltered {
			report.Retired = append(report.Retired, unmatched...)
		}
		for _, name := range unmatched {
			// A golden whose transcripts are all gone is a run with every case missing.
			if run := ownerOf(goldens, s.Name, name); run != "" && options.Base == "" {
				names = append(names, run)
			} else if options.Base == "" && unfiltered {
				report.Orphans = append(report.Orphans, name)
			}
		}
		slices.Sort(names)
	}
	var offered playback.Offered
	var runs []*Run
	for _, name := range names {
		if !playback.Selects(options.Models, name) {
			continue
		}
		run, fault := replayRun(ctx, s, name, goldens, options, &offered)
		if err = errors.Join(err, fault); fault != nil || len(run.Cases)+len(run.Changes) == 0 && !unfiltered {
			continue
		}
		runs = append(runs, run)
		for _, file := range run.plan.Orphans {
			if len(options.Cases) == 0 {
				report.Orphans = append(report.Orphans, s.Store.NameOf(run.plan.Folder, file))
			}
		}
	}
	report.Runs = append(report.Runs, runs...)
	if len(options.Models) == 0 {
		report.addUnrecorded(s.Suite, runs, options.Cases)
	}
	// Only all of an agent's current recordings show all the tools that it offers.
	incomplete := func(run *Run) bool { return run.Status() == Stale || run.Status() == Failed }
	if err == nil && s.Agent != nil && unfiltered && !slices.ContainsFunc(runs, incomplete) {
		err = offered.Check(s.Suite)
	}
	return names, err
}

func (report *Report) addUnrecorded(s *suite.Suite, runs []*Run, globs []string) {
	if slices.ContainsFunc(runs, func(run *Run) bool { return run.Tally.Cases == len(s.Cases) }) {
		return
	}
	covered := map[*suite.Case]bool{}
	for _, run := range runs {
		for _, c := range run.Cases {
			covered[c.Source] = true
		}
	}
	gap := Unrecorded{Suite: s}
	for i := range s.Cases {
		if c := &s.Cases[i]; covered[c] || !suite.Matches(globs, c.ID) {
			continue
		} else if c.Pending != "" {
			gap.Pending = append(gap.Pending, c.ID)
		} else {
			gap.Cases = append(gap.Cases, c.ID)
		}
	}
	if len(gap.Cases)+len(gap.Pending) > 0 {
		report.Unrecorded = append(report.Unrecorded, gap)
	}
}

// strayFolders returns the folders of transcripts and goldens whose suite is gone or has no cases.
func strayFolders(w workspace.Workspace, all []*suite.Suite) (strays []string) {
	for _, top := range []string{workspace.Transcripts, workspace.Golden} {
		for _, name := range w.Entries(top) {
			// These folders may also hold source code, so only callpact's own files count.
			isOurs := func(entry string) bool {
				return entry == "_context" || strings.HasSuffix(entry, workspace.GoldenExtension)
			}
			if !slices.ContainsFunc(all, func(s *suite.Suite) bool { return s.Name == name && len(s.Cases) > 0 }) && slices.ContainsFunc(w.Entries(top+"/"+name), isOurs) {
				strays = append(strays, top+"/"+name)
			}
		}
	}
	return strays
}
