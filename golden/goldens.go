package golden

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os/exec"
	"path"
	"slices"
	"strings"

	"github.com/callpact/callpact/internal/base/source"
	"github.com/callpact/callpact/internal/format/goldenfile"
	"github.com/callpact/callpact/internal/format/suite"
	"github.com/callpact/callpact/internal/run/playback"
	"github.com/callpact/callpact/internal/run/workspace"
)

// goldens is where the goldens to compare with are. Names are the workspace's.
type goldens interface {
	list(folder string) []string
	// read gives nil for a file that is not there.
	read(name string) (*source.File, error)
}

func openGoldens(ctx context.Context, w workspace.Workspace, base string) (goldens, error) {
	if base == "" {
		return workingTree{w}, nil
	}
	r := &revision{ctx: ctx, root: w.Root, typed: base}
	commit, err := r.git("rev-parse", "--verify", "--end-of-options", base+"^{commit}")
	if err != nil {
		return nil, fmt.Errorf("--base %s: %w; name a revision that this clone has, and in CI fetch it first (fetch-depth: 0)", base, err)
	}
	r.commit = strings.TrimSpace(commit)
	listing, err := r.git("ls-tree", "-r", "-z", "--name-only", r.commit, "--", workspace.Golden, workspace.Cases)
	r.names = strings.Split(listing, "\x00")
	return r, err
}

type workingTree struct{ workspace.Workspace }

func (w workingTree) list(folder string) []string { return w.Entries(folder) }

func (w workingTree) read(name string) (*source.File, error) {
	file, err := source.Read(w.Path(name), name)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	return file, err
}

type revision struct {
	ctx                 context.Context
	root, typed, commit string
	names               []string
}

func (r *revision) git(args ...string) (string, error) {
	command := exec.CommandContext(r.ctx, "git", args...)
	command.Dir = r.root
	out, err := command.Output()
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		err = fmt.Errorf("git says %q", strings.TrimSpace(string(exit.Stderr)))
	}
	return string(out), err
}

func (r *revision) list(folder string) (names []string) {
	for _, name := range r.names {
		if path.Dir(name) == folder {
			names = append(names, path.Base(name))
		}
	}
	return names
}

func (r *revision) read(name string) (*source.File, error) {
	if !slices.Contains(r.names, name) {
		return nil, nil
	}
	text, err := r.git("cat-file", "blob", r.commit+":./"+name)
	if err != nil {
		return nil, fmt.Errorf("%s:%s: cannot be read: %w", r.typed, name, err)
	}
	return source.Decode(r.typed+":"+name, text)
}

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
		if strings.HasSuffix(name, workspace.GoldenExtension) && !slices.ContainsFunc(runs, func(run string) bool { return workspace.GoldenName(suiteName, run) == name }) {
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

// goldensOfGoneSuites returns the goldens at a revision whose suite is not among those. In the working tree they are orphans.
func goldensOfGoneSuites(from goldens, suites []*playback.Suite) (names []string) {
	base, isRevision := from.(*revision)
	if !isRevision {
		return nil
	}
	for _, name := range base.names {
		isKept := func(s *playback.Suite) bool { return path.Dir(name) == workspace.Golden+"/"+s.Name }
		if isGolden, _ := path.Match(workspace.Golden+"/*/*"+workspace.GoldenExtension, name); isGolden && !slices.ContainsFunc(suites, isKept) {
			names = append(names, name)
		}
	}
	return names
}

// selectedGoldens returns those of the named goldens that pin something which the filters select.
func selectedGoldens(from goldens, names []string, options Options) []string {
	if len(options.Models)+len(options.Cases) == 0 {
		return names
	}
	return slices.DeleteFunc(slices.Clone(names), func(name string) bool {
		g, _ := readGolden(from, name) // one that cannot be read is no run's
		isSelected := func(e goldenfile.Entry) bool { return suite.Matches(options.Cases, e.Case) }
		return g == nil || !playback.Selects(options.Models, g.Model) || !slices.ContainsFunc(g.Entries, isSelected)
	})
}
