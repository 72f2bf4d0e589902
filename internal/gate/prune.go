package gate

import (
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/callpact/callpact/internal/run/playback"
	"github.com/callpact/callpact/internal/run/workspace"
)

// Pruning is a list of files to remove.
type Pruning struct {
	// Files are the workspace's names for them.
	Files     []string
	workspace workspace.Workspace
}

// PlanPrune lists the orphans of the named suites (none: of the whole workspace) or,
// given models, all that those runs have.
func PlanPrune(w workspace.Workspace, typed, models []string) (*Pruning, error) {
	suites, err := w.Suites(typed)
	if err != nil {
		return nil, err
	}
	p := &Pruning{workspace: w}
	var allRuns []string
	for _, s := range suites {
		names, err := p.addSuite(playback.Open(w, s), models)
		if err != nil {
			return nil, err
		}
		allRuns = append(allRuns, names...)
	}
	if len(typed)+len(models) == 0 {
		for _, folder := range strayFolders(w, suites) {
			if err := p.addFolder(folder); err != nil {
				return nil, err
			}
		}
	}
	slices.Sort(p.Files)
	p.Files = slices.Compact(p.Files)
	return p, checkModelFilter(allRuns, models)
}

func (p *Pruning) addSuite(s *playback.Suite, models []string) ([]string, error) {
	names, err := s.RunNames()
	if err != nil {
		return nil, err
	}
	tree, first := workingTree{p.workspace}, len(p.Files)
	for _, name := range names {
		run, err := s.Plan(name)
		switch listed := s.Listed(name); {
		case err != nil:
			return nil, err
		case len(models) == 0:
			for _, file := range run.Orphans {
				p.Files = append(p.Files, s.Store.NameOf(run.Folder, file))
			}
		case !playback.Selects(models, name):
		case listed != nil:
			return nil, listed.Spot.Errorf("the suite lists %s, so it must have a run; remove this entry first", name)
		default:
			p.addGolden(workspace.GoldenName(s.Name, name))
			if err := p.addFolder(s.Store.Name + "/" + run.Folder); err != nil {
				return nil, err
			}
		}
	}
	for _, golden := range unmatchedGoldens(tree, s.Name, names) {
		owner := ownerOf(tree, s.Name, golden)
		if names = append(names, owner); playback.Selects(models, owner) {
			p.addGolden(golden)
		}
	}
	doomed := map[string]bool{}
	for _, name := range p.Files[first:] {
		doomed[p.workspace.Path(name)] = true
	}
	unused, err := s.Store.UnusedContexts(func(path string) bool { return doomed[path] })
	for path := range maps.Values(unused) {
		p.Files = append(p.Files, p.workspace.Name(path))
	}
	return names, err
}

func (p *Pruning) addGolden(golden string) {
	for _, name := range []string{golden, workspace.BasisName(golden)} {
		if _, err := os.Stat(p.workspace.Path(name)); err == nil {
			p.Files = append(p.Files, name)
		}
	}
}

// addFolder adds the files below a folder that are of callpact's own kinds, and spares any other.
func (p *Pruning) addFolder(folder string) error {
	return filepath.WalkDir(p.workspace.Path(folder), func(path string, entry fs.DirEntry, err error) error {
		ours := []string{".json"}
		if strings.HasPrefix(folder, workspace.Golden) {
			ours = []string{workspace.GoldenExtension, workspace.BasisExtension}
		}
		if err == nil && !entry.IsDir() && slices.Contains(ours, filepath.Ext(path)) {
			p.Files = append(p.Files, p.workspace.Name(path))
		}
		return err
	})
}

// Apply removes the files, and the folders that this leaves empty.
func (p *Pruning) Apply() error {
	for _, name := range p.Files {
		if err := os.Remove(p.workspace.Path(name)); err != nil {
			return err
		}
		for folder := filepath.Dir(name); strings.ContainsAny(folder, `/\`) && os.Remove(p.workspace.Path(folder)) == nil; {
			folder = filepath.Dir(folder)
		}
	}
	return nil
}
