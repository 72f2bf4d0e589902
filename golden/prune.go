package golden

import (
	"context"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/callpact/callpact/cases"
	"github.com/callpact/callpact/internal/shadow"
	"github.com/callpact/callpact/internal/workspace"
	"github.com/callpact/callpact/internal/workspace/playback"
)

// pruning is a list of files to remove, by the workspace's names for them.
type pruning struct {
	files     []string
	workspace workspace.Workspace
}

// Prune removes the orphans of the named suites (none: of the whole workspace) or,
// given models, all that those runs have. It returns the files, and with dryRun removes none.
func Prune(dir string, suites, models []string, dryRun bool) ([]string, error) {
	found, err := cases.Find(dir, suites...)
	if err != nil {
		return nil, err
	}
	p := &pruning{}
	var allRuns []string
	var opened []*playback.Suite
	for _, loaded := range found {
		s := playback.Open(loaded.Suite)
		p.workspace, opened = s.Workspace, append(opened, s)
		if len(models) == 0 {
			if _, err := surveyTests(context.Background(), s, nil); err != nil {
				return nil, err
			}
		}
		names, err := p.addSuite(s, models)
		if err != nil {
			return nil, err
		}
		allRuns = append(allRuns, names...)
	}
	if len(suites)+len(models) == 0 {
		for _, folder := range strayFolders(p.workspace, opened) {
			if err := p.addFolder(folder); err != nil {
				return nil, err
			}
		}
	}
	slices.Sort(p.files)
	p.files = slices.Compact(p.files)
	if err := checkModelFilter(allRuns, models); err != nil || dryRun {
		return p.files, err
	}
	return p.files, p.apply()
}

func (p *pruning) addSuite(s *playback.Suite, models []string) ([]string, error) {
	names, err := s.RunNames()
	if err != nil {
		return nil, err
	}
	tree, first := workingTree{p.workspace}, len(p.files)
	for _, name := range names {
		run, err := s.Plan(name)
		_, shadowed := shadow.Split(name)
		switch listed := s.Listed(name); {
		case err != nil:
			return nil, err
		case len(models) == 0:
			if shadowed != "" && len(run.Slots) == 0 {
				p.addGolden(workspace.GoldenName(s.Name, name))
			}
			for _, file := range run.Orphans {
				p.files = append(p.files, s.Store.NameOf(run.Folder, file))
			}
		case !playback.Selects(models, name) && (shadowed == "" || !playback.Selects(models, shadowed)): // a shadow goes with its run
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
	for _, name := range p.files[first:] {
		doomed[p.workspace.Path(name)] = true
	}
	unused, err := s.Store.UnusedContexts(func(path string) bool { return doomed[path] })
	for path := range maps.Values(unused) {
		p.files = append(p.files, p.workspace.Name(path))
	}
	return names, err
}

func (p *pruning) addGolden(golden string) {
	for _, name := range []string{golden, workspace.BasisName(golden)} {
		if _, err := os.Stat(p.workspace.Path(name)); err == nil {
			p.files = append(p.files, name)
		}
	}
}

// addFolder adds the files below a folder that are of callpact's own kinds, and spares any other.
func (p *pruning) addFolder(folder string) error {
	return filepath.WalkDir(p.workspace.Path(folder), func(path string, entry fs.DirEntry, err error) error {
		ours := []string{".json"}
		if strings.HasPrefix(folder, workspace.Golden) {
			ours = []string{workspace.GoldenExtension, workspace.BasisExtension}
		}
		if err == nil && !entry.IsDir() && slices.Contains(ours, filepath.Ext(path)) {
			p.files = append(p.files, p.workspace.Name(path))
		}
		return err
	})
}

// apply removes the files, and the folders that this leaves empty.
func (p *pruning) apply() error {
	for _, name := range p.files {
		if err := os.Remove(p.workspace.Path(name)); err != nil {
			return err
		}
		for folder := filepath.Dir(name); strings.ContainsAny(folder, `/\`) && os.Remove(p.workspace.Path(folder)) == nil; {
			folder = filepath.Dir(folder)
		}
	}
	return nil
}
