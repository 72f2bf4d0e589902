// Package recorder asks a model for the cases whose transcripts are missing or stale, directly or through an agent,
// and keeps its raw answers.
package recorder

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"sync"
	"time"

	"github.com/callpact/callpact/cases"
	"github.com/callpact/callpact/internal/base/parallel"
	"github.com/callpact/callpact/internal/base/redact"
	"github.com/callpact/callpact/internal/format/suite"
	"github.com/callpact/callpact/internal/format/transcript"
	"github.com/callpact/callpact/internal/protocol/provider"
	"github.com/callpact/callpact/internal/shadow"
	"github.com/callpact/callpact/internal/workspace/playback"
	"github.com/callpact/callpact/replay"
)

// Options are the choices for a recording, as the flags of `callpact record` give them.
type Options struct {
	// Model is PROVIDER/NAME, script, or the name of a run. As names the run apart from it.
	// Without a Model, an agent keeps its own models and providers, in the run named agent.
	Model, As string
	// Shadow names a run. The model is then asked wherever that run answered, with that run's conversation so far.
	Shadow string
	// Faults asks the model of a recorded run again at each tool's result, with each fault in the place of that.
	Faults bool
	// Suites are names, and Cases ids or globs. None selects all.
	Suites, Cases []string
	// Mode and Params, each KEY=VALUE, are remembered by later recordings of the run, until Forget.
	Mode                  string
	Params                []string
	Forget, Force, Stream bool
	// Afresh keeps no answer of a stale recording. Force implies it.
	Afresh bool
	// DryRun only plans, and so needs no key.
	DryRun bool
	// Samples of 0 are the suite's, and Jobs are at least 1.
	// Retries are the further tries of a request that failed in transport.
	Samples, Jobs, Retries int
	// BaseURL replaces the provider's own. Each of the Headers is "Name: value".
	BaseURL string
	Headers []string
	// Timeout bounds each request. Zero is ten minutes.
	Timeout time.Duration
	// Agent, if set, stands in for the suite's. Its requests go where it addresses them, with its own key.
	Agent replay.Agent
	// Notice, if set, is told of a retry and the like. Many goroutines may call it at once.
	Notice func(message string)
}

// Run is the work of recording one model on one suite.
type Run struct {
	// Model is the run's name.
	Suite, Model string
	Tasks        []Task
	// Current counts the selected transcripts that need no recording, and Imported those of them that never do.
	Current, Imported int
	// Remembered is, as JSON, the mode and params in force, where some came from earlier recordings.
	Remembered string

	session *session
}

// ErrNoModel says that only an agent can be recorded without one.
var ErrNoModel = errors.New("no model is named; give one, as in: callpact record --model ollama/qwen2.5:7b-instruct")

// Plan works out what must be asked for in the workspace at dir, and finds a missing key or an impossible
// mode in any suite before a request is paid for. It contacts no model and writes nothing.
func Plan(ctx context.Context, dir string, options Options) (runs []*Run, err error) {
	suites, err := cases.Select(dir, options.Suites, options.Cases)
	if err != nil {
		return nil, err
	}
	if options.Faults || shadow.IsSweep(options.Model) {
		return planSweeps(ctx, suites, options)
	}
	if options.isShadow() {
		return planShadows(ctx, suites, options)
	}
	if options.Model == "" {
		// A suite without an agent needs a model, and is passed over only if it is not named.
		all := len(suites)
		suites = slices.DeleteFunc(suites, func(s *playback.Suite) bool { return s.Agent == nil })
		if len(suites) == 0 || len(suites) < all && len(options.Suites) > 0 {
			return nil, ErrNoModel
		}
	}
	for _, s := range suites {
		run, err := plan(ctx, s, options)
		if err != nil {
			return nil, err
		}
		// A suite that only a Go test can record is passed over, unless it is named.
		inProcess := s.IsInProcess()
		if len(run.Tasks)+run.Current == 0 ||
			inProcess && options.Agent == nil && len(options.Suites) == 0 && len(suites) > 1 {
			continue
		}
		runs = append(runs, run)
		if options.Agent != nil {
			err = run.session.connectInProcess(http.DefaultTransport)
		} else if len(run.Tasks) > 0 && !options.DryRun {
			err = run.session.connect()
		}
		if err != nil {
			return nil, err
		}
	}
	if len(runs) == 0 && options.Model == suite.ScriptModel {
		return nil, errors.New("no selected case has a `script`; add one to a case, or record a model")
	} else if len(runs) == 0 {
		return nil, fmt.Errorf(
			"no selected case is among those that `models` gives %s; widen its `cases`, or --case",
			cmp.Or(options.Model, suite.OwnModels),
		)
	}
	return runs, nil
}

