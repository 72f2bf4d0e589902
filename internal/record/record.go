// Package record asks a model for the cases whose transcripts are missing or stale.
package record

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"

	"github.com/callpact/callpact/internal/base/parallel"
	"github.com/callpact/callpact/internal/base/redact"
	"github.com/callpact/callpact/internal/base/value"
	"github.com/callpact/callpact/internal/contract/judge"
	"github.com/callpact/callpact/internal/conversation"
	"github.com/callpact/callpact/internal/format/transcript"
	"github.com/callpact/callpact/internal/process/proxy"
	"github.com/callpact/callpact/internal/protocol/provider"
	"github.com/callpact/callpact/internal/protocol/wire"
	"github.com/callpact/callpact/internal/run/playback"
	"github.com/callpact/callpact/internal/run/recorded"
)

// Options are the user's choices for one recording.
type Options struct {
	// Model is PROVIDER/NAME, script, or the name of a run. As names the run apart from it.
	Model, As string
	Mode      string
	Params    *value.Value
	// Forget drops the Mode and Params that earlier recordings remember.
	Forget        bool
	Cases         []string
	Force, Stream bool
	Samples, Jobs int
	Provider      provider.Options
	// Agent, if set, stands in for the suite's `agent`.
	Agent proxy.Agent
}

// The outcomes of a task.
const (
	Recorded  = "recorded"
	Unchanged = "unchanged"
	Failed    = "failed"
)

// Task is one transcript to be asked for.
type Task struct {
	playback.Slot
	// Reason is missing, stale or forced.
	Reason string
	// Outcome is "" until the task has been tried.
	Outcome string
	Bucket  string
	Err     error

	oldContexts []string
}

// Record asks for the tasks, and calls done after each, one at a time. Each transcript is written as it
// arrives. An error stopped the run; a task's own failure is in the task.
func (s *Session) Record(ctx context.Context, done func(*Task)) error {
	replaced := func(slot playback.Slot) bool {
		return slices.ContainsFunc(s.Tasks, func(task Task) bool { return task.Case == slot.Case })
	}
	if err := s.MoveRenamed(replaced); err != nil {
		return err
	}
	s.Store.Sweep(s.Folder)
	ctx, stop := context.WithCancelCause(ctx)
	defer stop(nil)
	var mutex sync.Mutex
	stopped := parallel.Each(ctx, s.options.Jobs, len(s.Tasks), func(i int) {
		task := &s.Tasks[i]
		t, err := s.ask(ctx, task)
		if _, fatal := errors.AsType[*provider.FatalError](err); fatal || errors.Is(err, errMisfit) {
			stop(err)
		}
		if err == nil {
			if err = s.keep(task, t); errors.Is(err, errDisk) {
				stop(err)
			}
		}
		if err != nil && ctx.Err() != nil {
			return
		}
		if err != nil {
			task.Outcome, task.Err = Failed, errors.New(s.redactor().Text(err.Error()))
		}
		mutex.Lock()
		defer mutex.Unlock()
		done(task)
	})
	if stopped != nil {
		return errors.New(s.redactor().Text(stopped.Error()))
	}
	return s.dropReplacedContexts()
}

func (s *Session) ask(ctx context.Context, task *Task) (*transcript.Transcript, error) {
	if s.Agent != nil && s.model != nil {
		return s.askAgent(ctx, task.Case)
	}
	return s.converse(ctx, task.Case)
}

func (s *Session) redactor() *redact.Redactor { return s.secrets.Redactor(s.Redact) }

var errDisk = errors.New("recording stopped")

// keep writes a transcript, unless the one that it would replace means the same.
func (s *Session) keep(task *Task, t *transcript.Transcript) error {
	judged, err := recorded.Judge(t, s.Suite.Suite, task.Case)
	if err != nil {
		return err
	}
	task.Bucket = judged.Bucket
	if task.File != "" {
		old, err := s.Load(transcript.FileName(task.Case.ID, task.Sample))
		if err == nil && task.Reason == "forced" && s.meansTheSame(old, t, task, judged) {
			task.Outcome = Unchanged
			return nil
		}
		if err == nil {
			for _, turn := range old.Turns {
				task.oldContexts = append(task.oldContexts, turn.Context.Hash)
			}
		}
	}
	if err := s.Store.Save(t, task.Case.ID, task.Sample); err != nil {
		return fmt.Errorf("%w: %w", errDisk, err)
	}
	task.Outcome = Recorded
	return nil
}

// meansTheSame reports whether two recordings of one request differ only in ids, timing and token
// counts, with no threshold's outcome changed.
func (s *Session) meansTheSame(old, fresh *transcript.Transcript, task *Task, judged *judge.Verdict) bool {
	before, err := recorded.Judge(old, s.Suite.Suite, task.Case)
	return err == nil && value.Equal(s.essence(old, before), s.essence(fresh, judged))
}

func (s *Session) essence(t *transcript.Transcript, judged *judge.Verdict) *value.Value {
	parts := []*value.Value{t.Task, value.NewBool(t.CutShort)}
	for i, answer := range judged.Answers {
		parts = append(parts, value.NewStrings([]string{t.Turns[i].Context.Hash, answer.Bucket, answer.Text}))
		if t.Origin == transcript.Agent {
			_, asked := conversation.Prompt(wire.Messages(t.Turns[i].Context.Codec(), t.Request(i)))
			parts = append(parts, value.NewString(asked))
		}
		for _, call := range answer.Calls {
			written, volatile := call.Arguments, s.Volatile
			if written == nil {
				written = value.NewString(call.Raw)
			}
			if tool := s.Tool(call.Tool); tool != nil {
				volatile = volatile.And(tool.Volatile)
			}
			parts = append(parts, value.NewString(call.Tool), written, playback.Comparable(call.Result.Value(), volatile))
		}
	}
	if judged.Expectation != nil {
		for _, miss := range judged.Expectation.Misses {
			parts = append(parts, value.NewString(miss.Clause))
		}
	}
	return value.NewArray(parts...)
}
