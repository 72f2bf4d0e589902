package golden

import (
	"cmp"
	"slices"

	"github.com/callpact/callpact/internal/base/source"
	"github.com/callpact/callpact/internal/contract"
	"github.com/callpact/callpact/internal/contract/judge"
	"github.com/callpact/callpact/internal/format/goldenfile"
	"github.com/callpact/callpact/internal/gate/outcome"
	"github.com/callpact/callpact/internal/workspace/playback"
)

func kindOf(before, after, good string) string {
	switch {
	case before == "":
		return outcome.New
	case after == "":
		return outcome.Removed
	case before == good && after != good:
		return outcome.Regressed
	case before != good && after == good:
		return outcome.Fixed
	}
	return outcome.Changed
}

// wholeCase is the change for an entry that is new or removed. It shows the call that gave the bucket.
func wholeCase(kind string, e *goldenfile.Entry, spot source.Spot) outcome.Change {
	side := outcome.Side{State: e.Bucket()}
	pinned := slices.Concat(e.Calls, e.Answers)
	if i := slices.IndexFunc(pinned, func(call goldenfile.Call) bool { return call.Bucket == side.State }); i >= 0 {
		side = verdictSide(&pinned[i])
	}
	change := outcome.Change{Key: e.Key, Axis: outcome.BucketAxis, Kind: kind, After: side, Causes: []outcome.Cause{{Name: outcome.RecordingCause, Detail: "the recording is new"}}, Spot: spot}
	if kind == outcome.Removed {
		change.Before, change.After, change.Causes[0].Detail = side, outcome.Side{}, "the case or its recording is gone"
	}
	return change
}

func verdictSide(c *goldenfile.Call) outcome.Side {
	return outcome.Side{State: c.Bucket, Tool: c.Tool, Arguments: c.Arguments, Clauses: c.Breaks}
}

func decisionSide(c *goldenfile.Call) outcome.Side {
	side := outcome.Side{State: c.Disposition, Tool: c.Tool, Arguments: c.Arguments, Attempt: c.Attempt}
	if c.Unseen {
		side.State = goldenfile.Unseen
	}
	if c.Clause != "" {
		side.Clauses = []string{c.Clause}
	}
	return side
}

// compare lists how a case differs from its entry in the golden, which may be nil.
func (c *causes) compare(before *goldenfile.Entry, after *outcome.Case, played *playback.Played) (changes []outcome.Change) {
	if before == nil {
		return []outcome.Change{wholeCase(outcome.New, &after.Entry, after.Source.Spot)}
	}
	why, calls := c.explainer(before.Key, after.Source, played), played.Verdict.Calls()
	add := func(change outcome.Change) {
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
			add(outcome.Change{
				Axis: outcome.BucketAxis, Kind: callKind(old, now, before, &after.Entry), Call: number, Before: verdictSide(old), After: verdictSide(now),
				Findings: append(slices.Clip(judged.Findings), providerErrors(now, played.Verdict)...), Causes: why.ofVerdict(old, now),
			})
		}
		// A call that came or went with an accepted result, or with none, needs no second line.
		if quiet := (pair.old < 0 || pair.now < 0) && slices.Contains([]string{contract.Accept, goldenfile.Unseen}, decisionSide(old).State+decisionSide(now).State); !old.SameDecision(now) && !quiet {
			add(outcome.Change{
				Axis: outcome.DispositionAxis, Kind: kindOf(decisionSide(old).State, decisionSide(now).State, contract.Accept), Call: number,
				Before: decisionSide(old), After: decisionSide(now), Findings: reasons(judged.Decision), Causes: why.ofDecision(old, now),
			})
		}
	}
	for _, change := range answerChanges(before, &after.Entry, played.Verdict, why) {
		add(change)
	}
	if before.Expectation != after.Expectation || !slices.Equal(before.Misses, after.Misses) {
		add(outcome.Change{
			Axis: outcome.ExpectationAxis, Kind: kindOf(before.Expectation, after.Expectation, judge.Met),
			Before: outcome.Side{State: before.Expectation, Clauses: before.Misses}, After: outcome.Side{State: after.Expectation, Clauses: after.Misses},
			Findings: cmp.Or(played.Verdict.Expectation, &judge.Outcome{}).Misses, Causes: why.ofExpectation(),
		})
	}
	if change, differs := c.compareStdout(before.Stdout, after.Stdout, why); differs {
		add(change)
	}
	looksGood := func(c outcome.Change) bool { return c.After.State == judge.Valid || c.After.State == contract.Accept }
	if i := slices.IndexFunc(changes, looksGood); i >= 0 && len(before.Misses) > 0 && len(after.Misses) > 0 {
		changes[i].StillMisses = played.Verdict.Expectation.Misses
	}
	return changes
}

// callKind is kindOf, but a failing call that comes or goes takes the case's own kind,
// where that leaves or enters valid.
func callKind(old, now *goldenfile.Call, before, after *goldenfile.Entry) string {
	kind, ofCase := kindOf(old.Bucket, now.Bucket, judge.Valid), kindOf(before.Bucket(), after.Bucket(), judge.Valid)
	if kind == outcome.New && now.Bucket != judge.Valid && ofCase == outcome.Regressed || kind == outcome.Removed && old.Bucket != judge.Valid && ofCase == outcome.Fixed {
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
