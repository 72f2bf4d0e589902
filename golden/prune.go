package golden

import (
	"context"
	"io/fs"
	"os"
	"path"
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
	workspace workspace.Workspace
	// models select the runs to remove whole. Without any, only orphans go.
	models []string
	files  []string
	// runNames are those of all suites so far, whether selected or not.
	runNames []string
}

// Prune removes the orphans of the named suites (none: of the whole workspace) or,
// given models, all that those runs have. It returns the files, and with dryRun removes none.
func Prune(dir string, suites, models []string, dryRun bool) ([]string, error) {
	found, err := cases.Find(dir, suites...)
	if err != nil {
		return nil, err
	}
	p := &pruning{models: models}
	var opened []*playback.Suite
	for _, loaded := range found {
		s := playback.Open(loaded.Suite)
		opened = append(opened, s)
		p.workspace = s.Workspace
		if err := p.addSuite(s); err != nil {
			return nil, err
		}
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
	if err := checkModelFilter(p.runNames, models); err != nil || dryRun {
		return p.files, err
	}
	return p.files, p.apply()
}

func (p *pruning) addSuite(s *playback.Suite) error {
	if len(p.models) == 0 {
		// Only running the tests shows which of them are gone.
		if _, err := surveyTests(context.Background(), s, nil); err != nil {
			return err
		}
	}
	names, err := s.RunNames()
	if err != nil {
		return err
	}
	p.runNames = append(p.runNames, names...)
	first := len(p.files)
	for _, name := range names {
		if err := p.addRun(s, name); err != nil {
			return err
		}
	}
	tree := workingTree{p.workspace}
	for _, golden := range unmatchedGoldens(tree, s.Name, names) {
		owner := ownerOf(tree, s.Name, golden)
		p.runNames = append(p.runNames, owner)
		if playback.Selects(p.models, owner) {
			p.addGolden(golden)
		}
	}
	if err := p.addEvidence(s); err != nil {
		return err
	}
	return p.addUnusedContexts(s, p.files[first:])
}

func (p *pruning) addRun(s *playback.Suite, name string) error {
	run, err := s.Plan(name)
	if err != nil {
		return err
	}
	golden := workspace.GoldenName(s.Name, name)
	if len(p.models) == 0 {
		if run.IsShadow() && len(run.Slots) == 0 {
			p.addGolden(golden)
		}
		for _, file := range run.Orphans {
			p.files = append(p.files, s.Store.NameOf(run.Folder, file))
		}
		return nil
	}
	followsOne := run.IsShadow() && playback.Selects(p.models, shadow.Followed(name))
	if !playback.Selects(p.models, name) && !followsOne {
		return nil
	}
	if listed := s.Listed(name); listed != nil {
		return listed.Spot.Errorf("the suite lists %s, so it must have a run; remove this entry first", name)
	}
	p.addGolden(golden)
	return p.addFolder(s.Store.Name + "/" + run.Folder)
}

// addUnusedContexts adds the context files that no transcript needs once those files are gone.
func (p *pruning) addUnusedContexts(s *playback.Suite, leaving []string) error {
	doomed := map[string]bool{}
	for _, name := range leaving {
		doomed[p.workspace.Path(name)] = true
	}
	unused, err := s.Store.UnusedContexts(func(path string) bool { return doomed[path] })
	for _, path := range unused {
		p.files = append(p.files, p.workspace.Name(path))
	}
	return err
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
		for folder := filepath.Dir(name); strings.ContainsAny(folder, `/\`); folder = filepath.Dir(folder) {
			if os.Remove(p.workspace.Path(folder)) != nil {
				break // it is not empty
			}
		}
	}
	return nil
}

// addEvidence adds the evidence whose recording is gone, or about to go.
func (p *pruning) addEvidence(s *playback.Suite) error {
	leaving := map[string]bool{}
	for _, name := range p.files {
		leaving[name] = true
	}
	for _, folder := range s.Store.EvidenceFolders() {
		recording := s.Store.NameOf(path.Base(path.Dir(folder)), path.Base(folder)+".json")
		_, err := os.Stat(p.workspace.Path(recording))
		if leaving[recording] || err != nil && len(p.models) == 0 {
			if err := p.addFolder(s.Store.Name + "/" + folder); err != nil {
				return err
			}
		}
	}
	return nil
}
