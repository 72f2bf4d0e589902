package golden

import (
	"errors"
	"slices"

	"github.com/callpact/callpact/internal/gate/outcome"
	"github.com/callpact/callpact/internal/workspace/playback"
)

// gather sums the cases up in their order, so that the report is the same at any count of jobs.
func (r *gating) gather() error {
	var errs []error
	var stale, rerecorded causeGroups
	for i, extra := range r.asides {
		c := &r.Cases[i]
		r.count(c, r.slots[i])
		if extra == nil {
			continue
		}
		errs = withError(errs, extra.err)
		r.addAside(c, extra)
		stale.add(c, extra.stale)
		rerecorded.add(c, extra.edits)
	}
	r.Stale = stale.list
	r.Rerecorded = rerecorded.list
	return errors.Join(errs...)
}

// count adds a case to the tallies, or to those that have no recording.
func (r *gating) count(c *outcome.Case, slot playback.Slot) {
	switch {
	case c.Missing && c.Stale:
	case c.Missing && c.Source.Pending != "":
		r.Pending = append(r.Pending, c.Case)
	case c.Missing:
		r.Missing = append(r.Missing, c.Case)
	default:
		r.Tally.Add(&c.Entry)
		if before := r.Pinned.Find(c.Key); before != nil {
			r.Before.Add(before)
		} else if slot.Renamed() && c.Sample == 1 {
			r.Renamed = append(r.Renamed, c.Case)
		}
	}
}

// withError keeps the first few errors that differ.
func withError(errs []error, err error) []error {
	const shown = 10
	isSame := func(other error) bool { return other.Error() == err.Error() }
	if err == nil || len(errs) >= shown || slices.ContainsFunc(errs, isSame) {
		return errs
	}
	return append(errs, err)
}

func (r *gating) addAside(c *outcome.Case, extra *aside) {
	r.Changes = append(r.Changes, extra.changes...)
	r.Abstained += extra.abstained
	if extra.unchecked {
		r.Unchecked++
	}
	if extra.neverRan {
		r.NeverRan = append(r.NeverRan, c.String())
	}
	if extra.failure != nil {
		r.Failures = append(r.Failures, problem(c, extra.failure.Error()))
	}
	if extra.unacceptable != "" {
		r.Unacceptable = append(r.Unacceptable, problem(c, extra.unacceptable))
	}
}

func problem(c *outcome.Case, message string) outcome.Problem {
	return outcome.Problem{Key: c.Key, Message: message, Spot: c.Source.Spot}
}

// causeGroups lists each cause of staleness once, with all of its cases.
type causeGroups struct {
	list []outcome.Staleness
	// indexes are into list, by the causes' keys.
	indexes map[string]int
}

func (g *causeGroups) add(c *outcome.Case, causes []playback.Cause) {
	for _, cause := range causes {
		group := g.groupOf(cause)
		group.Cases = append(group.Cases, c.String())
		for _, broken := range cause.Breaks {
			group.Breaks = append(group.Breaks, c.String()+": "+broken)
		}
	}
}

func (g *causeGroups) groupOf(cause playback.Cause) *outcome.Staleness {
	if index, known := g.indexes[cause.Key()]; known {
		return &g.list[index]
	}
	if g.indexes == nil {
		g.indexes = map[string]int{}
	}
	g.indexes[cause.Key()] = len(g.list)
	cause.Breaks = nil
	g.list = append(g.list, outcome.Staleness{Cause: cause})
	return &g.list[len(g.list)-1]
}
