package golden

import (
	"errors"
	"fmt"
	"maps"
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
		if run.HasGolden && run.Pinned == nil || slices.ContainsFunc(run.Cases, func(c outcome.Case) bool { return !c.Missing && c.Basis == nil }) {
			return errors.New("this replay kept too little to accept its changes; set Options.Accepting")
		}
		keys := run.Acceptable()
		if choose != nil {
			chosen, err := choose(run.Suite.Name, run.Model, goldenfile.Names(keys))
			if err != nil {
				return err
			}
			slices.Sort(chosen)
			keys = slices.DeleteFunc(keys, func(key goldenfile.Key) bool {
				_, found := slices.BinarySearch(chosen, key.String())
				return !found
			})
		}
		if err := accept(run, keys); err != nil {
			return err
		}
	}
	return nil
}

// accept writes a run's golden and its basis, and gives renamed cases' transcripts their new names.
func accept(r *outcome.Run, keys []goldenfile.Key) error {
	// Another accept may have written since the replay, or be about to. Where no lock can be had, only the first is seen.
	if unlock, err := lockedfile.MutexAt(filepath.Join(os.TempDir(), fmt.Sprintf("callpact-accept-%d.lock", os.Getuid()))).Lock(); err == nil {
		defer unlock()
	}
	w, current := r.Plan.Workspace, *r
	var err error
	if current.Pinned, err = readGolden(workingTree{w}, r.Golden); err != nil {
		return err
	}
	g := current.Accepted(keys)
	if g == nil {
		return nil
	}
	// A case that is left behind keeps its basis, so that its change still has its cause.
	causes := newCauses(r.Suite, workingTree{w}, workspace.BasisName(r.Golden))
	basis, held := goldenfile.Basis{}, r.Held()
	maps.Copy(basis, causes.basis())
	maps.DeleteFunc(basis, func(key goldenfile.Key, _ goldenfile.CaseBasis) bool { return g.Find(key) == nil })
	for _, c := range r.Cases {
		if pinned := g.Find(c.Key); pinned != nil && !held[c.Key] && pinned.Equal(&c.Entry) {
			basis[c.Key] = *c.Basis
		}
	}
	if err := rewrite(w, r.Golden, g.String()); err != nil {
		return err
	}
	if err := rewrite(w, workspace.BasisName(r.Golden), basis.Render(causes.today())); err != nil {
		return err
	}
	return r.Plan.MoveRenamed(func(slot playback.Slot) bool { return g.Find(slot.Key()) != nil })
}

// rewrite leaves alone a file that says the same, whatever line ends a checkout gave it.
func rewrite(w workspace.Workspace, name, text string) error {
	if file, _ := (workingTree{w}).read(name); file != nil && file.Text == text {
		return nil
	}
	return atomicfile.Write(w.Path(name), text)
}
