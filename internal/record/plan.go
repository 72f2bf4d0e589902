package record

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"runtime"
	"slices"

	"github.com/callpact/callpact/internal/base/parallel"
	"github.com/callpact/callpact/internal/base/redact"
	"github.com/callpact/callpact/internal/base/value"
	"github.com/callpact/callpact/internal/format/suite"
	"github.com/callpact/callpact/internal/format/transcript"
	"github.com/callpact/callpact/internal/protocol/provider"
	"github.com/callpact/callpact/internal/run/playback"
)

// Session is the work of recording one run of one suite.
type Session struct {
	*playback.Run
	Tasks []Task
	// Current counts the selected transcripts that need no recording, and Imported those of them that never do.
	Current, Imported int
	// Flags are the mode and params in force beyond the suite's, and Remembered says that some came from earlier recordings.
	Flags      *value.Value
	Remembered bool

	options Options
	// model is nil for the script.
	model    *provider.Model
	client   *provider.Client
	upstream upstream
	secrets  *redact.Vault
	context  *transcript.Context
}

// existing is what planning keeps of a transcript.
type existing struct {
	origin, recorded string
	context          *transcript.Context
	stale            bool
	err              error
}

// Plan works out what must be asked for. It contacts no model and writes nothing.
func Plan(ctx context.Context, s *playback.Suite, options Options) (*Session, error) {
	name, modelName, err := identify(s, options)
	if err != nil {
		return nil, err
	}
	run, err := s.Plan(name)
	if err != nil {
		return nil, err
	}
	session := &Session{Run: run, options: options, secrets: new(redact.Vault)}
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
	for i, slot := range run.Slots {
		if !suite.Matches(options.Cases, slot.Case.ID) {
			continue
		}
		if reason := session.need(slot, found[i]); reason != "" {
			session.Tasks = append(session.Tasks, Task{Slot: slot, Reason: reason})
		} else if session.Current++; found[i].origin == transcript.Imported {
			session.Imported++
		}
	}
	return session, nil
}

// identify returns the run's name, and its model's where that is known without a recording.
func identify(s *playback.Suite, options Options) (run, model string, err error) {
	if listed := s.Listed(options.Model); listed != nil && options.As == "" {
		return listed.Name, listed.Model, nil
	}
	if model, err = suite.ModelName(options.Model); err != nil {
		return "", "", err
	}
	if options.As != "" && (options.As == suite.ScriptModel || model == suite.ScriptModel) {
		return "", "", errors.New("the scripted run, and no other, is named script; drop --as")
	}
	if listed := s.Listed(options.As); listed != nil && listed.Model != model {
		return "", "", listed.Spot.Errorf("the run %q is listed for %s, not %s; choose another name for --as", listed.Name, listed.Model, model)
	}
	if options.As == "" && options.Model != model {
		// A bare name may be one that --as gave earlier.
		if names, err := s.RunNames(); err != nil || slices.Contains(names, options.Model) {
			return options.Model, "", err
		}
	}
	return cmp.Or(options.As, model), model, nil
}

func (s *Session) addSamples() {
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

func (s *Session) inspect(ctx context.Context, slot playback.Slot) existing {
	if slot.File == "" {
		return existing{}
	}
	execution := playback.Execution{Off: !suite.Matches(s.options.Cases, slot.Case.ID), Agent: s.options.Agent}
	played, err := s.Play(ctx, slot, execution)
	if err != nil {
		return existing{err: err}
	}
	t := played.Transcript
	// A program that fails on the recording gets its chance with a fresh one.
	return existing{t.Origin, t.Recorded, t.Context(), len(played.Stale) > 0 || played.Failure != nil, nil}
}

func (s *Session) need(slot playback.Slot, e existing) string {
	switch {
	case slot.File == "":
		return "missing"
	case e.origin == transcript.Imported:
		return ""
	case e.stale || e.origin == transcript.Direct && !value.Equal(cmp.Or(e.context.Flags, value.NewObject()), s.Flags):
		return "stale"
	case s.options.Force:
		return "forced"
	}
	return ""
}

// settle fixes the model and the flags, given the context of the run's latest recording, if any.
func (s *Session) settle(modelName string, latest *transcript.Context) error {
	if modelName == "" && latest == nil {
		return fmt.Errorf("the run %q was imported, so no model is known for it; record a model by its full name, PROVIDER/NAME", s.Name)
	}
	remembered := s.refusedElsewhere(modelName)
	if latest != nil {
		if modelName != "" && latest.Model != modelName && s.Listed(s.Name) == nil {
			return fmt.Errorf("the run %q holds answers of %s, not %s; choose another name for --as, or retire it with: callpact prune --model %s", s.Name, latest.Model, modelName, s.Name)
		}
		modelName, remembered = cmp.Or(modelName, latest.Model), latest.Flags
	}
	if s.options.Forget {
		remembered = nil
	}
	given := value.NewObject("mode", value.UnlessZero(s.options.Mode), "params", s.options.Params)
	s.Flags = value.NewObject(
		"mode", cmp.Or(given.Get("mode"), remembered.Get("mode")), "params", playback.Overlay(remembered.Get("params"), s.options.Params),
	)
	s.Remembered = !value.Equal(s.Flags, given)
	if modelName == suite.ScriptModel {
		return nil
	}
	if s.Agent != nil && (len(given.Kids) > 0 || s.options.Stream) {
		return s.Spots["agent"].Errorf("the agent makes its own requests, so --mode, --param and --stream have no effect; drop them")
	}
	model, err := provider.ParseModel(modelName)
	s.model = &model
	return err
}

// refusedElsewhere returns, as flags, the params that the model's run in another suite removes:
// a model that refuses a parameter refuses it everywhere.
func (s *Session) refusedElsewhere(modelName string) *value.Value {
	others, _ := s.Workspace.SuiteNames() // a fault in another suite is not this run's
	for _, other := range others {
		store := s.Workspace.Store(other)
		files, _ := store.Files(s.Folder)
		if other == s.Suite.Name || len(files) == 0 || s.Agent != nil {
			continue
		}
		t, err := store.Load(s.Folder, slices.Min(files))
		if err != nil || t.Context().Model != modelName {
			continue
		}
		removals := slices.DeleteFunc(slices.Clone(t.Context().Flags.Get("params").Members()), func(param value.Value) bool { return param.Given() })
		if len(removals) > 0 {
			return value.NewObject("params", &value.Value{Kind: value.Object, Kids: removals})
		}
	}
	return nil
}
