package golden

import (
	"slices"
	"sync"

	"github.com/callpact/callpact/internal/format/transcript"
	"github.com/callpact/callpact/internal/gate/outcome"
	"github.com/callpact/callpact/internal/workspace/playback"
	"github.com/callpact/callpact/internal/workspace/recorded"
)

const recordingChanged = "the recording changed"

// earlier is a run's recordings at the base.
type earlier struct {
	*revision
	run      *playback.Run
	contexts sync.Map // hash → *transcript.Context
}

// load gives nil without a base, and for a recording that the base lacks or that cannot be read.
func (e *earlier) load(name string) *transcript.Transcript {
	if e == nil {
		return nil
	}
	file, _ := e.read(e.run.Store.NameOf(e.run.Folder, name))
	if file == nil {
		return nil
	}
	t, _ := transcript.Decode(file, e.context)
	return t
}

func (e *earlier) context(hash string) (*transcript.Context, error) {
	if known, ok := e.contexts.Load(hash); ok {
		return known.(*transcript.Context), nil
	}
	file, err := e.read(e.run.Store.NameOf("_context", hash+".json"))
	if file == nil {
		return nil, err
	}
	context, err := transcript.DecodeContext(file, hash)
	if err == nil {
		e.contexts.Store(hash, context)
	}
	return context, err
}

// explain replaces "the recording changed" with the edits that made the base's recording stale, and returns those.
// Without a base, e is nil.
func (e *earlier) explain(changes []outcome.Change, slot playback.Slot, played *playback.Played) []playback.Cause {
	hasVagueCause := func(c outcome.Change) bool { return slices.ContainsFunc(c.Causes, isVague) }
	if e == nil || !slices.ContainsFunc(changes, hasVagueCause) {
		return nil
	}
	then, found := e.recordingOf(slot)
	if !found {
		return nil
	}
	asked := questions{run: e.run, of: slot.Case}
	asked.compare(then, recording{played.Transcript, played.Verdict.Conversation})
	causes := preciseCauses(&asked, slot)
	if causes == nil {
		return nil
	}
	for i := range changes {
		if at := slices.IndexFunc(changes[i].Causes, isVague); at >= 0 {
			changes[i].Causes = slices.Concat(changes[i].Causes[:at], causes, changes[i].Causes[at+1:])
		}
	}
	return asked.edits
}

func isVague(cause outcome.Cause) bool { return cause.Detail == recordingChanged }

// recordingOf returns what the base has in a slot's file.
func (e *earlier) recordingOf(slot playback.Slot) (then recording, found bool) {
	t := e.load(slot.File)
	if t == nil {
		return recording{}, false
	}
	s := e.run.Suite.Suite
	if t.Origin != transcript.Imported {
		s = s.For(slot.Case)
	}
	talk, err := recorded.OfCase(t, s, slot.Case)
	return recording{t, talk}, err == nil
}

// preciseCauses names the edits to what the model was asked or, without any, says that it answered otherwise.
func preciseCauses(asked *questions, slot playback.Slot) (causes []outcome.Cause) {
	for _, edit := range asked.edits {
		cause := outcome.Cause{Name: outcome.RecordingCause, Detail: edit.What, Spot: edit.Spot, IsEdit: true}
		causes = append(causes, cause)
	}
	if causes == nil && asked.answeredOtherwise {
		const detail = recordingChanged + ": the model answered the same request otherwise"
		return []outcome.Cause{{Name: outcome.RecordingCause, Detail: detail, Spot: slot.Case.Spot}}
	}
	return slices.Compact(causes)
}
