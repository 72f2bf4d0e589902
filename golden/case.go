package golden

import (
	"context"
	"slices"
	"strings"

	"github.com/callpact/callpact/internal/contract/judge"
	"github.com/callpact/callpact/internal/format/goldenfile"
	"github.com/callpact/callpact/internal/format/transcript"
	"github.com/callpact/callpact/internal/gate/outcome"
	"github.com/callpact/callpact/internal/workspace/playback"
	"github.com/callpact/callpact/replay"
)

// aside is what a case gives beyond its entry. Most cases give none.
type aside struct {
	changes []outcome.Change
	// old are the samples that a case had before it was recorded again.
	old []goldenfile.Entry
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
	return len(a.stale)+a.abstained == 0 &&
		a.failure == nil && a.unacceptable == "" && !a.unchecked && !a.neverRan
}

// sample is one of a case's recordings, played.
type sample struct {
	*outcome.Case
	index  int
	played *playback.Played
}

// playCase fills in the samples of one case. Many run at once, so it writes only from start to end.
func (r *gating) playCase(ctx context.Context, ahead *playback.Ahead, start, end int) {
	var room [1]sample
	samples := room[:0]
	pinned := r.Pinned.SamplesOf(r.slots[start].Case.ID)
	for i := start; i < end; i++ {
		if played := r.play(ctx, ahead, i); played != nil {
			samples = append(samples, sample{&r.Cases[i], i, played})
		} else { // what cannot be played today has not gone
			isOwn := func(e goldenfile.Entry) bool { return e.Key == r.Cases[i].Key }
			pinned = slices.DeleteFunc(slices.Clone(pinned), isOwn)
		}
	}
	if !r.options.WithoutGoldens && !slices.EqualFunc(pinned, samples, isUnchanged) {
		r.compareCase(start, pinned, slices.Clone(samples))
	}
}

func isUnchanged(before goldenfile.Entry, now sample) bool { return before.Equal(&now.Entry) }

func (r *gating) asideOf(index int) *aside {
	if r.asides[index] == nil {
		r.asides[index] = &aside{}
	}
	return r.asides[index]
}

// play fills in one sample, and returns nil if it has no verdict.
func (r *gating) play(ctx context.Context, ahead *playback.Ahead, index int) *playback.Played {
	slot := r.slots[index]
	c := &r.Cases[index]
	c.Key = slot.Key()
	c.Source = slot.Case
	c.Missing = slot.File == ""
	if c.Missing {
		return nil
	}
	played, err := replay.PlayRead(ctx, r.Plan, slot, r.options.Options, ahead.Read)
	if spoilt := transcript.Spoilt(err); spoilt != nil {
		c.Missing = true
		c.Stale = true
		r.asideOf(index).stale = []playback.Cause{{What: spoilt.Cause}}
		return nil
	} else if err != nil {
		r.asideOf(index).err = err
		return nil
	}
	r.noteStaleUnder(ctx, slot, played)
	r.ledger.Add(slot.Case, played)
	r.asked[index] = askedFor(played.Transcript)
	r.describe(c, slot, played)
	extra := aside{
		stale:        played.Stale,
		failure:      played.Failure,
		unacceptable: r.whyUnacceptable(&c.Entry, played.Verdict),
		abstained:    abstentions(played.Verdict),
		unchecked:    played.Unchecked,
		neverRan:     played.NeverRan,
	}
	if !extra.isEmpty() {
		r.asides[index] = new(extra)
	}
	return played
}

// describe gives a case its entry, and whatever else the options keep of a recording.
func (r *gating) describe(c *outcome.Case, slot playback.Slot, played *playback.Played) {
	c.Entry = goldenfile.Of(c.Key, played.Verdict, r.Suite.For(slot.Case).Declared())
	c.Stdout = r.stdoutOf(c.Key, played)
	if r.Suite.HasTests() && !slot.Case.Declared {
		r.keepExpectation(c)
	}
	for _, answer := range played.Verdict.Answers {
		if answer.Trial != nil {
			c.Trials = append(c.Trials, *answer.Trial)
		}
	}
	c.Stale = len(played.Stale) > 0
	c.Failed = played.Failure != nil
	c.Ending = played.Verdict.Ending()
	c.ReachedMaxTurns = r.Plan.ReachedMaxTurns(played.Transcript, slot.Case)
	c.Unkept = played.Unkept
	if r.options.Details {
		c.Detail = played.Verdict
		c.Recording = recordingOf(r.Plan, slot, played)
	}
	if r.options.Accepting {
		c.Basis = new(r.causes.basisOf(played, slot.Case))
	}
}

// keepExpectation leaves a test's as it is pinned. What it expects stands in its marker, which only a run of it shows.
func (r *gating) keepExpectation(c *outcome.Case) {
	if before := r.Pinned.Find(c.Key); before != nil {
		c.Expectation = before.Expectation
		c.Misses = before.Misses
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

// noteStaleUnder makes a sweep's recording stale if the one that it rests on is.
func (r *gating) noteStaleUnder(ctx context.Context, slot playback.Slot, played *playback.Played) {
	run, swept := r.Plan.Swept(slot.Case)
	if run == nil {
		return
	}
	under, err := replay.PlaySlot(ctx, run, swept, r.options.Options)
	if err == nil && slices.ContainsFunc(under.Stale, playback.Cause.NeedsRecording) {
		played.Stale = append(played.Stale, playback.Cause{What: "the recording of " + run.Name + " under it is stale"})
	}
}
