package transcript

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"github.com/callpact/callpact/internal/base/atomicfile"
	"github.com/callpact/callpact/internal/base/filename"
	"github.com/callpact/callpact/internal/base/source"
	"github.com/callpact/callpact/internal/base/value"
)

// evidenceFolder holds, by run and case, the answers that `record --confirm` gathered.
const evidenceFolder = "_evidence"

const inquiryFile = "inquiry.json"

// Side is which version of a suite an answer was asked of.
type Side string

// The sides.
const (
	OldSide Side = "old"
	NewSide Side = "new"
)

// Inquiry says what a case's evidence was gathered for.
type Inquiry struct {
	// Old and New are the fingerprints of the case's recordings on each side.
	Old, New string
	// Suspects is how many of the run's cases had got worse, and MaxSamples the cap on each side.
	Suspects, MaxSamples int
	// Obstacle says why no answers could be gathered, if so.
	Obstacle string
}

// Evidence is the fresh answers of one case.
type Evidence struct {
	store  *Store
	folder string
}

// EvidenceFolder returns the folder of a run's evidence, within the store.
func EvidenceFolder(run string) string { return evidenceFolder + "/" + filename.Name(run) }

// Evidence returns that of a case in a run, which may be empty.
func (s *Store) Evidence(run, caseID string) Evidence {
	return Evidence{s, EvidenceFolder(run) + "/" + filename.Name(caseID)}
}

// Folder is its folder, within the store.
func (e Evidence) Folder() string { return e.folder }

// Inquiry is zero where there is none that can be read, as after a merge.
func (e Evidence) Inquiry() Inquiry {
	file, err := source.Read(e.store.Path(e.folder, inquiryFile), inquiryFile)
	if err != nil {
		return Inquiry{}
	}
	_, root, err := open(file, nil)
	if err != nil {
		return Inquiry{}
	}
	return Inquiry{
		Old:        root.Get("old").Str(),
		New:        root.Get("new").Str(),
		Suspects:   root.Get("suspects").IntOr(1),
		MaxSamples: root.Get("max_samples").IntOr(0),
		Obstacle:   root.Get("obstacle").Str(),
	}
}

// Open writes the inquiry. It drops the answers of one that was about other recordings.
func (e Evidence) Open(inquiry Inquiry) error {
	if earlier := e.Inquiry(); earlier.Old != inquiry.Old || earlier.New != inquiry.New {
		if err := e.Remove(); err != nil {
			return err
		}
	}
	document := value.NewObject(
		"callpact", Version,
		"old", inquiry.Old,
		"new", inquiry.New,
		"suspects", inquiry.Suspects,
		"max_samples", inquiry.MaxSamples,
		"obstacle", value.UnlessZero(e.store.Hide.Printing().Text(inquiry.Obstacle)),
	)
	return atomicfile.Write(e.store.Path(e.folder, inquiryFile), document.Indented(everyLevel)+"\n")
}

func answerFile(side Side, number int) string { return fmt.Sprintf("%s-%d%s", side, number, extension) }

// Answer returns a side's answer, counted from 1, or nil if there is none that can be read.
func (e Evidence) Answer(side Side, number int) *Transcript {
	t, _ := e.store.Load(e.folder, answerFile(side, number))
	return t
}

// Add stores a side's answer.
func (e Evidence) Add(side Side, number int, t *Transcript) error {
	return e.store.write(t, e.store.Path(e.folder, answerFile(side, number)))
}

// Remove deletes it all, and the folders that this leaves empty.
func (e Evidence) Remove() error {
	folder := filepath.Join(e.store.Dir, e.folder)
	err := os.RemoveAll(folder)
	if os.Remove(filepath.Dir(folder)) == nil {
		_ = os.Remove(filepath.Join(e.store.Dir, evidenceFolder)) // it may hold another run's
	}
	return err
}

// EvidenceFolders returns the folder of each case that has any, within the store.
func (s *Store) EvidenceFolders() []string {
	folders, _ := fs.Glob(os.DirFS(s.Dir), evidenceFolder+"/*/*") // the pattern is valid
	return folders
}

// each visits the file of every transcript, evidence included.
func (s *Store) each(visit func(folder, file string) error) error {
	runs, err := s.Folders()
	if err != nil {
		return err
	}
	for i, folder := range slices.Concat(runs, s.EvidenceFolders()) {
		files, err := s.Files(folder)
		if err != nil {
			return err
		}
		for _, file := range files {
			if i >= len(runs) && file == inquiryFile {
				continue
			}
			if err := visit(folder, file); err != nil {
				return err
			}
		}
	}
	return nil
}
