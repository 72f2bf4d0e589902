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
		ids := run.Acceptable()
		if choose != nil {
			chosen, err := choose(run.Suite.Name, run.Model, slices.Clone(ids))
			if err != nil {
				return err
			}
			ids = among(ids, chosen)
		}
		if err := accept(run, ids); err != nil {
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

// among returns the ids that were chosen.
func among(ids, chosen []string) []string {
	slices.Sort(chosen)
	return slices.DeleteFunc(ids, func(id string) bool {
		_, found := slices.BinarySearch(chosen, id)
		return !found
	})
}

// accept writes a run's golden and its basis, and gives renamed cases' transcripts their new names.
func accept(r *outcome.Run, ids []string) error {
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
	g := current.Accepted(ids)
	if g == nil {
		return nil
	}
	// A golden in an earlier format stays as it is until something changes.
	if len(ids) > 0 || r.WrongTally {
		if err := atomicfile.Write(tree.Path(r.Golden), g.String()); err != nil {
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
	for _, samples := range r.Answered() {
		if held[samples[0].Case] {
			continue
		}
		pinned := g.SamplesOf(samples[0].Case)
		equal := func(old, now int) bool { return pinned[old].Equal(&samples[now].Entry) }
		inPlace := func(old, now int) bool { return pinned[old].Key == samples[now].Key && equal(old, now) }
		for _, p := range pairUp(len(pinned), len(samples), inPlace, equal) {
			if p.old >= 0 && p.now >= 0 {
				basis[pinned[p.old].Key] = *samples[p.now].Basis
			}
		}
	}
	if text := basis.Render(causes.today()); text != tree.text(name) {
		return atomicfile.Write(tree.Path(name), text)
	}
	return nil
}
