package gate

import (
	"cmp"
	"slices"

	"github.com/callpact/callpact/internal/base/source"
	"github.com/callpact/callpact/internal/contract"
	"github.com/callpact/callpact/internal/contract/judge"
	"github.com/callpact/callpact/internal/format/goldenfile"
	"github.com/callpact/callpact/internal/run/playback"
)

// The kinds of change.
const (
	Regressed = "regressed"
	Fixed     = "fixed"
	Changed   = "changed"
	New       = "new"
	Removed   = "removed"
)

// Kinds are in the order of reports.
var Kinds = []string{Regressed, Fixed, Changed, New, Removed}

// The three axes.
const (
	BucketAxis      = "bucket"
	DispositionAxis = "disposition"
	ExpectationAxis = "expectation"
)

// Change is one difference from the golden, on one axis.
type Change struct {
	goldenfile.Key
	Axis, Kind string
	// Call counts from 1 among today's calls, or the golden's if it is gone. It is 0 for a whole case.
	Call int
	// Before and After have an empty State on a side that has nothing.
	Before, After Side
	// Findings say what is wrong today.
	Findings []contract.Finding
	// Causes are empty only where the golden has no basis.
	Causes []Cause
	// Spot is the case's place in the suite.
	Spot source.Spot
}

// Side is one side of a change.
type Side struct {
	// State is a bucket, a disposition, met or missed.
	State           string
	Tool, Arguments string
	Clauses         []string
	// Attempt is 0 for a result of the first attempt.
	Attempt int
}

func kindOf(before, after, good string) string {
	switch {
	case before == "":
		return New
	case after == "":
		return Removed
	case before == good && after != good:
		return Regressed
	case before != good && after == good:
		return Fixed
	}
	return Changed
}

// wholeCase is the change for an entry that is new or removed. It shows the call that gave the bucket.
func wholeCase(kind string, e *goldenfile.Entry, spot source.Spot) Change {
	side := Side{State: e.Bucket()}
	if i := slices.IndexFunc(e.Calls, func(call goldenfile.Call) bool { return call.Bucket == side.State }); i >= 0 {
		side = verdictSide(&e.Calls[i])
	}
	change := Change{Key: e.Key, Axis: BucketAxis, Kind: kind, After: side, Causes: []Cause{{Name: RecordingCause, Detail: "the recording is new"}}, Spot: spot}
	if kind == Removed {
		change.Before, change.After, change.Causes[0].Detail = side, Side{}, "the case or its recording is gone"
	}
	return change
}

func verdictSide(c *goldenfile.Call) Side {
	return Side{State: c.Bucket, Tool: c.Tool, Arguments: c.Arguments, Clauses: c.Breaks}
}

func decisionSide(c *goldenfile.Call) Side {
	side := Side{State: c.Disposition, Tool: c.Tool, Arguments: c.Arguments, Attempt: c.Attempt}
	if c.Clause != "" {
		side.Clauses = []string{c.Clause}
	}
	return side
}

// compare lists how a case differs from its entry in the golden, which may be nil.
func (c *causes) compare(before *goldenfile.Entry, after *Case, played playback.Played) (changes []Change) {
	if before == nil {
		return []Change{wholeCase(New, &after.Entry, after.Source.Spot)}
	}
	why, calls := c.explainer(before.Key, after.Source, played), played.Verdict.Calls()
	add := func(change Change) {
		change.Key, change.Spot = after.Key, after.Source.Spot
		changes = append(changes, change)
	}
	for _, pair := range align(before.Calls, after.Calls) {
		old, now, judged, number := &goldenfile.Call{}, &goldenfile.Call{}, judge.Call{}, pair.old+1
		if pair.old >= 0 {
			old = &before.Calls[pair.old]
		}
		if pair.now >= 0 {
			now, number = &after.Calls[pair.now], pair.now+1
		}
		if pair.now >= 0 && pair.now < len(calls) {
			judged = calls[pair.now]
		}
		if !old.SameVerdict(now) {
			add(Change{
				Axis: BucketAxis, Kind: callKind(old, now, before, &after.Entry), Call: number, Before: verdictSide(old), After: verdictSide(now),
				Findings: append(slices.Clip(judged.Findings), providerErrors(now, played.Verdict)...), Causes: why.ofVerdict(old, now),
			})
		}
		// A call that came or went with an accepted result needs no second line.
		if quiet := (pair.old < 0 || pair.now < 0) && old.Disposition+now.Disposition == contract.Accept; !old.SameDecision(now) && !quiet {
			add(Change{
				Axis: DispositionAxis, Kind: kindOf(old.Disposition, now.Disposition, contract.Accept), Call: number,
				Before: decisionSide(old), After: decisionSide(now), Findings: reasons(judged.Decision), Causes: why.ofDecision(old, now),
			})
		}
	}
	if before.Expectation != after.Expectation || !slices.Equal(before.Misses, after.Misses) {
		add(Change{
			Axis: ExpectationAxis, Kind: kindOf(before.Expectation, after.Expectation, judge.Met),
			Before: Side{State: before.Expectation, Clauses: before.Misses}, After: Side{State: after.Expectation, Clauses: after.Misses},
			Findings: cmp.Or(played.Verdict.Expectation, &judge.Outcome{}).Misses, Causes: why.ofExpectation(),
		})
	}
	return changes
}

// callKind is kindOf, but a failing call that comes or goes takes the case's own kind,
// where that leaves or enters valid.
func callKind(old, now *goldenfile.Call, before, after *goldenfile.Entry) string {
	kind, ofCase := kindOf(old.Bucket, now.Bucket, judge.Valid), kindOf(before.Bucket(), after.Bucket(), judge.Valid)
	if kind == New && now.Bucket != judge.Valid && ofCase == Regressed || kind == Removed && old.Bucket != judge.Valid && ofCase == Fixed {
		return ofCase
	}
	return kind
}

func providerErrors(call *goldenfile.Call, c *judge.Verdict) (findings []contract.Finding) {
	for _, answer := range c.Answers {
		if call.Bucket == judge.ProviderError && answer.Error != "" {
			findings = append(findings, contract.Finding{Clause: judge.ProviderError, Message: answer.Error})
		}
	}
	return findings
}

func reasons(d *contract.Decision) []contract.Finding {
	if d == nil || d.Disposition == contract.Accept {
		return nil
	}
	return []contract.Finding{{Clause: d.Clause, Path: d.Path, Message: d.Reason, Spot: d.Spot}}
}
