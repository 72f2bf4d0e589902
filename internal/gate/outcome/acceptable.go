package outcome

import (
	"slices"

	"github.com/callpact/callpact/internal/format/goldenfile"
)

// Acceptable returns, in order, the cases whose changes may be accepted: not those that are stale,
// whose program failed, or that are Unacceptable. A case's samples are a set, and are accepted together.
func (r *Run) Acceptable() (ids []string) {
	passedOver := r.Held()
	for _, change := range r.Changes {
		if !passedOver[change.Case] {
			ids = append(ids, change.Case)
			passedOver[change.Case] = true
		}
	}
	return ids
}

// IsFlaky reports whether all of a case's changes are chance.
func (r *Run) IsFlaky(id string) bool {
	return !slices.ContainsFunc(r.Changes, func(c Change) bool { return c.Case == id && c.Kind != Flaky })
}

// Held returns the cases whose changes cannot be accepted.
func (r *Run) Held() map[string]bool {
	held := map[string]bool{}
	for _, c := range r.Cases {
		if c.Missing || c.Stale || c.Failed {
			held[c.Case] = true
		}
	}
	for _, problem := range r.Unacceptable {
		held[problem.Case] = true
	}
	for key, former := range r.Former {
		held[former.Case] = held[key.Case]
	}
	return held
}

// Accepted returns the golden with those cases' changes taken, and every other line as it is.
// It is nil where there is nothing to pin. The run must have been replayed with Options.Accepting.
func (r *Run) Accepted(ids []string) *goldenfile.Golden {
	taken := map[string]bool{}
	for _, id := range ids {
		taken[id] = true
	}
	g := &goldenfile.Golden{Suite: r.Suite.Name, Model: r.Model}
	if r.Pinned != nil {
		isTaken := func(e goldenfile.Entry) bool { return taken[e.Case] }
		g.Entries = slices.DeleteFunc(slices.Clone(r.Pinned.Entries), isTaken)
	}
	for _, c := range r.Cases {
		if taken[c.Case] {
			g.Entries = append(g.Entries, c.Entry)
		}
	}
	if len(g.Entries) == 0 && r.Pinned == nil {
		return nil
	}
	slices.SortFunc(g.Entries, func(a, b goldenfile.Entry) int { return a.Compare(b.Key) })
	return g
}
