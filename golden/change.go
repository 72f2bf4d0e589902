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

// kindOf names the step between two states of one axis, of which one is good. "" is no state.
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

// newCase is the change for an entry that the golden lacks.
func newCase(e *goldenfile.Entry, spot source.Spot) outcome.Change {
	return outcome.Change{
		Key:    e.Key,
		Axis:   outcome.BucketAxis,
		Kind:   outcome.New,
		After:  caseSide(e),
		Causes: []outcome.Cause{{Name: outcome.RecordingCause, Detail: "the recording is new"}},
		Spot:   spot,
	}
}

// removedCase is the change for an entry that only the golden has.
func removedCase(e *goldenfile.Entry, spot source.Spot) outcome.Change {
	return outcome.Change{
		Key:    e.Key,
		Axis:   outcome.BucketAxis,
		Kind:   outcome.Removed,
		Before: caseSide(e),
		Causes: []outcome.Cause{{Name: outcome.RecordingCause, Detail: "the case or its recording is gone"}},
		Spot:   spot,
	}
}

// caseSide shows the call that gave a case its bucket.
func caseSide(e *goldenfile.Entry) outcome.Side {
	bucket := e.Bucket()
	for _, call := range slices.Concat(e.Calls, e.Answers) {
		if call.Bucket == bucket {
			return verdictSide(&call)
		}
	}
	return outcome.Side{State: bucket}
}

