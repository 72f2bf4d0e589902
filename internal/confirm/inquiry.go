package confirm

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/callpact/callpact/internal/base/parallel"
	"github.com/callpact/callpact/internal/format/suite"
	"github.com/callpact/callpact/internal/format/transcript"
	"github.com/callpact/callpact/internal/gate/outcome"
	"github.com/callpact/callpact/internal/gate/retest"
	"github.com/callpact/callpact/internal/report/terminal"
	"github.com/callpact/callpact/internal/workspace/storable"
	"github.com/callpact/callpact/recorder"
)

// inquiry is the asking again of one run's cases.
type inquiry struct {
	Options
	run     *outcome.Run
	retests []*retest.Retest
	// suspects counts all the run's cases that got worse, selected or not, since they share the risk of an alarm.
	suspects int
	// failures are the cases that are asked no more, since an answer could not be had.
	failures map[string]error
}

// newInquiry takes a case that got better only if --case asks for it.
func newInquiry(run *outcome.Run, options Options) *inquiry {
	q := &inquiry{Options: options, run: run, failures: map[string]error{}}
	globs := options.Recording.Cases
	for _, r := range run.Retests() {
		if !r.Better {
			q.suspects++
		}
		if suite.Matches(globs, r.Case) && (!r.Better || len(globs) > 0) {
			q.retests = append(q.retests, r)
		}
	}
	return q
}

func (q *inquiry) evidence(id string) transcript.Evidence {
	return q.run.Plan.Store.Evidence(q.run.Model, id)
}

// open writes down what the evidence is for, and weighs what there is.
func (q *inquiry) open(retests []*retest.Retest, obstacle string) error {
	for _, r := range retests {
		err := q.evidence(r.Case).Open(transcript.Inquiry{
			Old:        r.Old,
			New:        r.New,
			Suspects:   q.suspects,
			MaxSamples: q.MaxSamples,
			Obstacle:   obstacle,
		})
		if err != nil {
			return err
		}
		*r = r.Weigh(q.run.Plan)
	}
	return nil
}

func (q *inquiry) undecided() []*retest.Retest {
	return slices.DeleteFunc(slices.Clone(q.retests), func(r *retest.Retest) bool {
		return !r.Open || r.Counts.New.Of >= q.MaxSamples || q.failures[r.Case] != nil
	})
}

func (q *inquiry) hold(ctx context.Context, old *oldSide) error {
	if err := q.open(q.retests, ""); err != nil || len(q.undecided()) == 0 {
		return err
	}
	heading := q.run.Suite.Name + "  " + q.run.Model
	q.Progress(fmt.Sprintf("%s  asking both sides again about %s", heading, terminal.Count(len(q.undecided()), "case")))
	samplers, err := q.connect(ctx, old)
	for round := 1; err == nil && len(q.undecided()) > 0; round++ {
		err = q.askOnce(ctx, samplers)
		q.Progress(fmt.Sprintf("  round %d  %d of %d undecided", round, len(q.undecided()), len(q.retests)))
	}
	for _, id := range slices.Sorted(maps.Keys(q.failures)) {
		err = errors.Join(err, fmt.Errorf("%s: %w", id, q.failures[id]))
	}
	if err != nil {
		return fmt.Errorf("%s: %w", heading, err)
	}
	return nil
}

var sides = [2]transcript.Side{transcript.OldSide, transcript.NewSide}

// connect returns a sampler for each of the sides.
func (q *inquiry) connect(ctx context.Context, old *oldSide) (samplers [2]*recorder.Sampler, err error) {
	options := q.Recording
	options.Cases = nil
	for _, r := range q.undecided() {
		options.Cases = append(options.Cases, r.Case)
	}
	samplers[1], err = recorder.NewSampler(ctx, old.root, q.run.Suite.Name, q.run.Model, options)
	if err == nil {
		samplers[0], err = old.sampler(ctx, q.run, options)
	}
	if err != nil && ctx.Err() == nil {
		return samplers, errors.Join(err, q.open(q.undecided(), err.Error()))
	} else if err != nil {
		return samplers, err
	}
	return samplers, cmp.Or(samplers[1].Connect(), samplers[0].Connect())
}

// askOnce completes the next pair of answers of each undecided case.
func (q *inquiry) askOnce(ctx context.Context, samplers [2]*recorder.Sampler) error {
	undecided := q.undecided()
	var failures [2]map[string]error
	var stopped [2]error
	// Two runs of a test suite may get in each other's way.
	together := min(q.Recording.Jobs, len(sides))
	if q.run.Suite.HasTests() {
		together = 1
	}
	interrupted := parallel.Each(ctx, together, len(sides), func(i int) {
		failures[i], stopped[i] = q.askSide(ctx, samplers[i], sides[i], undecided)
	})
	err := cmp.Or(interrupted, stopped[0], stopped[1])
	for _, r := range undecided {
		pairs := r.Counts.New.Of
		*r = r.Weigh(q.run.Plan)
		if r.Counts.New.Of == pairs && err == nil {
			unusable := errors.New("its fresh answers cannot be judged; delete their folder")
			q.failures[r.Case] = cmp.Or(failures[0][r.Case], failures[1][r.Case], unusable)
		}
	}
	return err
}

func (q *inquiry) askSide(
	ctx context.Context, sampler *recorder.Sampler, side transcript.Side, undecided []*retest.Retest,
) (map[string]error, error) {
	var ids []string
	numbers := map[string]int{}
	for _, r := range undecided {
		numbers[r.Case] = r.Counts.New.Of + 1
		if q.evidence(r.Case).Answer(side, numbers[r.Case]) == nil {
			ids = append(ids, r.Case)
		}
	}
	return sampler.Ask(ctx, ids, func(id string, raw *transcript.Transcript) error {
		stored, err := storable.Make(raw, q.run.Suite, q.run.Suite.Case(id))
		if err != nil {
			return err
		}
		return q.evidence(id).Add(side, numbers[id], stored.Transcript)
	})
}
