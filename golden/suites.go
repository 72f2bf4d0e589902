package golden

import (
	"context"
	"errors"
	"slices"
	"strings"

	"github.com/callpact/callpact/internal/base/source"
	"github.com/callpact/callpact/internal/format/suite"
	"github.com/callpact/callpact/internal/gate/applied"
	"github.com/callpact/callpact/internal/gate/outcome"
	"github.com/callpact/callpact/internal/workspace"
	"github.com/callpact/callpact/internal/workspace/playback"
)

// replaying is a workspace on its way through the gate.
type replaying struct {
	report  *outcome.Report
	goldens goldens
	options Options
	// runNames are those of all suites so far, whether selected or not.
	runNames []string
}

// addSuites replays the suites, and reports the faults of all of them at once.
func (g *replaying) addSuites(ctx context.Context, suites []*playback.Suite) error {
	var faults []error
	for _, s := range suites {
		faults = append(faults, g.addSuite(ctx, s))
		if ctx.Err() != nil {
			return context.Cause(ctx)
		}
	}
	if err := errors.Join(faults...); err != nil {
		return err
	}
	if err := checkModelFilter(g.runNames, g.options.Models); err != nil {
		return err
	}
	if len(g.report.Runs)+len(g.report.Unrecorded) == 0 {
		return errors.New("--model and --case select no recording together; widen one of them")
	}
	return nil
}

// addLeftovers adds what belongs to no suite, and says what a filter left unchecked.
func (g *replaying) addLeftovers(suites []*playback.Suite) {
	report := g.report
	if len(g.options.Suites) == 0 {
		gone := goldensOfGoneSuites(g.goldens, suites)
		report.Retired = append(report.Retired, selectedGoldens(g.goldens, gone, g.options)...)
	}
	if len(g.options.Suites) == 0 && !g.options.isFiltered() {
		report.Strays = strayFolders(suites[0].Workspace, suites)
		report.Orphans = append(report.Orphans, report.Strays...)
	}
	if report.Status() == outcome.Clean {
		g.notice(narrowed(g.options)...)
	}
}

func (g *replaying) notice(notices ...outcome.Notice) {
	g.report.Notices = append(g.report.Notices, notices...)
}

// addSuite replays a suite's selected runs.
func (g *replaying) addSuite(ctx context.Context, s *playback.Suite) error {
	names, err := s.RunNames()
	if err != nil {
		return err
	}
	if err := g.addTests(ctx, s); err != nil {
		return err
	}
	switch {
	case g.options.WithoutGoldens:
	case g.options.Base != "":
		g.addSinceBase(s, names)
	default:
		names = g.withGoldensOwners(s, names)
	}
	g.runNames = append(g.runNames, names...)
	g.notice(warnings(s.Warnings)...)
	ledger := applied.New(s)
	runs, err := g.addRuns(ctx, s, names, ledger)
	if len(g.options.Models) == 0 {
		addUnrecorded(g.report, s.Suite, runs, g.options.Cases)
	}
	if g.options.WithoutGoldens && (s.Agent == nil || g.options.isFiltered()) {
		return err
	}
	g.notice(warnings(s.MisspeltElsewhere)...)
	if err := errors.Join(s.Misspelt.Err(), err); err != nil {
		return err
	}
	return g.checkApplied(ledger, runs)
}

// addSinceBase adds the runs that the suite has lost since the base, and the edits to its contract.
func (g *replaying) addSinceBase(s *playback.Suite, runs []string) {
	gone := unmatchedGoldens(g.goldens, s.Name, runs)
	g.report.Retired = append(g.report.Retired, selectedGoldens(g.goldens, gone, g.options)...)
	g.notice(contractEdits(s.Suite, g.goldens)...)
}

// withGoldensOwners adds the runs that have only a golden, and so have every case missing. A golden that is no run's
// is an orphan.
func (g *replaying) withGoldensOwners(s *playback.Suite, runs []string) []string {
	for _, name := range unmatchedGoldens(g.goldens, s.Name, runs) {
		if owner := ownerOf(g.goldens, s.Name, name); owner != "" {
			runs = append(runs, owner)
		} else if !g.options.isFiltered() {
			g.report.Orphans = append(g.report.Orphans, name)
		}
	}
	slices.Sort(runs)
	return runs
}

// addRuns replays those of the named runs that are selected.
func (g *replaying) addRuns(
	ctx context.Context, s *playback.Suite, names []string, ledger *applied.Ledger,
) ([]*outcome.Run, error) {
	var runs []*outcome.Run
	var faults []error
	for _, name := range names {
		if !playback.Selects(g.options.Models, name) {
			continue
		}
		run, err := g.replayRun(ctx, s, name, ledger)
		if err != nil {
			faults = append(faults, err)
		} else if len(run.Cases)+len(run.Changes) > 0 || !g.options.isFiltered() {
			runs = append(runs, run)
			g.addOrphans(run.Plan)
		}
	}
	g.report.Runs = append(g.report.Runs, runs...)
	return runs, errors.Join(faults...)
}

func (g *replaying) addOrphans(run *playback.Run) {
	if len(g.options.Cases) > 0 {
		return
	}
	for _, file := range run.Orphans {
		g.report.Orphans = append(g.report.Orphans, run.Store.NameOf(run.Folder, file))
	}
}

// checkApplied refuses a contract with a part that could apply to no recording.
func (g *replaying) checkApplied(ledger *applied.Ledger, runs []*outcome.Run) error {
	// Recordings that are stale or missing may lack what the suite has just gained.
	incomplete := func(run *outcome.Run) bool { return run.Status() == outcome.Stale || run.Status() == outcome.Failed }
	if slices.ContainsFunc(runs, incomplete) {
		return nil
	}
	var err error
	if g.options.isFiltered() {
		err = ledger.Widen()
	}
	doubts, faults := ledger.Check()
	g.notice(warnings(doubts)...)
	return errors.Join(err, faults)
}

func warnings(doubts source.Errors) (notices []outcome.Notice) {
	for _, doubt := range doubts {
		notices = append(notices, outcome.Notice{Kind: outcome.Warning, Message: doubt.Message, Place: doubt.Place})
	}
	same := func(a, b outcome.Notice) bool { return a.Message == b.Message && a.Place == b.Place }
	return slices.CompactFunc(notices, same)
}

// addUnrecorded adds the selected cases that none of the runs covers.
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
		c := &s.Cases[i]
		if covered[c] || !suite.Matches(globs, c.ID) {
			continue
		}
		if c.Pending != "" {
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
	inUse := map[string]bool{}
	for _, s := range all {
		inUse[s.Name] = len(s.Cases) > 0 || s.HasTests()
	}
	// These folders may also hold source code, so only callpact's own files count.
	isOurs := func(entry string) bool {
		return entry == "_context" || strings.HasSuffix(entry, workspace.GoldenExtension)
	}
	for _, top := range []string{workspace.Transcripts, workspace.Golden} {
		for _, name := range w.Entries(top) {
			if folder := top + "/" + name; !inUse[name] && slices.ContainsFunc(w.Entries(folder), isOurs) {
				strays = append(strays, folder)
			}
		}
	}
	return strays
}
