package gate

import (
	"maps"
	"slices"

	"github.com/callpact/callpact/internal/base/atomicfile"
	"github.com/callpact/callpact/internal/format/goldenfile"
	"github.com/callpact/callpact/internal/run/playback"
	"github.com/callpact/callpact/internal/run/workspace"
)

// Acceptable returns, in order, the cases whose changes may be accepted: not those that are stale,
// whose program failed, or that are Unacceptable.
func (r *Run) Acceptable() (keys []goldenfile.Key) {
	held, seen := r.held(), map[goldenfile.Key]bool{}
	for _, change := range r.Changes {
		if !held[change.Key] && !seen[change.Key] {
			keys, seen[change.Key] = append(keys, change.Key), true
		}
	}
	return keys
}

func (r *Run) held() map[goldenfile.Key]bool {
	held := map[goldenfile.Key]bool{}
	for _, c := range r.Cases {
		if c.Missing || c.Stale || c.Failed {
			held[c.Key] = true
		}
	}
	for _, problem := range r.Unacceptable {
		held[problem.Key] = true
	}
	for key, former := range r.former {
		held[former] = held[key]
	}
	return held
}

// Accepted returns the golden with those cases' changes taken, and every other line as it is.
// It is nil where there is nothing to pin. The run must have been replayed with Options.Accepting.
func (r *Run) Accepted(keys []goldenfile.Key) *goldenfile.Golden {
	taken := setOf(keys)
	g := &goldenfile.Golden{Suite: r.Suite.Name, Model: r.Model}
	if r.pinned != nil {
		g.Entries = slices.DeleteFunc(slices.Clone(r.pinned.Entries), func(e goldenfile.Entry) bool { return taken[e.Key] })
	}
	for _, c := range r.Cases {
		if taken[c.Key] {
			g.Entries = append(g.Entries, c.Entry)
		}
	}
	if len(g.Entries) == 0 && r.pinned == nil {
		return nil
	}
	slices.SortFunc(g.Entries, func(a, b goldenfile.Entry) int { return a.Compare(b.Key) })
	return g
}

// Accept writes Accepted and its basis, and gives renamed cases' transcripts their new names.
func (r *Run) Accept(keys []goldenfile.Key) error {
	g := r.Accepted(keys)
	if g == nil {
		return nil
	}
	// A case that is left behind keeps its basis, so that its change still has its cause.
	basis, held := goldenfile.Basis{}, r.held()
	maps.Copy(basis, r.causes.basis())
	maps.DeleteFunc(basis, func(key goldenfile.Key, _ goldenfile.CaseBasis) bool { return g.Find(key) == nil })
	for _, c := range r.Cases {
		if pinned := g.Find(c.Key); pinned != nil && !held[c.Key] && pinned.Equal(&c.Entry) {
			basis[c.Key] = *c.basis
		}
	}
	w := r.plan.Workspace
	if err := atomicfile.Write(w.Path(r.Golden), g.String()); err != nil {
		return err
	}
	if err := atomicfile.Write(w.Path(workspace.BasisName(r.Golden)), basis.Render(r.causes.today())); err != nil {
		return err
	}
	return r.plan.MoveRenamed(func(slot playback.Slot) bool { return g.Find(slot.Key()) != nil })
}

func setOf(keys []goldenfile.Key) map[goldenfile.Key]bool {
	set := make(map[goldenfile.Key]bool, len(keys))
	for _, key := range keys {
		set[key] = true
	}
	return set
}
