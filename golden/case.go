package golden

import (
	"context"
	"slices"
	"strings"

	"github.com/callpact/callpact/internal/contract/judge"
	"github.com/callpact/callpact/internal/format/goldenfile"
	"github.com/callpact/callpact/internal/gate/outcome"
	"github.com/callpact/callpact/internal/workspace/playback"
	"github.com/callpact/callpact/replay"
)

// aside is what a case gives beyond its entry. Most cases give none.
type aside struct {
	changes []outcome.Change
	// stale says why the recording is stale, and edits why the base's was.
	stale, edits []playback.Cause
	// failure is a server's or an agent's, and err means that a file cannot be used.
	failure, err error
	// unacceptable says why the case's verdicts may not be pinned.
	unacceptable string
	// abstained counts the calls on which the oracle could not answer.
	abstained           int
	unchecked, neverRan bool
}

func (a *aside) isEmpty() bool {
	return len(a.changes)+len(a.stale)+a.abstained == 0 &&
		a.failure == nil && a.unacceptable == "" && !a.unchecked && !a.neverRan
}

// play fills in one of the run's cases. Many run at once, so it writes only at its own index.
func (r *gating) play(ctx context.Context, index int) {
	slot := r.slots[index]
	c := &r.Cases[index]
	c.Key = slot.Key()
	c.Source = slot.Case
	c.Missing = slot.File == ""
	if c.Missing {
		return
	}
	played, err := replay.PlaySlot(ctx, r.Plan, slot, r.options.Options)
	if err != nil {
		r.asides[index] = &aside{err: err}
		return
	}
	r.ledger.Add(slot.Case, played)
	r.asked[index] = askedFor(played.Transcript)
	r.describe(c, slot, played)
	extra := aside{
		changes:      r.changesOf(c, played),
		stale:        played.Stale,
		failure:      played.Failure,
		unacceptable: r.whyUnacceptable(&c.Entry, played.Verdict),
		abstained:    abstentions(played.Verdict),
		unchecked:    played.Unchecked,
		neverRan:     played.NeverRan,
	}
	if !extra.isEmpty() {
		extra.edits = r.earlier.explain(extra.changes, slot, played)
		r.asides[index] = new(extra)
	}
}

// describe gives a case its entry, and whatever else the options keep of a recording.
func (r *gating) describe(c *outcome.Case, slot playback.Slot, played *playback.Played) {
	c.Entry = goldenfile.Of(c.Key, played.Verdict, r.Suite.For(slot.Case).Declared())
	c.Stdout = r.stdoutOf(c.Key, played)
	c.Stale = len(played.Stale) > 0
	c.Failed = played.Failure != nil
	c.Ending = played.Verdict.Ending()
	c.ReachedMaxTurns = r.Plan.ReachedMaxTurns(played.Transcript)
	c.Unkept = played.Unkept
	if r.options.Details {
		c.Detail = played.Verdict
		c.Recording = recordingOf(r.Plan, slot, played)
	}
	if r.options.Accepting {
		c.Basis = new(r.causes.basisOf(played, slot.Case))
	}
}

// recordingOf redacts the responses again, since the suite may hide more than it did when they were recorded.
func recordingOf(run *playback.Run, slot playback.Slot, played *playback.Played) *outcome.Recording {
	r := &outcome.Recording{Path: run.Store.NameOf(run.Folder, slot.File), Stale: played.Stale}
	for _, turn := range played.Transcript.Turns {
		if turn.Body != "" {
			r.Responses = append(r.Responses, run.Redactor.Body(turn.Body))
		}
	}
	return r
}

// changesOf lists how a case differs from the golden.
func (r *gating) changesOf(c *outcome.Case, played *playback.Played) (changes []outcome.Change) {
	if r.options.WithoutGoldens {
		return nil
	}
	if before := r.Pinned.Find(c.Key); before == nil || !before.Equal(&c.Entry) {
		changes = r.causes.compare(before, c, played)
	}
	// A rename must not hide a regression behind new and removed.
	if former, renamed := r.Former[c.Key]; renamed {
		changes = append(changes, r.causes.compare(r.Pinned.Find(former), c, played)...)
	}
	return changes
}

// whyUnacceptable lists a case's faults if the two checkers disagree on it, or if it must pass and does not.
func (r *gating) whyUnacceptable(e *goldenfile.Entry, verdict *judge.Verdict) string {
	isDisputed := func(call goldenfile.Call) bool { return call.Bucket == judge.Disagreement }
	disputed := slices.ContainsFunc(e.Calls, isDisputed) || slices.ContainsFunc(e.Answers, isDisputed)
	fallsShort := r.MustPass && (!e.Passes() || e.HasUnseen())
	if !disputed && !fallsShort {
		return ""
	}
	faults := playback.Faults(verdict)
	for _, call := range e.Calls {
		if call.Unseen {
			faults = append(faults, "unseen "+call.Tool+": "+unseenAdvice)
		}
	}
	return strings.Join(faults, "\n")
}

const unseenAdvice = "no recording holds its result, so its result contract was never applied; " +
	"let the tool run, or the agent send its result to the model"

func abstentions(verdict *judge.Verdict) (count int) {
	for _, call := range verdict.Calls() {
		if call.Abstained {
			count++
		}
	}
	return count
}
