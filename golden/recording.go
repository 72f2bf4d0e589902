package golden

import (
	"github.com/callpact/callpact/internal/gate/outcome"
	"github.com/callpact/callpact/internal/workspace/playback"
)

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
