package recorder

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/callpact/callpact/cases"
	"github.com/callpact/callpact/internal/format/goldenfile"
	"github.com/callpact/callpact/internal/format/transcript"
	"github.com/callpact/callpact/internal/shadow"
	"github.com/callpact/callpact/internal/workspace/playback"
)

// Sampler asks for fresh answers as a run's recordings were asked for, and changes no recording.
type Sampler struct{ run *Run }

// NewSampler returns the sampler of a suite's run in the workspace at dir. Of the options it takes the cases, and how
// the model is reached. It first replays those cases, and fails unless they are current.
func NewSampler(ctx context.Context, dir, suiteName, runName string, options Options) (*Sampler, error) {
	suites, err := cases.Select(dir, []string{suiteName}, nil)
	if err != nil {
		return nil, err
	}
	if suites[0].IsInProcess() {
		return nil, errors.New("an in-process agent runs only in its own Go test")
	}
	runs, err := Plan(ctx, dir, options.asRecorded(suites[0], runName))
	if err != nil {
		return nil, err
	}
	run := runs[0]
	if i := slices.IndexFunc(run.Tasks, func(task Task) bool { return task.Reason == reasonStale }); i >= 0 {
		return nil, fmt.Errorf("its recording of %s is not current: %s", run.Tasks[i].Case, run.Tasks[i].why)
	}
	run.session.options.Force = true
	run.session.testFailures = nil
	return &Sampler{run}, nil
}

// asRecorded returns the options that plan a run with its own model and remembered flags.
func (o Options) asRecorded(s *playback.Suite, run string) Options {
	same := Options{
		Model:   run,
		Suites:  []string{s.Name},
		Cases:   o.Cases,
		DryRun:  true,
		Samples: 1,
		Jobs:    o.Jobs,
		Retries: o.Retries,
		BaseURL: o.BaseURL,
		Headers: o.Headers,
		Timeout: o.Timeout,
		Notice:  o.Notice,
	}
	if t := firstRecording(s, run); t != nil {
		same.Stream = t.Context().Stream && t.Origin != transcript.Agent
		if model := t.Context().Model; s.Listed(run) == nil && !shadow.Is(run) && !t.OwnModels {
			same.Model, same.As = model, run
		}
	}
	return same
}

// Connect checks the key and the address. It contacts nothing.
func (s *Sampler) Connect() error { return s.run.session.connect() }

// Ask gets one answer to each of those cases, and hands it to gather, which many goroutines may call at once.
// It returns what went wrong with single cases, and an error that stopped them all.
func (s *Sampler) Ask(
	ctx context.Context, ids []string, gather func(id string, t *transcript.Transcript) error,
) (map[string]error, error) {
	session := s.run.session
	session.gather = gather
	failures := map[string]error{}
	s.run.Tasks = nil
	for _, id := range ids {
		if slot, found := session.Recording(goldenfile.Key{Case: id, Sample: 1}); found {
			s.run.Tasks = append(s.run.Tasks, Task{Case: id, Sample: 1, Reason: reasonForced, slot: slot})
		}
		failures[id] = errors.New("it was not run")
	}
	err := s.run.recordTasks(ctx, nil)
	for _, task := range s.run.Tasks {
		if task.Err != nil {
			failures[task.Case] = task.Err
		} else if task.Outcome == Recorded {
			delete(failures, task.Case)
		}
	}
	return failures, err
}
