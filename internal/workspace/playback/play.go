package playback

import (
	"fmt"
	"path/filepath"

	"github.com/callpact/callpact/internal/contract/judge"
	"github.com/callpact/callpact/internal/format/suite"
	"github.com/callpact/callpact/internal/format/transcript"
	"github.com/callpact/callpact/internal/workspace"
	"github.com/callpact/callpact/internal/workspace/recorded"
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
	// Stdout is what an agent printed, where the suite pins that. Unkept are its requests that got 404, as the recording holds only those for answers.
	Stdout, Unkept []string
	// Failure is set where one of them could not do its part.
	Failure error
}

// Read judges the transcript in a slot, and finds what makes it stale without running a program.
// An error means that a file cannot be used.
func (r *Run) Read(slot Slot) (*Played, error) {
	t, err := r.Load(slot.File)
	if err != nil {
		return nil, err
	}
	p := &Played{Transcript: t}
	if p.Verdict, err = recorded.Judge(t, r.Suite.Suite, slot.Case); err != nil {
		return nil, fmt.Errorf("%s:1:1: %w", r.Store.NameOf(r.Folder, slot.File), err)
	}
	recorded.ConcealMessages(p.Verdict, r.Redactor)
	if r.IsShadow() || t.Origin == transcript.Shadow {
		return r.readShadow(p, slot.Case)
	}
	if t.Origin != transcript.Imported {
		p.Stale = r.For(slot.Case).staleTranscript(t, slot.Case, p.Verdict)
	}
	return p, nil
}

// Faults words everything that a conversation fails on, on all three axes.
func Faults(c *judge.Verdict) (faults []string) {
	for _, answer := range c.Answers {
		if answer.Error != "" {
			faults = append(faults, judge.ProviderError+": "+answer.Error)
		}
		calls := answer.Calls
		if answer.Structured != nil {
			calls = []judge.Call{*answer.Structured}
		}
		for _, call := range calls {
			for _, finding := range call.Findings {
				faults = append(faults, fmt.Sprintf("%s %s (%s): %s", call.Bucket, call.Tool, finding.Clause, finding.Message))
			}
			if d := call.Decision; d != nil && d.Clause != "" && len(call.Findings) == 0 {
				faults = append(faults, fmt.Sprintf("%s %s (%s): %s", d.Disposition, call.Tool, d.Clause, d.Reason))
			}
		}
	}
	if c.Expectation != nil {
		for _, miss := range c.Expectation.Misses {
			faults = append(faults, "missed: "+miss.Message)
		}
	}
	return faults
}

// Each visits, in order, every slot of the suite that has a transcript.
func (s *Suite) Each(visit func(*Run, Slot) error) error {
	names, err := s.RunNames()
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
	return err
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
