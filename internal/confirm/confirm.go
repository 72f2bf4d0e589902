// Package confirm is `callpact record --confirm`: it asks both sides again about the cases that got worse.
package confirm

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/callpact/callpact/golden"
	"github.com/callpact/callpact/internal/gate/outcome"
	"github.com/callpact/callpact/recorder"
	"github.com/callpact/callpact/replay"
)

// Options say which cases are asked again, and how.
type Options struct {
	// Recording says how the model is reached. Its Suites and Cases select, and DryRun only plans.
	Recording recorder.Options
	// Models select runs. None selects all.
	Models     []string
	Base       string
	MaxSamples int
	// Progress is told of each round of answers.
	Progress func(line string)
}

// Run asks until the evidence decides or the cap is reached. Each answer is stored as it arrives.
// What it returns holds even with an error.
func Run(ctx context.Context, dir string, options Options) (Results, error) {
	gate, err := golden.Replay(ctx, dir, golden.Options{
		Suites:  options.Recording.Suites,
		Models:  options.Models,
		Base:    options.Base,
		Options: replay.Options{NoExec: true},
	})
	results := Results{Base: options.Base, DryRun: options.Recording.DryRun}
	if err != nil {
		return results, fmt.Errorf("--confirm compares with a git revision, and nothing was asked again: %w", err)
	}
	old := &oldSide{root: gate.Root, base: options.Base}
	defer old.close()
	var faults []error
	for _, run := range gate.Runs {
		q := newInquiry(run, options)
		if len(q.retests) == 0 {
			continue
		}
		if !options.Recording.DryRun {
			faults = append(faults, q.hold(ctx, old))
		}
		results.Runs = append(results.Runs, q.result())
		if ctx.Err() != nil {
			break
		}
	}
	if err := errors.Join(faults...); err != nil {
		return results, fmt.Errorf("%w\nThe answers so far are kept, and the same command goes on from there", err)
	}
	return results, nil
}

// oldSide is checked out once, when a run first needs it.
type oldSide struct {
	root, base string
	checkout   *checkout
}

// sampler proves that the old code is what runs: it must replay all of its own recordings as current.
func (o *oldSide) sampler(ctx context.Context, run *outcome.Run, options recorder.Options) (*recorder.Sampler, error) {
	var err error
	if o.checkout == nil {
		o.checkout, err = newCheckout(ctx, o.root, o.base)
	}
	if err != nil {
		return nil, fmt.Errorf("the old side cannot be asked, since %w", err)
	}
	options.Cases = nil
	sampler, err := recorder.NewSampler(ctx, o.checkout.workspace, run.Suite.Name, run.Model, options)
	if err != nil {
		why := strings.ReplaceAll(err.Error(), o.checkout.temporary, "OLD")
		return nil, fmt.Errorf("the old side does not replay as it was recorded, so it was not asked: %s", why)
	}
	return sampler, nil
}

func (o *oldSide) close() {
	if o.checkout != nil {
		o.checkout.remove()
	}
}
