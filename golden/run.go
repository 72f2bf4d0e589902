package golden

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"
	"sync"

	"github.com/callpact/callpact/internal/base/parallel"
	"github.com/callpact/callpact/internal/contract/judge"
	"github.com/callpact/callpact/internal/format/goldenfile"
	"github.com/callpact/callpact/internal/format/suite"
	"github.com/callpact/callpact/internal/format/transcript"
	"github.com/callpact/callpact/internal/gate/applied"
	"github.com/callpact/callpact/internal/gate/outcome"
	"github.com/callpact/callpact/internal/workspace"
	"github.com/callpact/callpact/internal/workspace/playback"
	"github.com/callpact/callpact/replay"
)

// gating is one run on its way through the gate.
type gating struct {
	*outcome.Run
	causes *causes
	// earlier is nil without a base.
	earlier *earlier
	// asked goes with Cases, one to one.
	asked []asked
}

// aside is what a case gives beyond its entry. Most cases give none.
type aside struct {
	changes             []outcome.Change
	stale, edits        []playback.Cause
	failure, err        error
	unacceptable        string
	abstained           int
	unchecked, neverRan bool
}

func replayRun(ctx context.Context, s *playback.Suite, name string, goldens goldens, options Options, ledger *applied.Ledger) (*outcome.Run, error) {
	listed := cmp.Or(s.Listed(name), &suite.Model{})
	r := &gating{Run: &outcome.Run{Suite: s.Suite, Model: name, Golden: workspace.GoldenName(s.Name, name), Scripted: name == suite.ScriptModel, MustPass: listed.MustPass}}
	var planErr, goldenErr error
	var loading sync.WaitGroup
	if !options.WithoutGoldens {
		loading.Go(func() { r.Pinned, goldenErr = readGolden(goldens, r.Golden) })
	}
	r.Plan, planErr = s.Plan(name)
	if loading.Wait(); planErr != nil || goldenErr != nil {
		return nil, errors.Join(planErr, goldenErr)
	}
	r.HasGolden, r.causes = r.Pinned != nil, newCauses(s.Suite, goldens, workspace.BasisName(r.Golden))
	if r.Imported, planErr = r.Plan.IsImported(); planErr != nil {
		return nil, planErr
	}
	if base, isRevision := goldens.(*revision); isRevision {
		r.earlier = &earlier{revision: base, run: r.Plan}
	}
	r.findFormerKeys()
	slots := slices.DeleteFunc(slices.Clone(r.Plan.Slots), func(slot playback.Slot) bool {
		// An import brings some cases of a suite, and is not expected to answer the others.
		notBrought := r.Imported && slot.File == "" && r.Pinned.Find(slot.Key()) == nil
		// A pending case that is pinned has lost its recording, which shows as its removal.
		lost := slot.File == "" && slot.Case.Pending != "" && r.Pinned.Find(slot.Key()) != nil
		return notBrought || lost || !suite.Matches(options.Cases, slot.Case.ID)
	})
	r.Cases, r.asked = make([]outcome.Case, len(slots)), make([]asked, len(slots))
	asides := make([]*aside, len(slots))
	if err := parallel.Each(ctx, options.Jobs, len(slots), func(i int) { r.Cases[i], asides[i] = r.play(ctx, slots[i], &r.asked[i], options, ledger) }); err != nil {
		return nil, err
	}
	r.markMixed(asides)
	if err := r.gather(slots, asides); err != nil {
		return nil, err
	}
	r.addRemoved(options.Cases)
	for i := range r.Changes { // a golden may be older than a pattern
		r.Changes[i].Before.Arguments = s.Redactor.Message(r.Changes[i].Before.Arguments)
	}
	r.WrongTally = r.HasGolden && r.Pinned.Tally != r.Pinned.TallyLine()
	slices.SortStableFunc(r.Changes, func(a, b outcome.Change) int {
		return slices.Index(outcome.Kinds, a.Kind) - slices.Index(outcome.Kinds, b.Kind)
	})
	if !options.Accepting {
		r.Pinned = nil
	}
	return r.Run, nil
}

