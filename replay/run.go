// Package replay plays a model's recordings against today's suite, tools and agent. It also holds the
// Validator, so that the contract that gates CI can guard production too. It never contacts a model.
package replay

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"slices"

	"github.com/callpact/callpact/cases"
	"github.com/callpact/callpact/internal/contract/judge"
	"github.com/callpact/callpact/internal/conversation"
	"github.com/callpact/callpact/internal/format/goldenfile"
	"github.com/callpact/callpact/internal/format/suite"
	"github.com/callpact/callpact/internal/format/transcript"
	"github.com/callpact/callpact/internal/gate/outcome"
	"github.com/callpact/callpact/internal/traffic/proxy"
	"github.com/callpact/callpact/internal/workspace/playback"
)

// Run is one model's recordings of a suite. It is safe for many goroutines.
type Run struct{ *playback.Run }

// Open returns a model's run of a suite that is in a workspace.
func Open(s *cases.Suite, model string) (*Run, error) {
	run, err := playback.Open(s.Suite).Plan(model)
	if err != nil {
		return nil, err
	}
	return &Run{run}, nil
}

// Agent holds one case's conversation, for a suite with `agent: in-process`. It must give the client to its SDK.
type Agent func(ctx context.Context, client *http.Client, prompt string) error

// Options say which of the suite's programs a replay runs.
type Options struct {
	// NoExec starts no server and no agent.
	NoExec bool
	// Agent, if set, stands in for the suite's.
	Agent Agent
}

// Outcome is one recording, replayed.
type Outcome struct{ *playback.Played }

// Bucket returns the earliest bucket among the recording's calls.
func (o *Outcome) Bucket() string { return o.Verdict.Bucket }

// Err says why the recording is stale, or how its program failed. It is nil if neither is so.
func (o *Outcome) Err() error {
	return errors.Join(staleError(o.Stale), o.Failure)
}

func staleError(causes []playback.Cause) (err error) {
	for _, cause := range causes {
		err = errors.Join(err, errors.New("the recording is stale: "+cause.Key()))
	}
	return err
}

// Play judges one sample of a case, counted from 1, and runs its tools or its agent again.
// An error means that the recording is missing or cannot be used.
func (r *Run) Play(ctx context.Context, caseID string, sample int, options Options) (*Outcome, error) {
	key := goldenfile.Key{Case: caseID, Sample: sample}
	slot, recorded := r.Recording(key)
	if !recorded {
		return nil, fmt.Errorf("%s has no recording of %s; record the case first", r.Name, key)
	}
	played, err := PlaySlot(ctx, r.Run, slot, options)
	if err != nil {
		return nil, outcome.Exit(r.Redact).Error(err)
	}
	return &Outcome{concealed(r.Run, played)}, nil
}

// PlaySlot is Run.Play for a slot that has its transcript. What it returns is not yet concealed for printing.
func PlaySlot(ctx context.Context, run *playback.Run, slot playback.Slot, options Options) (*playback.Played, error) {
	return PlayRead(ctx, run, slot, options, run.Read)
}

// PlayRead is PlaySlot with a function that stands in for the run's Read.
func PlayRead(
	ctx context.Context,
	run *playback.Run,
	slot playback.Slot,
	options Options,
	read func(playback.Slot) (*playback.Played, error),
) (*playback.Played, error) {
	if played := run.Tested(slot.Key()); played != nil && proxy.TestIn(ctx) == nil {
		return played, nil
	}
	played, err := read(slot)
	if err != nil {
		return nil, err
	}
	again := playing{run.For(slot.Case), slot.Case, played, options}
	switch origin := played.Transcript.Origin; {
	case origin == transcript.Imported || origin == transcript.Shadow:
	case origin != transcript.Agent:
		again.holdRetries()
		again.rerunTools(ctx)
	case len(played.Stale) == 0:
		again.rerunAgent(ctx)
	}
	again.noteExposure()
	return played, nil
}

// playing is one recording whose programs run again.
type playing struct {
	*playback.Run
	of      *suite.Case
	played  *playback.Played
	options Options
}

// noteBreaks adds to the last cause whatever fails with today's results and did not with the recorded ones.
func (r *playing) noteBreaks(update func(result *conversation.Event)) {
	p, c := r.played, r.of
	today := &conversation.Conversation{Events: slices.Clone(p.Verdict.Conversation.Events)}
	for i := range today.Events {
		if today.Events[i].Kind == conversation.ToolResult {
			update(&today.Events[i])
		}
	}
	judged, err := judge.Whole(&r.Contract, today, judge.Options{Intent: c.Intent}, c.Expect)
	if err != nil {
		return // the same schemas have just judged the recording
	}
	known := playback.Faults(p.Verdict)
	p.Stale[len(p.Stale)-1].Breaks = slices.DeleteFunc(playback.Faults(judged), func(fault string) bool {
		return slices.Contains(known, fault)
	})
}
