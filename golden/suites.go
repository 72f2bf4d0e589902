package golden

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/callpact/callpact/internal/base/source"
	"github.com/callpact/callpact/internal/base/suggest"
	"github.com/callpact/callpact/internal/format/suite"
	"github.com/callpact/callpact/internal/gate/applied"
	"github.com/callpact/callpact/internal/gate/outcome"
	"github.com/callpact/callpact/internal/workspace"
	"github.com/callpact/callpact/internal/workspace/playback"
)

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
func addSuite(ctx context.Context, report *outcome.Report, s *playback.Suite, goldens goldens, options Options) ([]string, error) {
	names, err := s.RunNames()
	if err != nil {
		return nil, err
	}
	if err := addTests(ctx, report, s, options); err != nil {
		return nil, err
	}
	unfiltered := len(options.Models)+len(options.Cases) == 0
	if !options.WithoutGoldens {
		unmatched := unmatchedGoldens(goldens, s.Name, names)
		if options.Base != "" {
			report.Retired = append(report.Retired, selectedGoldens(goldens, unmatched, options)...)
			report.Notices = append(report.Notices, contractEdits(s.Suite, goldens)...)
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
	report.Notices = append(report.Notices, warnings(s.Warnings)...)
	ledger := applied.New(s)
	var runs []*outcome.Run
	for _, name := range names {
		if !playback.Selects(options.Models, name) {
			continue
		}
		run, fault := replayRun(ctx, s, name, goldens, options, ledger)
		if err = errors.Join(err, fault); fault != nil || len(run.Cases)+len(run.Changes) == 0 && !unfiltered {
			continue
		}
		runs = append(runs, run)
		for _, file := range run.Plan.Orphans {
			if len(options.Cases) == 0 {
				report.Orphans = append(report.Orphans, s.Store.NameOf(run.Plan.Folder, file))
			}
		}
	}
	report.Runs = append(report.Runs, runs...)
	if len(options.Models) == 0 {
		addUnrecorded(report, s.Suite, runs, options.Cases)
	}
	if options.WithoutGoldens && (s.Agent == nil || !unfiltered) {
		return names, err
	}
	report.Notices = append(report.Notices, warnings(s.MisspeltElsewhere)...)
	// Recordings that are stale or missing may lack what the suite has just gained.
	incomplete := func(run *outcome.Run) bool { return run.Status() == outcome.Stale || run.Status() == outcome.Failed }
	if err = errors.Join(s.Misspelt.Err(), err); err != nil || slices.ContainsFunc(runs, incomplete) {
		return names, err
	}
	if !unfiltered {
		err = ledger.Widen()
	}
	doubts, faults := ledger.Check()
	report.Notices = append(report.Notices, warnings(doubts)...)
	return names, errors.Join(err, faults)
}

func warnings(doubts source.Errors) (notices []outcome.Notice) {
	for _, doubt := range doubts {
		notices = append(notices, outcome.Notice{Kind: outcome.Warning, Message: doubt.Message, Place: doubt.Place})
	}
	return slices.CompactFunc(notices, func(a, b outcome.Notice) bool { return a.Message == b.Message && a.Place == b.Place })
}

// narrowed says what --model and --case leave unchecked.
func narrowed(options Options) []outcome.Notice {
	var left []string
	if len(options.Models) > 0 {
		left = append(left, "runs other than "+strings.Join(options.Models, ", "))
	}
	if len(options.Cases) > 0 {
		left = append(left, "cases other than "+strings.Join(options.Cases, ", "))
	}
	if left == nil {
		return nil
	}
	return []outcome.Notice{{Kind: outcome.Narrowed, Message: strings.Join(left, "; ")}}
}

func addUnrecorded(report *outcome.Report, s *suite.Suite, runs []*outcome.Run, globs []string) {
	if slices.ContainsFunc(runs, func(run *outcome.Run) bool { return run.Tally.Cases == len(s.Cases) }) {
		return
	}
	covered := map[*suite.Case]bool{}
	for _, run := range runs {
		for _, c := range run.Cases {
			covered[c.Source] = true
		}
	}
	gap := outcome.Unrecorded{Suite: s}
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
func strayFolders(w workspace.Workspace, all []*playback.Suite) (strays []string) {
	for _, top := range []string{workspace.Transcripts, workspace.Golden} {
		for _, name := range w.Entries(top) {
			// These folders may also hold source code, so only callpact's own files count.
			isOurs := func(entry string) bool {
				return entry == "_context" || strings.HasSuffix(entry, workspace.GoldenExtension)
			}
			if !slices.ContainsFunc(all, func(s *playback.Suite) bool { return s.Name == name && (len(s.Cases) > 0 || s.HasTests()) }) && slices.ContainsFunc(w.Entries(top+"/"+name), isOurs) {
				strays = append(strays, top+"/"+name)
			}
		}
	}
	return strays
}
