package outcome

import (
	"slices"

	"github.com/callpact/callpact/internal/format/goldenfile"
)

// Acceptable returns, in order, the cases whose changes may be accepted: not those that are stale,
// whose program failed, or that are Unacceptable.
func (r *Run) Acceptable() (keys []goldenfile.Key) {
	held := r.Held()
	seen := map[goldenfile.Key]bool{}
	for _, change := range r.Changes {
		if !held[change.Key] && !seen[change.Key] {
			keys = append(keys, change.Key)
			seen[change.Key] = true
		}
	}
	return keys
}

// Held returns the cases whose changes cannot be accepted.
func (r *Run) Held() map[goldenfile.Key]bool {
	held := map[goldenfile.Key]bool{}
	for _, c := range r.Cases {
		if c.Missing || c.Stale || c.Failed {
			held[c.Key] = true
		}
	}
	for _, problem := range r.Unacceptable {
		held[problem.Key] = true
	}
	for key, former := range r.Former {
		held[former] = held[key]
	}
	return held
}

// Accepted returns the golden with those cases' changes taken, and every other line as it is.
// It is nil where there is nothing to pin. The run must have been replayed with Options.Accepting.
func (r *Run) Accepted(keys []goldenfile.Key) *goldenfile.Golden {
	taken := setOf(keys)
	g := &goldenfile.Golden{Suite: r.Suite.Name, Model: r.Model}
	if r.Pinned != nil {
		g.Entries = slices.DeleteFunc(slices.Clone(r.Pinned.Entries), func(e goldenfile.Entry) bool {
			return taken[e.Key]
		})
	}
	for _, c := range r.Cases {
		if taken[c.Key] {
			g.Entries = append(g.Entries, c.Entry)
		}
	}
	if len(g.Entries) == 0 && r.Pinned == nil {
		return nil
	}
	slices.SortFunc(g.Entries, func(a, b goldenfile.Entry) int { return a.Compare(b.Key) })
	return g
}

func setOf(keys []goldenfile.Key) map[goldenfile.Key]bool {
	set := make(map[goldenfile.Key]bool, len(keys))
	for _, key := range keys {
		set[key] = true
	}
	return set
}
