package lint

import (
	"github.com/callpact/callpact/internal/format/suite"
	"github.com/callpact/callpact/internal/workspace/playback"
)

// recordings are what lint takes from a suite's transcripts.
type recordings struct {
	offered  playback.Offered
	results  map[string][]result // by tool
	evidence evidenceBook
}

func readRecordings(s *suite.Suite) (*recordings, error) {
	r := &recordings{results: map[string][]result{}}
	return r, playback.EachOf(s, r.take)
}

func (r *recordings) take(run *playback.Run, slot playback.Slot, played *playback.Played) {
	if run.Agent != nil {
		r.offered.Add(played.Verdict.Conversation)
	}
	for _, answer := range played.Verdict.Answers {
		for _, call := range answer.Calls {
			if call.Result != nil {
				r.results[call.Tool] = append(
					r.results[call.Tool],
					result{Result: call.Result, origin: "case " + slot.Case.ID + " of " + run.Name},
				)
			}
			// A script's mistakes are made on purpose.
			if run.Name != suite.ScriptModel {
				r.evidence.add(run, slot.Case.ID, remedies(run.Suite.Suite, call, played.Transcript.Context()))
			}
		}
	}
}
