package recorder

import (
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

func (o Options) isShadow() bool {
	_, of := shadow.Split(o.Model)
	return o.Shadow != "" || of != ""
}

// planShadows is Plan for a shadow, in those of the suites that have the run to follow.
func planShadows(ctx context.Context, suites []*playback.Suite, options Options) (runs []*Run, err error) {
	if model, of := shadow.Split(options.Model); of != "" && options.Shadow == "" {
		options.Model, options.Shadow = model, of
	}
	if options.Model == "" || options.Model == suite.ScriptModel {
		return nil, errors.New("--shadow needs a model to ask; give one with --model PROVIDER/NAME")
	}
	var known []string
	for _, s := range suites {
		names, err := s.RunNames()
		if err != nil {
			return nil, err
		}
		names = slices.DeleteFunc(names, func(name string) bool { return Options{Model: name}.isShadow() })
		known = append(known, names...)
		if slices.Contains(names, options.Shadow) {
			names = []string{options.Shadow}
		}
		names = slices.DeleteFunc(names, func(name string) bool { return !playback.Selects([]string{options.Shadow}, name) })
		if len(names) > 1 {
			return nil, fmt.Errorf("--shadow %q matches both %s and %s; name one run", options.Shadow, names[0], names[1])
		} else if len(names) == 0 {
			continue
		}
		run, err := planShadow(ctx, s, names[0], options)
		if err != nil {
			return nil, err
		} else if len(run.Tasks)+run.Current > 0 {
			runs = append(runs, run)
		}
	}
	if slices.Sort(known); !slices.ContainsFunc(known, func(name string) bool { return playback.Selects([]string{options.Shadow}, name) }) {
		return nil, fmt.Errorf("--shadow takes a run that was recorded or imported, and there is no %q%s", options.Shadow, suggest.HintOrList(options.Shadow, slices.Compact(known)))
	} else if len(runs) == 0 {
		return nil, fmt.Errorf("%s answers no user in any selected case, so there is nothing to shadow; record it first, or widen --case", options.Shadow)
	}
	return runs, nil
}

func planShadow(ctx context.Context, s *playback.Suite, of string, options Options) (*Run, error) {
	// A shadow asks the model itself, even where an agent held the conversation.
	direct, declared := *s, *s.Suite
	direct.Suite, declared.Agent, options.Agent = &declared, nil, nil
	options, err := nameShadow(&direct, of, options)
	if err != nil {
		return nil, err
	}
	run, err := plan(ctx, &direct, options)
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
	if earlier := contextOf(s, shadow.Name(options.Model, of)); earlier != nil && options.As == "" && s.Listed(options.Model) == nil {
		options.Model, options.As = earlier.Model, shadow.Name(options.Model, of)
		return options, nil
	}
	name, model, err := identify(s, options)
	if err != nil {
		return options, err
	}
	own := contextOf(s, name)
	if model == "" && own != nil {
		model = own.Model
	} else if model == "" {
		return options, fmt.Errorf("the run %q was imported, so no model is known for it; give --model a full name, PROVIDER/NAME", name)
	}
	if options.Model, options.As = model, shadow.Name(name, of); own == nil || options.Forget || contextOf(s, options.As) != nil {
		return options, nil
	}
	var params []string
	for _, param := range own.Flags.Get("params").Members() {
		params = append(params, param.Key+"="+param.JSON())
	}
	if options.Params = append(params, options.Params...); options.Mode == "" {
		options.Mode = own.Flags.Get("mode").Str()
	}
	return options, nil
}

// contextOf returns a context of a run that callpact recorded, or nil.
func contextOf(s *playback.Suite, run string) *transcript.Context {
	files, _ := s.Store.Files(filename.Name(run)) // RunNames has read the same
	if len(files) == 0 {
		return nil
	}
	if t, err := s.Store.Load(filename.Name(run), slices.Min(files)); err == nil && t.Origin != transcript.Imported {
		return t.Context()
	}
	return nil
}

// cost adds up the steps that the tasks have still to ask for.
func (s *session) cost(tasks []Task) (cost shadow.Cost, err error) {
	for _, task := range tasks {
		original, err := s.Original(task.slot.Case)
		if err != nil {
			return cost, err
		}
		_, done := s.finishedSteps(task.slot.File, original)
		history := 0
		for i, step := range original.Steps {
			if history += len(value.NewObject("before", step.Before).JSON()); i >= done {
				cost.Requests, cost.Bytes = cost.Requests+1, cost.Bytes+history+len(step.Tools.JSON())
			}
		}
	}
	return cost, nil
}
