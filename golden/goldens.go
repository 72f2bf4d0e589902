package golden

import (
	"context"
	"errors"
	"io/fs"
	"path"
	"slices"
	"strings"

	"github.com/callpact/callpact/internal/base/source"
	"github.com/callpact/callpact/internal/format/goldenfile"
	"github.com/callpact/callpact/internal/format/suite"
	"github.com/callpact/callpact/internal/workspace"
	"github.com/callpact/callpact/internal/workspace/playback"
)

// goldens is where the goldens to compare with are. Names are the workspace's.
type goldens interface {
	list(folder string) []string
	// read gives nil for a file that is not there.
	read(name string) (*source.File, error)
	readIn(encoding source.Encoding, name string) (*source.File, error)
	close()
}

func openGoldens(ctx context.Context, w workspace.Workspace, base string) (goldens, error) {
	if base == "" {
		return workingTree{w}, nil
	}
	return openRevision(ctx, w.Root, base)
}

type workingTree struct{ workspace.Workspace }

func (w workingTree) list(folder string) []string { return w.Entries(folder) }

func (w workingTree) read(name string) (*source.File, error) {
	return w.readIn(source.Encoding{}, name)
}

func (w workingTree) readIn(encoding source.Encoding, name string) (*source.File, error) {
	file, err := encoding.Read(w.Path(name), name)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	return file, err
}

// text returns a file without the line ends that a checkout gave it, or "" if it cannot be read.
func (w workingTree) text(name string) string {
	if file, _ := w.read(name); file != nil {
		return file.Text
	}
	return ""
}

func (workingTree) close() {}

func readGolden(from goldens, name string) (*goldenfile.Golden, error) {
	file, err := from.read(name)
	if file == nil {
		return nil, err
	}
	return goldenfile.Parse(file)
}

// unmatchedGoldens returns a suite's goldens that belong to none of those runs.
func unmatchedGoldens(from goldens, suiteName string, runs []string) (names []string) {
	folder := workspace.Golden + "/" + suiteName
	for _, file := range from.list(folder) {
		name := folder + "/" + file
		owns := func(run string) bool { return workspace.GoldenName(suiteName, run) == name }
		if strings.HasSuffix(name, workspace.GoldenExtension) && !slices.ContainsFunc(runs, owns) {
			names = append(names, name)
		}
	}
	return names
}

// ownerOf returns the run that a golden says it is of, or "" if it is not that run's file.
func ownerOf(from goldens, suiteName, name string) string {
	if g, _ := readGolden(from, name); g != nil && workspace.GoldenName(suiteName, g.Model) == name {
		return g.Model
	}
	return ""
}

// goldensOfGoneSuites returns the goldens at a revision whose suite is not among those. In the working tree
// they are orphans.
func goldensOfGoneSuites(from goldens, suites []*playback.Suite) (names []string) {
	base, isRevision := from.(*revision)
	if !isRevision {
		return nil
	}
	for _, name := range base.names {
		isKept := func(s *playback.Suite) bool { return path.Dir(name) == workspace.Golden+"/"+s.Name }
		isGolden, _ := path.Match(workspace.Golden+"/*/*"+workspace.GoldenExtension, name)
		if isGolden && !slices.ContainsFunc(suites, isKept) {
			names = append(names, name)
		}
	}
	return names
}

// selectedGoldens returns those of the named goldens that pin something which the filters select.
func selectedGoldens(from goldens, names []string, options Options) []string {
	if !options.isFiltered() {
		return names
	}
	return slices.DeleteFunc(slices.Clone(names), func(name string) bool {
		g, _ := readGolden(from, name) // one that cannot be read is no run's
		isSelected := func(e goldenfile.Entry) bool { return suite.Matches(options.Cases, e.Case) }
		return g == nil || !playback.Selects(options.Models, g.Model) || !slices.ContainsFunc(g.Entries, isSelected)
	})
}
