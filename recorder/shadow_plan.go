package recorder

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/callpact/callpact/internal/base/filename"
	"github.com/callpact/callpact/internal/base/suggest"
	"github.com/callpact/callpact/internal/base/value"
	"github.com/callpact/callpact/internal/format/suite"
	"github.com/callpact/callpact/internal/format/transcript"
	"github.com/callpact/callpact/internal/shadow"
	"github.com/callpact/callpact/internal/workspace/playback"
)

func (o Options) isShadow() bool { return o.Shadow != "" || shadow.Is(o.Model) }

// planShadows is Plan for a shadow, in those of the suites that have the run to follow.
func planShadows(ctx context.Context, suites []*playback.Suite, options Options) (runs []*Run, err error) {
	if options.Shadow == "" {
		options.Model, options.Shadow = shadow.Split(options.Model)
	}
	if options.Model == "" || options.Model == suite.ScriptModel {
		return nil, errors.New("--shadow needs a model to ask; give one with --model PROVIDER/NAME")
	}
	var known []string
	found := false
	for _, s := range suites {
		names, err := s.RunNames()
		if err != nil {
			return nil, err
		}
		names = slices.DeleteFunc(names, shadow.Is)
		known = append(known, names...)
		followed, err := runToFollow(options.Shadow, names)
		if err != nil {
			return nil, err
		}
		if followed == "" {
			continue
		}
		found = true
		run, err := planShadow(ctx, s, followed, options)
		if err != nil {
			return nil, err
		}
		if len(run.Tasks)+run.Current > 0 {
			runs = append(runs, run)
		}
	}
	if !found {
		slices.Sort(known)
		return nil, fmt.Errorf("--shadow takes a run that was recorded or imported, and there is no %q%s",
			options.Shadow, suggest.HintOrList(options.Shadow, slices.Compact(known)))
	}
	if len(runs) == 0 {
		return nil, fmt.Errorf("%s answers no user in any selected case, so there is nothing to shadow; "+
			"record it first, or widen --case", options.Shadow)
	}
	return runs, nil
}

// runToFollow returns the one of the runs that --shadow means, or "".
func runToFollow(typed string, runs []string) (string, error) {
	if slices.Contains(runs, typed) {
		return typed, nil
	}
	chosen := ""
	for _, run := range runs {
		if !playback.Selects([]string{typed}, run) {
			continue
		}
		if chosen != "" {
			return "", fmt.Errorf("--shadow %q matches both %s and %s; name one run", typed, chosen, run)
		}
		chosen = run
	}
	return chosen, nil
}

func planShadow(ctx context.Context, s *playback.Suite, of string, options Options) (*Run, error) {
	direct := withoutAgent(s)
	options, err := nameShadow(direct, of, options)
	if err != nil {
		return nil, err
	}
	return planFollower(ctx, direct, options)
}

// withoutAgent returns the suite for a run that asks the model itself, even where an agent held the conversation.
func withoutAgent(s *playback.Suite) *playback.Suite {
	direct := *s
	direct.Suite = new(*s.Suite)
	direct.Agent = nil
	return &direct
}

// planFollower plans a shadow or a sweep, whose name is options.As.
func planFollower(ctx context.Context, s *playback.Suite, options Options) (*Run, error) {
	options.Agent = nil
	run, err := plan(ctx, s, options)
	if err != nil {
		return nil, err
	}
	if costs := shadow.CostsIn(ctx); costs != nil {
		costs[s.Name], err = run.session.cost(run.Tasks)
	}
	if err == nil && len(run.Tasks) > 0 && !options.DryRun {
		err = run.session.connect()
	}
	return run, err
}

// nameShadow returns the options with the model's full name, and the shadow's as As. A shadow's first recording takes
// the mode and params that the model's own run remembers.
func nameShadow(s *playback.Suite, of string, options Options) (Options, error) {
	asTyped := shadow.Name(options.Model, of)
	if earlier := contextOf(s, asTyped); earlier != nil && options.As == "" && s.Listed(options.Model) == nil {
		options.Model = earlier.Model
		options.As = asTyped
		return options, nil
	}
	name, model, err := identify(s, options)
	if err != nil {
		return options, err
	}
	own := contextOf(s, name)
	if model == "" && own == nil {
		return options, fmt.Errorf("the run %q was imported, so no model is known for it; "+
			"give --model a full name, PROVIDER/NAME", name)
	}
	if model == "" {
		model = own.Model
	}
	options.Model = model
	options.As = shadow.Name(name, of)
	if own != nil && !options.Forget && contextOf(s, options.As) == nil {
		options = options.over(own.Flags)
	}
	return options, nil
}

// over returns the options with a context's mode and params wherever they give none of their own.
func (o Options) over(flags *value.Value) Options {
	var params []string
	for _, param := range flags.Get("params").Members() {
		params = append(params, param.Key+"="+param.JSON())
	}
	o.Params = append(params, o.Params...)
	o.Mode = cmp.Or(o.Mode, flags.Get("mode").Str())
	return o
}

// contextOf returns a context of a run that callpact recorded, or nil.
func contextOf(s *playback.Suite, run string) *transcript.Context {
	if t := firstRecording(s, run); t != nil {
		return t.Context()
	}
	return nil
}

// firstRecording returns a transcript of a run that callpact recorded, or nil.
func firstRecording(s *playback.Suite, run string) *transcript.Transcript {
	files, _ := s.Store.Files(filename.Name(run)) // RunNames has read the same
	if len(files) == 0 {
		return nil
	}
	if t, err := s.Store.Load(filename.Name(run), slices.Min(files)); err == nil && t.Origin != transcript.Imported {
		return t
	}
	return nil
}

// cost adds up the steps that the tasks have still to ask for.
func (s *session) cost(tasks []Task) (cost shadow.Cost, err error) {
	for _, task := range tasks {
		job, err := s.shadowJob(task.slot.Case, s.earlierShadow(task.slot.File))
		if err != nil {
			return cost, err
		}
		cost.Add(job)
	}
	return cost, nil
}
