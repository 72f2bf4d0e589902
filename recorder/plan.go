package recorder

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/url"
	"runtime"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/callpact/callpact/internal/base/parallel"
	"github.com/callpact/callpact/internal/base/redact"
	"github.com/callpact/callpact/internal/base/value"
	"github.com/callpact/callpact/internal/contract/judge"
	"github.com/callpact/callpact/internal/format/suite"
	"github.com/callpact/callpact/internal/format/transcript"
	"github.com/callpact/callpact/internal/protocol/provider"
	"github.com/callpact/callpact/internal/shadow"
	"github.com/callpact/callpact/internal/traffic/toolserver"
	"github.com/callpact/callpact/internal/workspace/playback"
	"github.com/callpact/callpact/replay"
)

// session is the work of recording one run of one suite.
type session struct {
	*playback.Run
	// flags are the mode and params in force beyond the suite's.
	flags, params *value.Value
	// remembered says that some of those came from earlier recordings.
	remembered bool

	options Options
	// model is nil for the script, and with ownModels.
	ownModels bool
	services  map[string]*url.URL
	model     *provider.Model
	upstream  upstream
	secrets   *redact.Vault
	route     atomic.Pointer[route]
	switching sync.Mutex
	// noticed holds the endings that the user has been told of.
	noticed sync.Map
	// gather, if set, takes each answer as evidence, and the recordings stay as they are.
	gather func(caseID string, t *transcript.Transcript) error
	// testFailures are those of the tests that ask no model.
	testFailures error
}

// The reasons for a task.
const (
	reasonMissing = "missing"
	reasonStale   = "stale"
	reasonForced  = "forced"
)

// existing is what planning keeps of a transcript.
type existing struct {
	origin, recorded string
	context          *transcript.Context
	stale            bool
	// why says what makes it stale.
	why string
	// reusable says that its answers may be kept, as far as the requests stay the same.
	reusable bool
	err      error
}

// plan finds the transcripts that one run of a suite needs.
func plan(ctx context.Context, s *playback.Suite, options Options) (*Run, error) {
	options.Jobs = max(options.Jobs, 1)
	if options.Notice != nil {
		for _, warning := range s.Warnings {
			options.Notice("warning: " + warning.Error())
		}
	}
	name, modelName, err := identify(s, options)
	if err != nil {
		return nil, err
	}
	session, err := openSession(ctx, s, name, options)
	if err != nil {
		return nil, err
	}
	found, err := session.inspectAll(ctx)
	if err != nil {
		return nil, err
	}
	if err := session.settle(modelName, latestContext(found)); err != nil {
		return nil, err
	}
	return session.work(found), nil
}

// openSession returns a session with a slot for each transcript that the options ask for.
func openSession(ctx context.Context, s *playback.Suite, name string, options Options) (*session, error) {
	survey, err := findTests(ctx, s, name)
	if err != nil {
		return nil, err
	}
	run, err := s.Plan(name)
	if err != nil {
		return nil, err
	}
	opened := &session{Run: run, options: options, secrets: new(redact.Vault), testFailures: survey.Failures}
	for _, text := range options.Params {
		if err := opened.addParam(text); err != nil {
			return nil, fmt.Errorf("--param: %w", err)
		}
	}
	opened.addSamples()
	return opened, nil
}

// findTests gives a suite of tests its cases.
func findTests(ctx context.Context, s *playback.Suite, run string) (replay.TestSurvey, error) {
	if !s.HasTests() || shadow.Is(run) {
		return replay.TestSurvey{}, nil
	}
	survey, err := replay.SurveyTests(ctx, s, []string{run})
	switch {
	case err != nil || len(s.Cases) > 0:
		return survey, err
	case survey.Failures != nil:
		return survey, survey.Failures
	}
	const message = "no test asked a model; let their clients take the base URL from the environment"
	return survey, s.Spots["tests"].Errorf(message)
}

// latestContext returns the context of the newest transcript that callpact recorded itself, or nil.
func latestContext(found []existing) *transcript.Context {
	var latest existing
	for _, e := range found {
		if e.origin == transcript.Imported || e.context == nil {
			continue
		}
		if latest.context == nil || e.recorded > latest.recorded {
			latest = e
		}
	}
	return latest.context
}

// work returns the run with a task for each selected slot that needs one. found goes with the slots, one to one.
func (s *session) work(found []existing) *Run {
	run := &Run{Suite: s.Suite.Name, Model: s.Name, session: s}
	if s.remembered {
		run.Remembered = s.flags.JSON()
	}
	for i, slot := range s.Slots {
		if !suite.Matches(s.options.Cases, slot.Case.ID) {
			continue
		}
		if reason := s.need(slot, found[i]); reason != "" {
			task := Task{Case: slot.Case.ID, Sample: slot.Sample, Reason: reason, slot: slot, why: found[i].why}
			task.reuses = found[i].reusable && !s.options.Force && !s.options.Afresh
			run.Tasks = append(run.Tasks, task)
			continue
		}
		run.Current++
		if found[i].origin == transcript.Imported {
			run.Imported++
		}
	}
	return run
}

