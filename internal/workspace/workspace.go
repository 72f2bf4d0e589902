// Package workspace finds the cases, transcripts and golden folders, and the suites in them.
package workspace

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/callpact/callpact/internal/base/filename"
	"github.com/callpact/callpact/internal/base/suggest"
	"github.com/callpact/callpact/internal/format/suite"
	"github.com/callpact/callpact/internal/format/transcript"
)

// The workspace's folders, and the extensions of the files in golden.
const (
	Cases           = "cases"
	Transcripts     = "transcripts"
	Golden          = "golden"
	GoldenExtension = ".golden"
	BasisExtension  = ".basis"
)

// Workspace is a folder that holds cases/.
type Workspace struct{ Root string }

// Open returns the workspace at dir or, given "", the nearest from the current folder upward.
func Open(dir string) (Workspace, error) {
	root, err := filepath.Abs(dir)
	if err != nil {
		return Workspace{}, err
	}
	for at := root; ; at = filepath.Dir(at) {
		if info, err := os.Stat(filepath.Join(at, Cases)); err == nil && info.IsDir() {
			return Workspace{at}, nil
		}
		if dir != "" {
			return Workspace{}, fmt.Errorf("%s has no cases folder; "+
				"point --dir at a workspace, or start one there with: callpact init", dir)
		}
		if at == filepath.Dir(at) {
			return Workspace{}, errors.New("no cases folder here or above; " +
				"go to a workspace, name one with --dir, or start one with: callpact init")
		}
	}
}

// OpenOrStart is Open for the verbs that may begin a workspace: failing that, it is dir, or the current folder.
func OpenOrStart(dir string) (Workspace, error) {
	if w, err := Open(dir); err == nil {
		return w, nil
	}
	root, err := filepath.Abs(dir)
	return Workspace{root}, err
}

// CheckSuiteName refuses a name for a new suite that is not safe as a folder on every system.
func CheckSuiteName(name string) error {
	if lower := strings.ToLower(name); filename.Name(lower) != lower {
		return fmt.Errorf("%q cannot name a suite's folder; use letters, digits, dots, hyphens and underscores", name)
	}
	return nil
}

// Path returns the location of a slash-separated name within the workspace.
func (w Workspace) Path(name string) string { return filepath.Join(w.Root, filepath.FromSlash(name)) }

// Name is the reverse of Path.
func (w Workspace) Name(path string) string {
	if relative, err := filepath.Rel(w.Root, path); err == nil {
		return filepath.ToSlash(relative)
	}
	return path
}

// Entries returns the sorted names in a folder of the workspace, without hidden ones.
func (w Workspace) Entries(folder string) []string {
	entries, _ := os.ReadDir(w.Path(folder)) // what is not a folder holds nothing
	var names []string
	for _, entry := range entries {
		if !strings.HasPrefix(entry.Name(), ".") {
			names = append(names, entry.Name())
		}
	}
	return names
}

// CheckReadable reports a folder among those, or directly in them, that is there and cannot be read.
// Entries would take it for an empty one.
func (w Workspace) CheckReadable(folders ...string) error {
	for _, top := range folders {
		for _, name := range append([]string{""}, w.Entries(top)...) {
			if err := w.checkReadable(path.Join(top, name)); err != nil {
				return err
			}
		}
	}
	return nil
}

func (w Workspace) checkReadable(name string) error {
	if _, err := os.Lstat(w.Path(name)); errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	info, err := os.Stat(w.Path(name))
	if err == nil && info.IsDir() {
		_, err = os.ReadDir(w.Path(name))
	}
	if err != nil {
		const remedy = "mend its permissions or its link, or remove it"
		return fmt.Errorf("%s: cannot be read: %w; %s", name, errors.Unwrap(err), remedy)
	}
	return nil
}

// SuiteNames returns the names of all suites.
func (w Workspace) SuiteNames() ([]string, error) {
	if err := w.CheckReadable(Cases); err != nil {
		return nil, err
	}
	var names []string
	for _, name := range w.Entries(Cases) {
		files := w.Entries(Cases + "/" + name)
		if slices.Contains(files, suite.FileName) {
			names = append(names, name)
		} else if near := suggest.Nearest(suite.FileName, files); near != "" {
			return nil, fmt.Errorf("%s/%s/%s: a suite's file is named %s; rename it",
				Cases, name, near, suite.FileName)
		}
	}
	return names, nil
}

// Resolve returns the names of the suites that were typed, as names or paths, or of all if none were.
func (w Workspace) Resolve(typed []string) ([]string, error) {
	all, err := w.SuiteNames()
	if err != nil {
		return nil, err
	}
	if len(all) == 0 {
		return nil, fmt.Errorf("%s holds no suite; add %s/NAME/%s, or start from an example with: callpact init",
			Cases, Cases, suite.FileName)
	}
	if len(typed) == 0 {
		return all, nil
	}
	var names []string
	for _, text := range typed {
		name := filepath.Base(strings.TrimSuffix(text, suite.FileName))
		if !slices.Contains(all, name) {
			return nil, fmt.Errorf("there is no suite %q%s", text, suggest.HintOrList(name, all))
		}
		names = append(names, name)
	}
	slices.Sort(names)
	return slices.Compact(names), nil
}

// Store returns a suite's transcripts.
func (w Workspace) Store(suiteName string) *transcript.Store {
	name := Transcripts + "/" + suiteName
	return &transcript.Store{Dir: w.Path(name), Name: name}
}

// GoldenName returns the name of a run's golden.
func GoldenName(suiteName, run string) string {
	return Golden + "/" + suiteName + "/" + filename.Name(run) + GoldenExtension
}

// BasisName returns the name of the basis that goes with a golden.
func BasisName(goldenName string) string {
	return strings.TrimSuffix(goldenName, GoldenExtension) + BasisExtension
}
