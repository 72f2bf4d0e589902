package recorder

import (
	"context"
	"errors"
	"fmt"

	"github.com/callpact/callpact/internal/format/suite"
	"github.com/callpact/callpact/internal/format/transcript"
	"github.com/callpact/callpact/internal/shadow"
	"github.com/callpact/callpact/internal/workspace/playback"
)

// ErrNothingToSweep says that no selected recording has a tool's successful result.
var ErrNothingToSweep = errors.New("no tool gave a result in the selected recordings, so there is none to replace; " +
	"let the tools run, by `fixtures`, `server` or `agent`, and record them first")

// planSweeps is Plan for the sweep of a run, in those of the suites that have it.
func planSweeps(ctx context.Context, suites []*playback.Suite, options Options) (runs []*Run, err error) {
	if shadow.IsSweep(options.Model) {
		options.Model = shadow.Followed(options.Model)
	}
	if options.Shadow != "" || shadow.Is(options.Model) || options.Model == suite.ScriptModel {
		return nil, errors.New("--faults asks a model about its own conversations; give it a --model that held them")
	}
	for _, s := range suites {
		name, _, err := identify(s, options)
		if err != nil {
			return nil, err
		}
		sweep := options
		sweep.As = shadow.SweepName(name)
		sweep.Model, err = modelOf(s, name)
		if err != nil {
			return nil, err
		}
		if sweep.Model == "" {
			continue
		}
		if own := contextOf(s, name); own != nil && !options.Forget {
			sweep = sweep.over(own.Flags)
		}
		run, err := planFollower(ctx, withoutAgent(s), sweep)
		if err != nil {
			return nil, err
		}
		if len(run.Tasks)+run.Current > 0 {
			runs = append(runs, run)
		}
	}
	if len(runs) == 0 {
		return nil, ErrNothingToSweep
	}
	return runs, nil
}

// modelOf returns the one model that answered in a run, or "" if it has no recording.
func modelOf(s *playback.Suite, name string) (model string, err error) {
	run, err := s.Plan(name)
	if err != nil {
		return "", err
	}
	for _, slot := range run.Slots {
		if slot.File == "" {
			continue
		}
		t, err := run.Load(slot.File)
		if err != nil {
			return "", err
		}
		if t.Origin == transcript.Imported {
			return suite.ModelName(name)
		}
		for _, turn := range t.Turns {
			if model != "" && model != turn.Context.Model {
				return "", fmt.Errorf("both %s and %s answer in the run %s, and a sweep asks one model; "+
					"record the suite with --model, and sweep that run", model, turn.Context.Model, name)
			}
			model = turn.Context.Model
		}
	}
	return model, nil
}
