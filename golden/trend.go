package golden

import (
	"cmp"
	"maps"
	"slices"

	"github.com/callpact/callpact/internal/format/goldenfile"
	"github.com/callpact/callpact/internal/gate/chance"
	"github.com/callpact/callpact/internal/gate/outcome"
)

// trend tests the run as a whole. A case that was not recorded again is the same on both sides.
func (r *gating) trend() *outcome.Trend {
	olds := map[string][]goldenfile.Entry{}
	for i, extra := range r.asides {
		if extra != nil && extra.old != nil && len(extra.changes) > 0 {
			olds[r.Cases[i].Case] = extra.old
		}
	}
	if len(olds) == 0 {
		return nil
	}
	var run chance.Run
	rises := map[string]float64{}
	for _, samples := range r.Answered() {
		id := samples[0].Case
		if len(r.Pinned.SamplesOf(id)) == 0 {
			continue
		}
		var today []goldenfile.Entry
		for _, c := range samples {
			today = append(today, c.Entry)
		}
		old := olds[id]
		if old == nil {
			old = today
		}
		passes := (*goldenfile.Entry).Passes
		run = append(run, chance.Case{Old: countOf(old, passes), New: countOf(today, passes)})
		addShares(rises, today, +1)
		addShares(rises, old, -1)
	}
	t := &outcome.Trend{Cases: len(run), Dropped: run.Dropped(), Faults: risen(rises, len(run))}
	t.Old, t.New = run.Rates()
	t.P, _ = run.Tails()
	t.Visible, _ = run.SmallestVisibleDrop()
	return t
}

// addShares adds, for each fault, the share of a case's samples that fail with it.
func addShares(shares map[string]float64, samples []goldenfile.Entry, sign float64) {
	for i := range samples {
		if samples[i].Passes() {
			continue
		}
		for fault := range samples[i].Faults() {
			shares[fault] += sign / float64(len(samples))
		}
	}
}

func risen(shares map[string]float64, cases int) (rises []outcome.Rise) {
	const rounding = 1e-9
	for _, fault := range slices.Sorted(maps.Keys(shares)) {
		if shares[fault] > rounding {
			rises = append(rises, outcome.Rise{Fault: fault, By: shares[fault] / float64(cases)})
		}
	}
	slices.SortStableFunc(rises, func(a, b outcome.Rise) int { return cmp.Compare(b.By, a.By) })
	return rises
}
