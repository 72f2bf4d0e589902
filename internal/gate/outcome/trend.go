package outcome

import (
	"slices"
	"strings"

	"github.com/callpact/callpact/internal/gate/retest"
)

// Trend is the test of a whole run, some of whose cases were recorded again.
type Trend struct {
	Cases int
	// Old and New are the pass rates, and P the chance of so low a New from an unchanged model.
	Old, New, P float64
	Dropped     bool
	// Visible is the smallest drop that would have shown, or 0 if none could.
	Visible float64
	// Faults are those that have become more common, the most first.
	Faults []Rise
}

// Rise is how much the share of samples that have a fault has grown.
type Rise struct {
	Fault string
	By    float64
}

// Dropped reports whether the run as a whole is worse by more than chance gives.
func (r *Run) Dropped() bool { return r.Trend != nil && r.Trend.Dropped }

// Regressed reports whether a change or the whole run is worse, as far as is known.
func (r *Run) Regressed() bool {
	return r.Dropped() || slices.ContainsFunc(r.Changes, func(c Change) bool { return c.Worse && c.Kind != Flaky })
}

// Retests returns one for each case that did worse or better when it was recorded again, in order.
func (r *Run) Retests() (retests []*retest.Retest) {
	for _, c := range r.Changes {
		if c.Retest != nil {
			retests = append(retests, c.Retest)
		}
	}
	slices.SortFunc(retests, func(a, b *retest.Retest) int { return strings.Compare(a.Case, b.Case) })
	return slices.CompactFunc(retests, func(a, b *retest.Retest) bool { return a.Case == b.Case })
}