func (r *gating) findFormerKeys() {
	if !r.HasGolden || !slices.ContainsFunc(r.Plan.Slots, playback.Slot.Renamed) {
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

func (r *gating) play(ctx context.Context, slot playback.Slot, how *asked, options Options, ledger *applied.Ledger) (outcome.Case, *aside) {
	c := outcome.Case{Entry: goldenfile.Entry{Key: slot.Key()}, Source: slot.Case, Missing: slot.File == ""}
	if c.Missing {
		return c, nil
	}
	played, err := replay.PlaySlot(ctx, r.Plan, slot, options.Options)
	if err != nil {
		return c, &aside{err: err}
	}
	if ledger.Add(slot.Case, played); played.Transcript.Origin == transcript.Direct || played.Transcript.Shadow != nil {
		*how = asked{strings.Clone(played.Transcript.Recorded), played.Transcript.Context()}
	}
	c.Entry, c.Stale, c.Failed = goldenfile.Of(c.Key, played.Verdict, r.Suite.For(slot.Case).Declared()), len(played.Stale) > 0, played.Failure != nil
	c.Ending, c.ReachedMaxTurns = played.Verdict.Ending(), r.Plan.ReachedMaxTurns(played.Transcript)
	c.Stdout, c.Unkept = r.stdoutOf(c.Key, played), played.Unkept
	if options.Details {
		c.Detail, c.Recording = played.Verdict, recordingOf(r.Plan, slot, played)
	}
	if options.Accepting {
		c.Basis = new(r.causes.basisOf(played, slot.Case))
	}
	var changes []outcome.Change
	if before := r.Pinned.Find(c.Key); !options.WithoutGoldens && (before == nil || !before.Equal(&c.Entry)) {
		changes = r.causes.compare(before, &c, played)
	}
	// A rename must not hide a regression behind new and removed.
	if former, renamed := r.Former[c.Key]; renamed {
		changes = append(changes, r.causes.compare(r.Pinned.Find(former), &c, played)...)
	}
	abstained, unacceptable := 0, ""
	for _, call := range played.Verdict.Calls() {
		if call.Abstained {
			abstained++
		}
	}
	if r.MustPass && (!c.Passes() || c.HasUnseen()) || slices.ContainsFunc(slices.Concat(c.Calls, c.Answers), func(call goldenfile.Call) bool { return call.Bucket == judge.Disagreement }) {
		unacceptable = strings.Join(append(playback.Faults(played.Verdict), unseenFaults(&c.Entry)...), "\n")
	}
	if len(changes)+abstained == 0 && unacceptable == "" && !c.Stale && !c.Failed && !played.Unchecked && !played.NeverRan {
		return c, nil
	}
	return c, &aside{changes, played.Stale, r.earlier.explain(changes, slot, played), played.Failure, nil, unacceptable, abstained, played.Unchecked, played.NeverRan}
}

func unseenFaults(e *goldenfile.Entry) (faults []string) {
	for _, call := range e.Calls {
		if call.Unseen {
			faults = append(faults, "unseen "+call.Tool+": no recording holds its result, so its result contract was never applied; let the tool run, or the agent send its result to the model")
		}
	}
	return faults
}

// gather sums the cases up in their order, so that the report is the same at any count of jobs.
func (r *gating) gather(slots []playback.Slot, asides []*aside) error {
	const shownErrors = 10
	var errs []error
	staleAt, editAt := map[string]int{}, map[string]int{}
	for i := range r.Cases {
		c, extra := &r.Cases[i], asides[i]
		switch {
		case c.Missing && c.Source.Pending != "":
			r.Pending = append(r.Pending, c.Case)
		case c.Missing:
			r.Missing = append(r.Missing, c.Case)
		default:
			r.Tally.Add(&c.Entry)
			if before := r.Pinned.Find(c.Key); before != nil {
				r.Before.Add(before)
			} else if slots[i].Renamed() && c.Sample == 1 {
				r.Renamed = append(r.Renamed, c.Case)
			}
		}
		if extra == nil {
			continue
		}
		if extra.err != nil && len(errs) < shownErrors && !slices.ContainsFunc(errs, func(err error) bool { return err.Error() == extra.err.Error() }) {
			errs = append(errs, extra.err)
		}
		r.addAside(c, extra)
		r.Stale, r.Rerecorded = addCauses(r.Stale, staleAt, c, extra.stale), addCauses(r.Rerecorded, editAt, c, extra.edits)
	}
	return errors.Join(errs...)
}

func (r *gating) addAside(c *outcome.Case, extra *aside) {
	r.Changes, r.Abstained = append(r.Changes, extra.changes...), r.Abstained+extra.abstained
	if extra.unchecked {
		r.Unchecked++
	}
	if extra.neverRan {
		r.NeverRan = append(r.NeverRan, c.String())
	}
	if extra.failure != nil {
		r.Failures = append(r.Failures, outcome.Problem{Key: c.Key, Message: extra.failure.Error(), Spot: c.Source.Spot})
	}
	if extra.unacceptable != "" {
		r.Unacceptable = append(r.Unacceptable, outcome.Problem{Key: c.Key, Message: extra.unacceptable, Spot: c.Source.Spot})
	}
}

// addCauses lists a case under each of its causes, whose places in the list are in indexes.
func addCauses(list []outcome.Staleness, indexes map[string]int, c *outcome.Case, causes []playback.Cause) []outcome.Staleness {
	for _, cause := range causes {
		index, known := indexes[cause.Key()]
		if !known {
			index, indexes[cause.Key()] = len(list), len(list)
			list = append(list, outcome.Staleness{Cause: cause})
			list[index].Breaks = nil
		}
		group := &list[index]
		group.Cases = append(group.Cases, c.String())
		for _, broken := range cause.Breaks {
			group.Breaks = append(group.Breaks, c.String()+": "+broken)
		}
	}
	return list
}

// addRemoved notes the selected entries of the golden that have no case or no sample any more.
func (r *gating) addRemoved(globs []string) {
	if !r.HasGolden {
		return
	}
	for i := range r.Pinned.Entries {
		before := &r.Pinned.Entries[i]
		if _, kept := slices.BinarySearchFunc(r.Cases, before.Key, func(c outcome.Case, key goldenfile.Key) int { return c.Compare(key) }); kept || !suite.Matches(globs, before.Case) {
			continue
		}
		r.Before.Add(before)
		r.Changes = append(r.Changes, wholeCase(outcome.Removed, before, r.Suite.Spot))
	}
}
