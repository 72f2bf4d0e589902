package golden

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"github.com/rogpeppe/go-internal/lockedfile"

	"github.com/callpact/callpact/internal/base/atomicfile"
	"github.com/callpact/callpact/internal/format/goldenfile"
	"github.com/callpact/callpact/internal/gate/outcome"
	"github.com/callpact/callpact/internal/workspace"
	"github.com/callpact/callpact/internal/workspace/playback"
)

// Accept writes changes to the goldens. For each run, choose is given the cases whose changes may be accepted,
// and returns those that are. A nil choose takes all. The replay must have been made with Accepting.
func (g *Gate) Accept(choose func(suite, model string, changed []string) ([]string, error)) error {
	for _, run := range g.Runs {
		if !keptEnough(run) {
			return errors.New("this replay kept too little to accept its changes; set Options.Accepting")
		}
		keys := run.Acceptable()
		if choose != nil {
			chosen, err := choose(run.Suite.Name, run.Model, goldenfile.Names(keys))
			if err != nil {
				return err
			}
			keys = named(keys, chosen)
		}
		if err := accept(run, keys); err != nil {
			return err
		}
	}
	return nil
}

func keptEnough(run *outcome.Run) bool {
	lacksGolden := run.HasGolden && run.Pinned == nil
	lacksBasis := func(c outcome.Case) bool { return !c.Missing && c.Basis == nil }
	return !lacksGolden && !slices.ContainsFunc(run.Cases, lacksBasis)
}

// named returns the keys that have one of those names.
func named(keys []goldenfile.Key, names []string) []goldenfile.Key {
	slices.Sort(names)
	return slices.DeleteFunc(keys, func(key goldenfile.Key) bool {
		_, found := slices.BinarySearch(names, key.String())
		return !found
	})
}

// accept writes a run's golden and its basis, and gives renamed cases' transcripts their new names.
func accept(r *outcome.Run, keys []goldenfile.Key) error {
	// Another accept may have written since the replay, or be about to. Without the lock, only the first is seen.
	lock := lockedfile.MutexAt(filepath.Join(os.TempDir(), fmt.Sprintf("callpact-accept-%d.lock", os.Getuid())))
	if unlock, err := lock.Lock(); err == nil {
		defer unlock()
	}
	tree := workingTree{r.Plan.Workspace}
	pinned, err := readGolden(tree, r.Golden)
	if err != nil {
		return err
	}
	current := *r
	current.Pinned = pinned
	g := current.Accepted(keys)
	if g == nil {
		return nil
	}
	if text := g.String(); !goldenfile.SameText(tree.text(r.Golden), text) {
		if err := atomicfile.Write(tree.Path(r.Golden), text); err != nil {
			return err
		}
	}
	if err := writeBasis(tree, r, g); err != nil {
		return err
	}
	return r.Plan.MoveRenamed(func(slot playback.Slot) bool { return g.Find(slot.Key()) != nil })
}

// writeBasis gives today's basis to each case that the golden pins as it is today. A case that is left behind keeps
// its own, so that its change still has its cause.
func writeBasis(tree workingTree, r *outcome.Run, g *goldenfile.Golden) error {
	name := workspace.BasisName(r.Golden)
	causes := newCauses(r.Suite, tree, name)
	basis := goldenfile.Basis{}
	for key, then := range causes.basis() {
		if g.Find(key) != nil {
			basis[key] = then
		}
	}
	held := r.Held()
	for _, c := range r.Cases {
		if pinned := g.Find(c.Key); pinned != nil && !held[c.Key] && pinned.Equal(&c.Entry) {
			basis[c.Key] = *c.Basis
		}
	}
	if text := basis.Render(causes.today()); text != tree.text(name) {
		return atomicfile.Write(tree.Path(name), text)
	}
	return nil
}