// identify returns the run's name, and its model's where that is known without a recording.
func identify(s *playback.Suite, options Options) (run, model string, err error) {
	if listed := s.Listed(options.Model); listed != nil && options.As == "" {
		return listed.Name, listed.Model, nil
	}
	if options.Model == "" || options.Model == suite.OwnModels && s.Agent != nil {
		model = suite.OwnModels
	} else {
		model, err = suite.ModelName(options.Model)
	}
	if err != nil {
		return "", "", err
	}
	if options.As != "" && (options.As == suite.ScriptModel || model == suite.ScriptModel) {
		return "", "", errors.New("the scripted run, and no other, is named script; drop --as")
	}
	if listed := s.Listed(options.As); listed != nil && listed.Model != model {
		return "", "", listed.Spot.Errorf("the run %q is listed for %s, not %s; choose another name for --as",
			listed.Name, listed.Model, model)
	}
	if options.As == "" && options.Model != "" && (options.Model != model || model == suite.OwnModels) {
		// A bare name may be one that --as gave earlier.
		if names, err := s.RunNames(); err != nil || slices.Contains(names, options.Model) {
			return options.Model, "", err
		}
	}
	return cmp.Or(options.As, model), model, nil
}

func (s *session) addSamples() {
	have := map[playback.Slot]bool{}
	for _, slot := range s.Slots {
		have[playback.Slot{Case: slot.Case, Sample: slot.Sample}] = true
	}
	samples := cmp.Or(s.options.Samples, s.SamplesOf(s.Name))
	for _, slot := range s.Slots {
		for sample := 2; slot.Sample == 1 && sample <= samples; sample++ {
			if wanted := (playback.Slot{Case: slot.Case, Sample: sample}); !have[wanted] {
				s.Slots = append(s.Slots, wanted)
			}
		}
	}
	s.SortSlots()
}

// inspectAll returns what is in each slot.
func (s *session) inspectAll(ctx context.Context) ([]existing, error) {
	found := make([]existing, len(s.Slots))
	jobs := min(s.options.Jobs, runtime.GOMAXPROCS(0))
	if err := parallel.Each(ctx, jobs, len(found), func(i int) { found[i] = s.inspect(ctx, s.Slots[i]) }); err != nil {
		return nil, err
	}
	for _, e := range found {
		if e.err != nil {
			return nil, e.err
		}
	}
	return found, nil
}

func (s *session) inspect(ctx context.Context, slot playback.Slot) existing {
	if slot.File == "" {
		return existing{}
	}
	options := replay.Options{NoExec: !suite.Matches(s.options.Cases, slot.Case.ID), Agent: s.options.Agent}
	p, err := replay.PlaySlot(ctx, s.Run, slot, options)
	if spoilt := transcript.Spoilt(err); spoilt != nil {
		found := existingOf(spoilt.Remains, spoilt.Context)
		found.stale = true
		found.why = spoilt.Cause
		return found
	} else if err != nil {
		return existing{err: err}
	}
	found := existingOf(p.Transcript, p.Transcript.Context())
	found.reusable = p.Failure == nil
	if p.Failure != nil {
		found.why = p.Failure.Error()
	} else if len(p.Stale) > 0 {
		found.why = p.Stale[0].Key()
	}
	// A program that fails on the recording gets its chance with a fresh one.
	found.stale = slices.ContainsFunc(p.Stale, playback.Cause.NeedsRecording) || p.Failure != nil || s.owesResult(p)
	return found
}

// need returns the reason to record a slot, or "".
func (s *session) need(slot playback.Slot, e existing) string {
	switch {
	case slot.File == "":
		return reasonMissing
	case e.origin == transcript.Imported:
		return ""
	case e.stale || s.hasOtherFlags(e):
		return reasonStale
	case s.options.Force:
		return reasonForced
	}
	return ""
}

// hasOtherFlags reports whether callpact asked for a transcript under another --mode or --param than today's.
func (s *session) hasOtherFlags(e existing) bool {
	askedItself := e.origin == transcript.Direct || e.origin == transcript.Shadow
	return askedItself && !value.Equal(cmp.Or(e.context.Flags, value.NewObject()), s.flags)
}

// owesResult reports whether a result contract has had no result to judge, and its tool could give one today.
func (s *session) owesResult(played *playback.Played) bool {
	return played.NeverRan && slices.ContainsFunc(played.Verdict.Calls(), func(call judge.Call) bool {
		tool := s.Tool(call.Tool)
		if call.Bucket != judge.Valid || call.Result != nil || tool == nil || tool.Result == nil {
			return false
		}
		tools := &toolserver.Tools{Suite: s.Suite.Suite}
		return tools.CanRun(tool)
	})
}

func existingOf(t *transcript.Transcript, context *transcript.Context) existing {
	if t.OwnModels {
		context = &transcript.Context{Model: suite.OwnModels}
	}
	return existing{origin: t.Origin, recorded: t.Recorded, context: context}
}
