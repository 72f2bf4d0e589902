package golden

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"
	"sync"

	"github.com/callpact/callpact/internal/base/parallel"
	"github.com/callpact/callpact/internal/format/goldenfile"
	"github.com/callpact/callpact/internal/format/suite"
	"github.com/callpact/callpact/internal/format/transcript"
	"github.com/callpact/callpact/internal/gate/applied"
	"github.com/callpact/callpact/internal/gate/outcome"
	"github.com/callpact/callpact/internal/workspace"
	"github.com/callpact/callpact/internal/workspace/playback"
)

// gating is one run on its way through the gate.
type gating struct {
	*outcome.Run
	options Options
	ledger  *applied.Ledger
	causes  *causes
	// earlier is nil without a base.
	earlier *earlier

	// slots are those that are selected. They go with Cases, asked and asides, one to one.
	slots  []playback.Slot
	asked  []asked
	asides []*aside
}

// replayRun plays a run's selected cases, and compares them with its golden.
func (g *replaying) replayRun(
	ctx context.Context, s *playback.Suite, name string, ledger *applied.Ledger,
) (*outcome.Run, error) {
	r := newGating(s, name, g.options, ledger)
	if err := r.load(s, g.goldens); err != nil {
		return nil, err
	}
	return r.replay(ctx)
}

func newGating(s *playback.Suite, name string, options Options, ledger *applied.Ledger) *gating {
	run := &outcome.Run{
		Figures:         outcome.Figures{Suite: s.Suite, Model: name, Scripted: name == suite.ScriptModel},
		OnlyRegressions: options.OnlyRegressions,
		Golden:          workspace.GoldenName(s.Name, name),
		MustPass:        cmp.Or(s.Listed(name), &suite.Model{}).MustPass,
	}
	return &gating{Run: run, options: options, ledger: ledger}
}

func (r *gating) replay(ctx context.Context) (*outcome.Run, error) {
	if err := r.playAll(ctx); err != nil {
		return nil, err
	}
	r.markMixed()
	if err := r.gather(); err != nil {
		return nil, err
	}
	r.addRemoved()
	r.Trend = r.trend()
	r.finish()
	return r.Run, nil
}

// load reads the run's plan and, meanwhile, its golden.
func (r *gating) load(s *playback.Suite, goldens goldens) error {
	var planErr, goldenErr error
	var loading sync.WaitGroup
	if !r.options.WithoutGoldens {
		loading.Go(func() { r.Pinned, goldenErr = readGolden(goldens, r.Golden) })
	}
	r.Plan, planErr = s.Plan(r.Model)
	loading.Wait()
	if err := errors.Join(planErr, goldenErr); err != nil {
		return err
	}
	r.HasGolden = r.Pinned != nil
	r.causes = newCauses(s.Suite, goldens, workspace.BasisName(r.Golden))
	if base, isRevision := goldens.(*revision); isRevision {
		r.earlier = &earlier{revision: base, run: r.Plan}
	}
	r.findFormerKeys()
	r.Imported, planErr = r.Plan.IsImported()
	return planErr
}

// findFormerKeys finds the keys under which the golden still has the cases that were renamed.
func (r *gating) findFormerKeys() {
	if !r.HasGolden || !r.Plan.HasRenamed {
		return
	}
	byFile := map[string]goldenfile.Key{}
	for _, entry := range r.Pinned.Entries {
		byFile[transcript.FileName(entry.Case, entry.Sample)] = entry.Key
	}
	r.Former = map[goldenfile.Key]goldenfile.Key{}
	for _, slot := range r.Plan.Slots {
		if key, pinned := byFile[slot.File]; pinned && slot.Renamed() {
			r.Former[slot.Key()] = key
		}
	}
}

func (r *gating) playAll(ctx context.Context) error {
	r.slots = r.Plan.Slots
	if slices.ContainsFunc(r.slots, r.passesOver) {
		r.slots = slices.DeleteFunc(slices.Clone(r.slots), r.passesOver)
	}
	r.Cases = make([]outcome.Case, len(r.slots))
	r.asked = make([]asked, len(r.slots))
	r.asides = make([]*aside, len(r.slots))
	starts := make([]int, 0, len(r.slots)+1)
	for i, slot := range r.slots {
		if i == 0 || slot.Case != r.slots[i-1].Case {
			starts = append(starts, i)
		}
	}
	starts = append(starts, len(r.slots))
	const casesAtOnce = 32
	return parallel.Spans(ctx, r.options.Jobs, len(starts)-1, casesAtOnce, func(first, end int) {
		ahead := r.Plan.Ahead(r.slots[starts[first]:starts[end]])
		for i := first; i < end && ctx.Err() == nil; i++ {
			r.playCase(ctx, ahead, starts[i], starts[i+1])
		}
	})
}

// passesOver reports whether a slot is neither played nor missing.
func (r *gating) passesOver(slot playback.Slot) bool {
	switch {
	case !suite.Matches(r.options.Cases, slot.Case.ID):
		return true
	case slot.File != "":
		return false
	case r.Pinned.Find(slot.Key()) == nil:
		// An import brings some cases of a suite, and is not expected to answer the others.
		return r.Imported
	}
	// A pending case that is pinned has lost its recording, which shows as its removal.
	return slot.Case.Pending != ""
}

// addRemoved notes the selected entries of the golden that have no case any more.
func (r *gating) addRemoved() {
	if !r.HasGolden {
		return
	}
	byID := func(c outcome.Case, id string) int { return strings.Compare(c.Case, id) }
	later := r.Cases // both lists are in order
	for i := range r.Pinned.Entries {
		before := &r.Pinned.Entries[i]
		for len(later) > 0 && later[0].Compare(before.Key) < 0 {
			later = later[1:]
		}
		kept := len(later) > 0 && later[0].Key == before.Key
		if kept || !suite.Matches(r.options.Cases, before.Case) {
			continue
		}
		r.Before.Add(before)
		if _, hasOthers := slices.BinarySearchFunc(r.Cases, before.Case, byID); !hasOthers {
			r.Changes = append(r.Changes, removedCase(before, r.Suite.Spot))
		}
	}
}

// finish makes the run ready for a report.
func (r *gating) finish() {
	exit := r.Plan.Redactor.Exit()
	for i := range r.Changes { // a golden may be older than a pattern
		r.Changes[i].Before.Arguments = exit.Text(r.Changes[i].Before.Arguments)
	}
	slices.SortStableFunc(r.Changes, func(a, b outcome.Change) int {
		return slices.Index(outcome.Kinds, a.Kind) - slices.Index(outcome.Kinds, b.Kind)
	})
	r.WrongTally = r.HasGolden && r.Pinned.Tally != r.Pinned.TallyLine()
	if !r.options.Accepting {
		r.Pinned = nil
	}
}
