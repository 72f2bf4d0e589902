// Package outcome is what the gate found: the data that every report renders.
package outcome

import (
	"slices"

	"github.com/callpact/callpact/internal/base/source"
	"github.com/callpact/callpact/internal/contract/judge"
	"github.com/callpact/callpact/internal/conversation"
	"github.com/callpact/callpact/internal/format/goldenfile"
	"github.com/callpact/callpact/internal/format/suite"
	"github.com/callpact/callpact/internal/workspace/playback"
)

// Status is how a verb ended. It is the exit code.
type Status int

// The statuses.
const (
	Clean Status = iota
	Differs
	Failed
	Stale
)

// Report is the outcome of a replay. It holds no figure across models.
type Report struct {
	// Root is the workspace's folder.
	Root string
	// Base is the git revision whose goldens were compared with, if not the working tree's.
	Base string
	Runs []*Run
	// Unrecorded are the cases that no run of their suite covers.
	Unrecorded []Unrecorded
	// Orphans are the workspace's names for files and folders that belong to nothing.
	Orphans []string
	// Strays are the orphans that are a whole suite's folder.
	Strays []string
	// Retired are the goldens at Base whose runs are gone.
	Retired []string
	Notices []Notice
	// OnlyRegressions says that no other difference fails the gate.
	OnlyRegressions bool

	concealed bool
}

// Unrecorded lists a suite's cases that no model has answered.
type Unrecorded struct {
	Suite          *suite.Suite
	Cases, Pending []string

	renamed map[string]*suite.Case
}

// Run is one model on one suite.
type Run struct {
	Figures
	// Golden is the workspace's name for its golden.
	Golden   string
	MustPass bool
	// OnlyRegressions is the report's.
	OnlyRegressions bool
	// Trend is nil unless some change came with a new recording.
	Trend *Trend
	// WrongTally is set where the golden's tally line does not add up to its cases.
	WrongTally bool

	// Cases are those selected, in order, with the missing ones.
	Cases []Case
	// Changes have the regressions first.
	Changes []Change
	Stale   []Staleness
	// Rerecorded are the edits that made the recordings at Base stale, with the cases that have changed for it.
	Rerecorded []Staleness
	// Missing lack a transcript; Pending do too, and are allowed to.
	Missing, Pending []string
	// Renamed still have their transcripts under their former ids.
	Renamed []string
	// Unchecked counts the cases whose server or agent was not run.
	Unchecked int
	// NeverRan have a valid call without a result, from before its tool could run or its rules allowed it.
	NeverRan []string
	// Failures are the cases whose server or agent could not do its part.
	Failures []Problem
	// Unacceptable are the cases with a validator disagreement, or with any failure under must_pass.
	Unacceptable []Problem

	Plan *playback.Run
	// Pinned is the golden. It is kept only for accepting.
	Pinned *goldenfile.Golden
	// Former gives the key under which the golden still has a renamed case.
	Former map[goldenfile.Key]goldenfile.Key

	renamed map[string]*suite.Case
}

// Case is one transcript's outcome today.
type Case struct {
	// Entry holds only its Key if the transcript is missing.
	goldenfile.Entry
	Source *suite.Case
	// Missing is also set, with Stale, where a merge has spoilt the transcript.
	Missing, Stale, Failed bool
	Ending                 conversation.Ending
	ReachedMaxTurns        bool
	// Unkept are the requests that got 404, as the recording holds only those for answers.
	Unkept []string
	// Trials are a sweep's.
	Trials []judge.Trial
	// Detail is set only with Options.Details.
	Detail *judge.Verdict
	// Recording goes with Detail.
	Recording *Recording
	// Basis is set only for accepting.
	Basis *goldenfile.CaseBasis
}

// Recording is what a reviewer is shown of a transcript. Its texts are redacted.
type Recording struct {
	Path      string
	Responses []string
	Stale     []playback.Cause
}

// Staleness is one cause, with all the cases that it makes stale.
type Staleness struct {
	playback.Cause
	Cases []string
}

// Problem is a message about one case.
type Problem struct {
	goldenfile.Key
	Message string
	Spot    source.Spot
}

// Status returns the run's own exit code.
func (r *Run) Status() Status {
	switch {
	case len(r.Failures) > 0:
		return Failed
	case len(r.Stale)+len(r.Missing) > 0:
		return Stale
	case len(r.Unacceptable) > 0 || r.Dropped() || slices.ContainsFunc(r.Changes, Change.IsRegression):
		return Differs
	case !r.OnlyRegressions && (len(r.Changes) > 0 || r.WrongTally):
		return Differs
	}
	return Clean
}

// Status returns the exit code: a failure wins over staleness, and that over differences.
func (r *Report) Status() Status {
	status := Clean
	if len(r.Retired) > 0 || len(r.Orphans) > 0 && !r.OnlyRegressions {
		status = Differs
	}
	if slices.ContainsFunc(r.Unrecorded, func(u Unrecorded) bool { return len(u.Cases) > 0 }) {
		status = Stale
	}
	for _, run := range r.Runs {
		status = Worst(status, run.Status())
	}
	return status
}

// Worst returns whichever status wins.
func Worst(a, b Status) Status {
	if a == Failed || b == Failed {
		return Failed
	}
	return max(a, b)
}
