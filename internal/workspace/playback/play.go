package playback

import (
	"path/filepath"

	"github.com/callpact/callpact/internal/contract/judge"
	"github.com/callpact/callpact/internal/format/suite"
	"github.com/callpact/callpact/internal/format/transcript"
	"github.com/callpact/callpact/internal/workspace"
)

// Played is one transcript, replayed.
type Played struct {
	Transcript *transcript.Transcript
	// Verdict always comes from the recording.
	Verdict *judge.Verdict
	Stale   []Cause
	// Unchecked is set where a server or an agent was not run.
	Unchecked bool
	// NeverRan is set where a call that could run today has no recorded result.
	NeverRan bool
	// Stdout is what an agent printed, where the suite pins that.
	Stdout []string
	// Unkept are an agent's requests that got 404, as the recording holds only those for answers.
	Unkept []string
	// Failure is set where a server or an agent could not do its part.
	Failure error
}

// ReachedMaxTurns reports whether max_turns stopped a case's conversation. A suite that leaves it out asks for one
// reply, and so misses nothing. Nor does a case that asks for one.
func (r *Run) ReachedMaxTurns(t *transcript.Transcript, c *suite.Case) bool {
	_, stated := r.Spots["max_turns"]
	return t.CutShort && (stated && c.MaxTurns != 1 || len(t.Turns) > 1)
}

// Each visits, in order, every slot of the suite that has a transcript.
func (s *Suite) Each(visit func(*Run, Slot) error) error {
	names, err := s.RunNames()
	if err != nil {
		return err
	}
	for _, name := range names {
		run, err := s.Plan(name)
		if err != nil {
			return err
		}
		for _, slot := range run.Slots {
			if slot.File == "" {
				continue
			}
			if err := visit(run, slot); err != nil {
				return err
			}
		}
	}
	return nil
}

// EachOf reads all transcripts of a suite that was loaded from anywhere. One outside a workspace has none.
func EachOf(s *suite.Suite, visit func(*Run, Slot, *Played)) error {
	cases := filepath.Dir(s.Dir)
	if filepath.Base(cases) != workspace.Cases || filepath.Base(s.Spot.File.Name) != suite.FileName {
		return nil
	}
	return Open(s).Each(func(run *Run, slot Slot) error {
		played, err := run.Read(slot)
		if err == nil {
			visit(run, slot, played)
		}
		return err
	})
}
