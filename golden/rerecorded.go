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

// load gives nil for a recording that the base lacks or that cannot be read, since only a cause's wording depends on it.
func (e *earlier) load(name string) *transcript.Transcript {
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
	isVague := func(cause outcome.Cause) bool { return cause.Detail == recordingChanged }
	if e == nil || !slices.ContainsFunc(changes, func(c outcome.Change) bool { return slices.ContainsFunc(c.Causes, isVague) }) {
		return nil
	}
	then := e.load(slot.File)
	if then == nil {
		return nil
	}
	s := e.run.Suite.Suite
	if then.Origin != transcript.Imported {
		s = s.For(slot.Case)
	}
	talk, err := recorded.OfCase(then, s, slot.Case)
	if err != nil {
		return nil
	}
	asked := questions{run: e.run, of: slot.Case}
	asked.compare(recording{then, talk}, recording{played.Transcript, played.Verdict.Conversation})
	var causes []outcome.Cause
	for _, edit := range asked.edits {
		causes = append(causes, outcome.Cause{Name: outcome.RecordingCause, Detail: edit.What, Spot: edit.Spot, IsEdit: true})
	}
	if causes = slices.Compact(causes); causes == nil && !asked.answeredOtherwise {
		return nil
	} else if causes == nil {
		causes = []outcome.Cause{{Name: outcome.RecordingCause, Detail: recordingChanged + ": the model answered the same request otherwise", Spot: slot.Case.Spot}}
	}
	for i := range changes {
		if at := slices.IndexFunc(changes[i].Causes, isVague); at >= 0 {
			changes[i].Causes = slices.Concat(changes[i].Causes[:at], causes, changes[i].Causes[at+1:])
		}
	}
	return asked.edits
}