// The outcomes of a task.
const (
	Recorded  = "recorded"
	Unchanged = "unchanged"
	Failed    = "failed"
)

// Task is one transcript to be asked for.
type Task struct {
	Case string
	// Sample counts from 1.
	Sample int
	// Reason is missing, stale or forced.
	Reason string
	// Outcome is "" until the task has been tried.
	Outcome string
	Bucket  string
	Err     error

	slot playback.Slot
	// why says what makes it stale, if that is known.
	why string
	// reuses says that the answers of the stale recording are kept, up to the first request that differs.
	reuses bool
}

// Record asks for the tasks, and calls done, if given, after each, one at a time. Each transcript is written as it
// arrives. An error stopped the run; a task's own failure is in the task.
func (r *Run) Record(ctx context.Context, done func(*Task)) error {
	s := r.session
	if s.options.DryRun {
		return nil
	}
	replaced := func(slot playback.Slot) bool {
		return slices.ContainsFunc(r.Tasks, func(task Task) bool { return task.slot.Case == slot.Case })
	}
	if err := s.MoveRenamed(replaced); err != nil {
		return err
	}
	s.Store.Sweep(s.Folder)
	unscrubbed := s.scrub()
	return errors.Join(r.recordTasks(ctx, done), unscrubbed)
}

func (r *Run) recordTasks(ctx context.Context, done func(*Task)) error {
	s := r.session
	ctx, stop := context.WithCancelCause(ctx)
	defer stop(nil)
	if s.HasTests() && !s.IsShadow() {
		return r.recordTests(ctx, stop, done)
	}
	var mutex sync.Mutex
	first, left := newFirstCases(s.options.Jobs), len(r.Tasks)
	stopped := parallel.Each(ctx, s.options.Jobs, len(r.Tasks), func(i int) {
		task := &r.Tasks[i]
		t, err := s.ask(ctx, task)
		if _, fatal := errors.AsType[*provider.FatalError](err); fatal || errors.Is(err, errMisfit) {
			stop(err)
		}
		if err == nil {
			err = s.keep(task, t)
			if errors.Is(err, errDisk) {
				stop(err)
			}
		}
		if err != nil && ctx.Err() != nil {
			return
		}
		if err != nil {
			task.Outcome, task.Err = Failed, s.printable(err)
		}
		mutex.Lock()
		defer mutex.Unlock()
		if done != nil {
			done(task)
		}
		left--
		if err := first.take(task); err != nil && left > 0 {
			stop(err)
		}
	})
	return s.printable(stopped)
}

func (s *session) ask(ctx context.Context, task *Task) (*transcript.Transcript, error) {
	if s.IsShadow() {
		return s.askShadow(ctx, task)
	}
	if s.Agent != nil {
		return s.askAgent(ctx, task)
	}
	return s.askDirectly(ctx, task)
}

// keys hides the secrets that were learnt so far, and leaves what `redact` matches. It is for what an agent is sent.
func (s *session) keys() *redact.Redactor { return s.secrets.Redactor(nil) }

func (s *session) redactor() *redact.Redactor { return s.secrets.Redactor(s.Redact) }

func (s *session) printable(err error) error { return s.redactor().Printing().Error(err) }
