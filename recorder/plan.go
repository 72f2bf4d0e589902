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
	"github.com/callpact/callpact/internal/traffic/toolserver"
	"github.com/callpact/callpact/internal/workspace/playback"
	"github.com/callpact/callpact/replay"
)

// session is the work of recording one run of one suite.
type session struct {
	*playback.Run
	// flags are the mode and params in force beyond the suite's, and remembered says that some came from earlier recordings.
	flags, params *value.Value
	remembered    bool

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
	// testFailures are those of the tests that ask no model.
	testFailures error
}

// existing is what planning keeps of a transcript.
type existing struct {
	origin, recorded string
	context          *transcript.Context
	stale            bool
	err              error
}

func plan(ctx context.Context, s *playback.Suite, options Options) (*Run, error) {
	options.Jobs = max(options.Jobs, 1)
	for _, warning := range s.Warnings {
		if options.Notice != nil {
			options.Notice("warning: " + warning.Error())
		}
	}
	name, modelName, err := identify(s, options)
	if err != nil {
		return nil, err
	}
	var survey replay.TestSurvey
	if s.HasTests() {
		if survey, err = replay.SurveyTests(ctx, s, []string{name}); err != nil {
			return nil, err
		} else if len(s.Cases) == 0 {
			return nil, cmp.Or(survey.Failures, error(s.Spots["tests"].Errorf("no test asked a model; let their clients take the base URL from the environment")))
		}
	}
	run, err := s.Plan(name)
	if err != nil {
		return nil, err
	}
	session := &session{Run: run, options: options, secrets: new(redact.Vault), testFailures: survey.Failures}
	for _, text := range options.Params {
		if err := session.addParam(text); err != nil {
			return nil, fmt.Errorf("--param: %w", err)
		}
	}
	session.addSamples()
	found := make([]existing, len(run.Slots))
	if err := parallel.Each(ctx, min(options.Jobs, runtime.GOMAXPROCS(0)), len(found), func(i int) { found[i] = session.inspect(ctx, run.Slots[i]) }); err != nil {
		return nil, err
	}
	var latest existing
	for _, e := range found {
		if e.err != nil {
			return nil, e.err
		}
		if e.origin != transcript.Imported && e.context != nil && (latest.context == nil || e.recorded > latest.recorded) {
			latest = e
		}
	}
	if err := session.settle(modelName, latest.context); err != nil {
		return nil, err
	}
	planned := &Run{Suite: s.Name, Model: name, session: session}
	if session.remembered {
		planned.Remembered = session.flags.JSON()
	}
	for i, slot := range run.Slots {
		if !suite.Matches(options.Cases, slot.Case.ID) {
			continue
		}
		if reason := session.need(slot, found[i]); reason != "" {
			planned.Tasks = append(planned.Tasks, Task{Case: slot.Case.ID, Sample: slot.Sample, slot: slot, Reason: reason})
		} else if planned.Current++; found[i].origin == transcript.Imported {
			planned.Imported++
		}
	}
	return planned, nil
}

// identify returns the run's name, and its model's where that is known without a recording.
func identify(s *playback.Suite, options Options) (run, model string, err error) {
	if listed := s.Listed(options.Model); listed != nil && options.As == "" {
		return listed.Name, listed.Model, nil
	}
	if options.Model == "" || options.Model == suite.OwnModels && s.Agent != nil {
		model = suite.OwnModels
	} else if model, err = suite.ModelName(options.Model); err != nil {
		return "", "", err
	}
	if options.As != "" && (options.As == suite.ScriptModel || model == suite.ScriptModel) {
		return "", "", errors.New("the scripted run, and no other, is named script; drop --as")
	}
	if listed := s.Listed(options.As); listed != nil && listed.Model != model {
		return "", "", listed.Spot.Errorf("the run %q is listed for %s, not %s; choose another name for --as", listed.Name, listed.Model, model)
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
	for _, slot := range s.Slots {
		for sample := 2; slot.Sample == 1 && sample <= s.options.Samples; sample++ {
			if wanted := (playback.Slot{Case: slot.Case, Sample: sample}); !have[wanted] {
				s.Slots = append(s.Slots, wanted)
			}
		}
	}
	s.SortSlots()
}

func (s *session) inspect(ctx context.Context, slot playback.Slot) existing {
	if slot.File == "" {
		return existing{}
	}
	options := replay.Options{NoExec: !suite.Matches(s.options.Cases, slot.Case.ID), Agent: s.options.Agent}
	p, err := replay.PlaySlot(ctx, s.Run, slot, options)
	if err != nil {
		return existing{err: err}
	}
	t, stale := p.Transcript, slices.ContainsFunc(p.Stale, func(cause playback.Cause) bool { return cause.What != playback.Exposed })
	context := t.Context()
	if t.OwnModels {
		context = &transcript.Context{Model: suite.OwnModels}
	}
	// A program that fails on the recording gets its chance with a fresh one.
	return existing{t.Origin, t.Recorded, context, stale || p.Failure != nil || s.owesResult(p), nil}
}

func (s *session) need(slot playback.Slot, e existing) string {
	switch {
	case slot.File == "":
		return "missing"
	case e.origin == transcript.Imported:
		return ""
	case e.stale || (e.origin == transcript.Direct || e.origin == transcript.Shadow) && !value.Equal(cmp.Or(e.context.Flags, value.NewObject()), s.flags):
		return "stale"
	case s.options.Force:
		return "forced"
	}
	return ""
}

// owesResult reports whether a result contract has had no result to judge, and its tool could give one today.
func (s *session) owesResult(played *playback.Played) bool {
	return played.NeverRan && slices.ContainsFunc(played.Verdict.Calls(), func(call judge.Call) bool {
		tool := s.Tool(call.Tool)
		return call.Bucket == judge.Valid && call.Result == nil && tool != nil && tool.Result != nil && (&toolserver.Tools{Suite: s.Suite.Suite}).CanRun(tool)
	})
}
