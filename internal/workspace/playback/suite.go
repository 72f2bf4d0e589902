// Package playback turns a workspace's transcripts into verdicts, and says which are stale.
// It never contacts a model.
package playback

import (
	"fmt"
	"path/filepath"
	"slices"
	"sync"

	"github.com/callpact/callpact/internal/base/filename"
	"github.com/callpact/callpact/internal/base/redact"
	"github.com/callpact/callpact/internal/base/suggest"
	"github.com/callpact/callpact/internal/format/suite"
	"github.com/callpact/callpact/internal/format/transcript"
	"github.com/callpact/callpact/internal/workspace"
)

// Suite is a suite with its transcripts.
type Suite struct {
	*suite.Suite
	Workspace workspace.Workspace
	Store     *transcript.Store
	// Redactor applies the suite's own patterns.
	Redactor *redact.Redactor

	tested *sync.Map
}

// Open pairs a suite in a workspace with its transcripts.
func Open(s *suite.Suite) *Suite {
	w := workspace.Workspace{Root: filepath.Dir(filepath.Dir(s.Dir))}
	store := w.Store(s.Name)
	store.Hide = redact.New(nil, s.Redact)
	if s.HasTests() {
		s = s.WithTests(recordedTests(store))
	}
	return &Suite{Suite: s, Workspace: w, Store: store, Redactor: store.Hide, tested: new(sync.Map)}
}

// Need returns the case with that id.
func (s *Suite) Need(id string) (*suite.Case, error) {
	if c := s.Case(id); c != nil {
		return c, nil
	}
	return nil, s.Spot.Errorf("the suite has no case %q%s", id, suggest.HintOrList(id, s.CaseIDs()))
}

// RunNames returns the sorted names of the runs that are listed or recorded.
func (s *Suite) RunNames() ([]string, error) {
	var names []string
	for _, model := range s.Models {
		names = append(names, model.Name)
	}
	folders, err := s.Store.Folders()
	for _, folder := range folders {
		files, err := s.Store.Files(folder)
		if err != nil {
			return nil, err
		}
		if len(files) == 0 {
			continue
		}
		first := slices.Min(files)
		t, err := transcript.Remains(s.Store.Load(folder, first))
		if err != nil {
			return nil, err
		}
		if filename.Name(t.Model) != folder {
			return nil, s.misplaced(t, folder, first)
		}
		names = append(names, t.Model)
	}
	slices.Sort(names)
	return slices.Compact(names), err
}

func (s *Suite) misplaced(t *transcript.Transcript, folder, file string) error {
	return fmt.Errorf("%s:1:1: this transcript is %s's, and it is in another model's folder; "+
		"move it back to %s, or delete it",
		s.Store.NameOf(folder, file), t.Model, s.Store.NameOf(filename.Name(t.Model), ""))
}

// Selects reports whether one of the typed model names or globs means the run. None selects all.
func Selects(typed []string, run string) bool {
	return suite.Matches(typed, run) || slices.ContainsFunc(typed, func(text string) bool {
		full, _ := suite.ModelName(text)
		return full == run
	})
}
