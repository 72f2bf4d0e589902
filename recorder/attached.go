package recorder

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/callpact/callpact/internal/base/redact"
	"github.com/callpact/callpact/internal/base/value"
	"github.com/callpact/callpact/internal/format/goldenfile"
	"github.com/callpact/callpact/internal/format/transcript"
	"github.com/callpact/callpact/internal/traffic/proxy"
	"github.com/callpact/callpact/internal/workspace/playback"
	"github.com/callpact/callpact/replay"
)

// Attached records the tests of a runner that started callpact itself. Each test runs once: its recording answers for
// as long as its requests stay the same, and the model from there on. It is safe for many goroutines.
type Attached struct{ session *session }

// Attach returns the recorder of a suite's run. It contacts nothing.
func Attach(s *playback.Suite, options Options) (*Attached, error) {
	name, model, err := identify(s, options)
	if err != nil {
		return nil, err
	}
	run, err := s.Plan(name)
	if err != nil {
		return nil, err
	}
	opened := &session{Run: run, options: options, secrets: new(redact.Vault)}
	var latest *transcript.Context
	if t := firstRecording(s, name); t != nil {
		latest = existingOf(t, t.Context()).context
	}
	if err := opened.settle(model, latest); err != nil {
		return nil, err
	}
	return &Attached{opened}, opened.connect()
}

// Record lets a test run, and stores its conversation unless the recording has that already.
// A test that asks no model, is skipped or fails leaves nothing, and is no error.
func (a *Attached) Record(ctx context.Context, t *proxy.Test, id string) error {
	s := a.session
	c, err := s.DeclaredCase(id, t.Marker)
	if err != nil {
		return err
	}
	slot, _ := s.Recording(goldenfile.Key{Case: id, Sample: 1})
	task := &Task{Case: id, Sample: 1, Reason: reasonStale, reuses: true}
	task.slot = playback.Slot{Case: c, Sample: 1, File: slot.File}
	earlier := s.earlierRecording(task)
	if slot.File != "" && !isWorthKeepingWhole(earlier) {
		if _, err := s.Load(slot.File); transcript.Spoilt(err) == nil {
			return a.replay(ctx, t, id)
		}
	}
	tap := s.newTap(ctx, c)
	if earlier != nil {
		tap.earlierAnswers = replay.AnswersOf(s.Suite, earlier)
	}
	failure := t.Hold(tap)
	fresh, err := tap.finish(failure)
	switch {
	case !t.Asked() || t.Skipped() || err != nil && errors.Is(err, proxy.ErrExited):
		return nil
	case err != nil:
		return s.printable(err)
	case tap.earlierAnswers != nil && s.isAsRecorded(fresh, earlier):
		return nil
	}
	return s.printable(s.keep(task, fresh))
}

func isWorthKeepingWhole(t *transcript.Transcript) bool {
	isLost := func(turn transcript.Turn) bool { return !turn.Fault && !isWorthKeeping(turn.Response) }
	return t != nil && !slices.ContainsFunc(t.Turns, isLost)
}

// isAsRecorded reports whether a conversation in which no model was asked is all of the earlier one.
func (s *session) isAsRecorded(fresh, earlier *transcript.Transcript) bool {
	stored, _ := fresh.Redacted(transcript.Redaction{Hide: s.Redactor})
	return len(stored.Turns) == len(earlier.Turns) &&
		slices.Equal(stored.Struck, earlier.Struck) &&
		value.Equal(stored.Task, earlier.Task) &&
		value.Equal(s.othersEssence(stored), s.othersEssence(earlier))
}

// replay is for a recording that no fresh answer could go on from, so that one run cannot both try and mend it.
func (a *Attached) replay(ctx context.Context, t *proxy.Test, id string) error {
	s := a.session
	p, err := replay.PlayTest(ctx, t, id, s.Run, 1)
	if err != nil || p.Played == nil || len(p.Played.Stale) == 0 {
		return s.printable(err)
	}
	return s.printable(fmt.Errorf("the recording is stale: %s\nIt must be made from its start; run: callpact record %s",
		p.Played.Stale[0].Key(), s.Suite.Name))
}

// Manner says what the tests are run for.
func (a *Attached) Manner() proxy.Manner { return a.session.manner() }
