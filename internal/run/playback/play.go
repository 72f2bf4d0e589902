package playback

import (
	"context"
	"fmt"
	"path/filepath"

	"github.com/callpact/callpact/internal/contract/judge"
	"github.com/callpact/callpact/internal/format/suite"
	"github.com/callpact/callpact/internal/format/transcript"
	"github.com/callpact/callpact/internal/process/proxy"
	"github.com/callpact/callpact/internal/run/recorded"
	"github.com/callpact/callpact/internal/run/workspace"
)

// Execution says which of the user's programs a replay runs.
type Execution struct {
	// Off starts none.
	Off bool
	// Agent, if set, stands in for the suite's `agent`.
	Agent proxy.Agent
}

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
	// Failure is set where one of them could not do its part.
	Failure error
}

// Play replays the transcript in a slot. An error means that a file cannot be used.
func (r *Run) Play(ctx context.Context, slot Slot, execution Execution) (Played, error) {
	t, err := r.Load(slot.File)
	if err != nil {
		return Played{}, err
	}
	p := Played{Transcript: t}
	if p.Verdict, err = recorded.Judge(t, r.Suite.Suite, slot.Case); err != nil {
		return Played{}, fmt.Errorf("%s:1:1: %w", r.Store.NameOf(r.Folder, slot.File), err)
	}
	if t.Origin == transcript.Imported {
		return p, nil
	}
	p.Stale = r.staleTranscript(t, slot.Case)
	if t.Origin != transcript.Agent {
		r.rerunTools(ctx, &p, slot.Case, execution)
	} else if len(p.Stale) == 0 {
		r.rerunAgent(ctx, &p, slot.Case, execution)
	}
	return p, nil
}

// Faults words everything that a conversation fails on, on all three axes.
func Faults(c *judge.Verdict) (faults []string) {
	for _, answer := range c.Answers {
		if answer.Error != "" {
			faults = append(faults, judge.ProviderError+": "+answer.Error)
		}
		for _, call := range answer.Calls {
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

// Each replays, in order and without starting a program, every transcript of the suite that is wanted.
// A nil wanted takes all.
func (s *Suite) Each(ctx context.Context, wanted func(run string, c *suite.Case) bool, visit func(*Run, Slot, Played)) error {
	names, err := s.RunNames()
	for _, name := range names {
		run, err := s.Plan(name)
		if err != nil {
			return err
		}
		for _, slot := range run.Slots {
			if slot.File == "" || wanted != nil && !wanted(name, slot.Case) {
				continue
			}
			played, err := run.Play(ctx, slot, Execution{Off: true})
			if err != nil {
				return err
			}
			visit(run, slot, played)
		}
	}
	return err
}

// EachOf is Each over all transcripts of a suite that was loaded from anywhere. One outside a workspace has none.
func EachOf(ctx context.Context, s *suite.Suite, visit func(*Run, Slot, Played)) error {
	cases := filepath.Dir(s.Dir)
	if filepath.Base(cases) != workspace.Cases || filepath.Base(s.Spot.File.Name) != suite.FileName {
		return nil
	}
	return Open(workspace.Workspace{Root: filepath.Dir(cases)}, s).Each(ctx, nil, visit)
}
