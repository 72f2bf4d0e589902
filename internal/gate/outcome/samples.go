package outcome

import (
	"slices"

	"github.com/callpact/callpact/internal/gate/chance"
)

// Samples is how steadily a run passes, over the cases that have several samples.
type Samples struct {
	// K is the fewest samples that any of them has, and Cases their count.
	K, Cases int
	// PassAll is pass^K: the chance that K samples of a case all pass on every axis.
	PassAll float64
	// Flipping are the cases whose samples do not all have the same bucket and outcome.
	Flipping []Flip
}

// Flip is a case whose samples differ.
type Flip struct {
	Case string
	chance.Count
}

// Answered returns the samples of each case that has any.
func (r *Run) Answered() (cases [][]*Case) {
	for i := range r.Cases {
		switch c, last := &r.Cases[i], len(cases)-1; {
		case c.Missing:
		case last >= 0 && cases[last][0].Case == c.Case:
			cases[last] = append(cases[last], c)
		default:
			cases = append(cases, []*Case{c})
		}
	}
	return cases
}

// Samples returns the figures for a run with samples, and nil for any other.
func (r *Run) Samples() *Samples {
	if r.Tally.Samples == r.Tally.Cases {
		return nil
	}
	groups := slices.DeleteFunc(r.Answered(), func(group []*Case) bool { return len(group) < 2 })
	if len(groups) == 0 {
		return nil
	}
	s := &Samples{K: len(slices.MinFunc(groups, func(a, b []*Case) int { return len(a) - len(b) })), Cases: len(groups)}
	for _, group := range groups {
		var count chance.Count
		flips, first := false, group[0]
		for _, c := range group {
			count.Add(c.Passes())
			flips = flips || c.Bucket() != first.Bucket() || c.Expectation != first.Expectation || c.Passes() != first.Passes()
		}
		s.PassAll += allPass(count, s.K) / float64(len(groups))
		if flips {
			s.Flipping = append(s.Flipping, Flip{first.Case, count})
		}
	}
	return s
}

// allPass is the chance that k samples drawn without replacement all pass, which is unbiased for any count of them.
func allPass(count chance.Count, k int) float64 {
	odds := 1.0
	for drawn := range k {
		odds *= float64(max(0, count.Passes-drawn)) / float64(count.Of-drawn)
	}
	return odds
}