func verdictSide(c *goldenfile.Call) outcome.Side {
	return outcome.Side{State: c.Bucket, Tool: c.Tool, Arguments: c.Arguments, Clauses: c.Clauses()}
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

// comparison sets today's entry for a case beside the golden's.
type comparison struct {
	before, after *goldenfile.Entry
	verdict       *judge.Verdict
	// why is nil where the basis does not know the case.
	why *explainer
}

// compare lists how a case differs from its entry in the golden, which may be nil.
func (c *causes) compare(before *goldenfile.Entry, after *outcome.Case, played *playback.Played) []outcome.Change {
	if before == nil {
		return []outcome.Change{newCase(&after.Entry, after.Source.Spot)}
	}
	sides := comparison{
		before:  before,
		after:   &after.Entry,
		verdict: played.Verdict,
		why:     c.explainer(before.Key, after.Source, played),
	}
	changes := slices.Concat(sides.callChanges(), sides.answerChanges())
	if !before.SameExpectation(&after.Entry) {
		changes = append(changes, sides.expectationChange())
	}
	if change, differs := c.compareStdout(before.Stdout, after.Stdout, sides.why); differs {
		changes = append(changes, change)
	}
	sides.noteStillMisses(changes)
	for i := range changes {
		changes[i].Worse = sides.isWorse(changes[i])
		changes[i].Key = after.Key
		changes[i].Spot = after.Source.Spot
	}
	return changes
}

// callChanges lists how the calls differ, in their buckets and in their results' dispositions.
func (c comparison) callChanges() (changes []outcome.Change) {
	calls := c.verdict.Calls()
	for _, pair := range align(c.before.Calls, c.after.Calls) {
		old, now := pair.of(c.before.Calls, c.after.Calls)
		var judged judge.Call
		if pair.now >= 0 && pair.now < len(calls) {
			judged = calls[pair.now]
		}
		if !old.SameVerdict(now) {
			changes = append(changes, outcome.Change{
				Axis:     outcome.BucketAxis,
				Kind:     c.callKind(old, now),
				Call:     pair.number(),
				Before:   verdictSide(old),
				After:    verdictSide(now),
				Findings: slices.Concat(judged.Faults(), judged.Warnings(), providerErrors(now, c.verdict)),
				Causes:   c.why.ofVerdict(old, now),
			})
		}
		before, after := decisionSide(old), decisionSide(now)
		// A call that came or went with an accepted result, or with none, needs no second line.
		cameOrWent := pair.old < 0 || pair.now < 0
		state := cmp.Or(before.State, after.State)
		if old.SameDecision(now) || cameOrWent && (state == contract.Accept || state == goldenfile.Unseen) {
			continue
		}
		kind, findings := kindOf(before.State, after.State, contract.Accept), reasons(judged.Decision)
		if now.Injected {
			kind, findings = kindOf(before.State, after.State, ""), nil
		}
		changes = append(changes, outcome.Change{
			Axis:     outcome.DispositionAxis,
			Kind:     kind,
			Call:     pair.number(),
			Before:   before,
			After:    after,
			Findings: findings,
			Causes:   c.why.ofDecision(old, now),
		})
	}
	return changes
}

// callKind is kindOf, but a failing call that comes or goes takes the case's own kind, where that leaves or enters
// valid.
func (c comparison) callKind(old, now *goldenfile.Call) string {
	kind := kindOf(old.Bucket, now.Bucket, judge.Valid)
	ofCase := kindOf(c.before.Bucket(), c.after.Bucket(), judge.Valid)
	brokeCase := kind == outcome.New && now.Bucket != judge.Valid && ofCase == outcome.Regressed
	mendedCase := kind == outcome.Removed && old.Bucket != judge.Valid && ofCase == outcome.Fixed
	if brokeCase || mendedCase {
		return ofCase
	}
	return kind
}

// answerChanges lists how the structured answers differ.
func (c comparison) answerChanges() (changes []outcome.Change) {
	judged := c.verdict.Structured()
	if len(judged) != len(c.after.Answers) { // only those that fail are pinned
		judged = slices.DeleteFunc(judged, func(answer judge.Call) bool { return len(answer.Findings) == 0 })
	}
	for _, pair := range align(c.before.Answers, c.after.Answers) {
		old, now := pair.of(c.before.Answers, c.after.Answers)
		if old.SameVerdict(now) {
			continue
		}
		change := outcome.Change{
			Axis:   outcome.BucketAxis,
			Kind:   c.answerKind(old, now),
			Before: verdictSide(old),
			After:  verdictSide(now),
			Causes: c.why.ofAnswer(old, now),
		}
		if pair.now >= 0 {
			change.Findings = judged[pair.now].Findings
		}
		changes = append(changes, change)
	}
	return changes
}

// answerKind is callKind for a structured answer, whose case may be sound without any call.
func (c comparison) answerKind(old, now *goldenfile.Call) string {
	kind := kindOf(old.Bucket, now.Bucket, judge.Valid)
	switch {
	case kind == outcome.New && now.Bucket != judge.Valid && !judge.Fails(c.before.Bucket()):
		return outcome.Regressed
	case kind == outcome.Removed && old.Bucket != judge.Valid && !judge.Fails(c.after.Bucket()):
		return outcome.Fixed
	}
	return kind
}

func (c comparison) expectationChange() outcome.Change {
	return outcome.Change{
		Axis:     outcome.ExpectationAxis,
		Kind:     kindOf(c.before.Expectation, c.after.Expectation, judge.Met),
		Before:   outcome.Side{State: c.before.Expectation, Clauses: c.before.Misses},
		After:    outcome.Side{State: c.after.Expectation, Clauses: c.after.Misses},
		Findings: cmp.Or(c.verdict.Expectation, &judge.Outcome{}).Misses,
		Causes:   c.why.ofExpectation(),
	}
}

// noteStillMisses keeps a change that ends well from hiding that the case misses its expectation, as it did before.
func (c comparison) noteStillMisses(changes []outcome.Change) {
	if len(c.before.Misses) == 0 || len(c.after.Misses) == 0 {
		return
	}
	for i, change := range changes {
		if change.After.State == judge.Valid || change.After.State == contract.Accept {
			changes[i].StillMisses = c.verdict.Expectation.Misses
			return
		}
	}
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

// isWorse also holds for what is not named a regression, and fails a case that passed: a bad call in the place of
// prose, or a new call whose result is refused.
func (c comparison) isWorse(change outcome.Change) bool {
	if change.Kind == outcome.Regressed {
		return true
	}
	fails := change.Axis == outcome.BucketAxis && judge.Fails(change.After.State) ||
		change.Axis == outcome.DispositionAxis && len(change.Findings) > 0
	return fails && c.before.Passes()
}
