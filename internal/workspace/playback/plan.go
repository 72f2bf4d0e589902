package playback

import (
	"os"
	"slices"
	"strings"
	"sync"

	"github.com/callpact/callpact/internal/base/filename"
	"github.com/callpact/callpact/internal/format/goldenfile"
	"github.com/callpact/callpact/internal/format/suite"
	"github.com/callpact/callpact/internal/format/transcript"
	"github.com/callpact/callpact/internal/shadow"
)

// Run is one model's recordings of a suite.
type Run struct {
	*Suite
	Name, Folder string
	// Slots are sorted by case id and sample.
	Slots []Slot
	// Orphans are the files that belong to no case that the run covers.
	Orphans []string
	// HasRenamed says that the plan found a transcript under a case's former id.
	HasRenamed bool

	// contextCauses remembers the causes of each context, since thousands of transcripts share one.
	contextCauses sync.Map
	// followed is nil unless the run is a shadow.
	followed *followed
}

// Slot is the place of one transcript.
type Slot struct {
	Case   *suite.Case
	Sample int
	// File is "" if the transcript is missing.
	File string
}

// Renamed reports whether the transcript still has the name of the case's former id.
func (s Slot) Renamed() bool {
	return s.File != "" && s.File != transcript.FileName(s.Case.ID, s.Sample)
}

// Plan pairs a run's transcripts with the suite's cases.
func (s *Suite) Plan(name string) (*Run, error) {
	r := &Run{Suite: s, Name: name, Folder: filename.Name(name), Slots: make([]Slot, 0, len(s.Cases))}
	files, err := s.Store.Files(r.Folder)
	if err != nil {
		return nil, err
	}
	byFirstFile := make(map[string]int, len(s.Cases))
	for i := range s.Cases {
		if c := &s.Cases[i]; s.Covers(name, c) {
			byFirstFile[transcript.FileName(c.ID, 1)] = len(r.Slots)
			r.Slots = append(r.Slots, Slot{Case: c, Sample: 1})
		}
	}
	for _, file := range files {
		first, sample := transcript.ParseFileName(file)
		if index, known := byFirstFile[first]; known {
			r.fill(index, sample, file)
		} else {
			r.Orphans = append(r.Orphans, file)
		}
	}
	slices.Sort(r.Orphans)
	if err := r.adoptRenamed(); err != nil {
		return nil, err
	}
	r.SortSlots()
	if shadow.Is(name) {
		return r, r.keepToFollowed()
	}
	return r, nil
}

// For returns the run as a case is offered it, without its slots. For most cases, that is the run itself.
func (r *Run) For(c *suite.Case) *Run {
	offered := r.Suite.Suite.For(c)
	if offered == r.Suite.Suite {
		return r
	}
	narrowed := *r.Suite
	narrowed.Suite = offered
	return &Run{Suite: &narrowed, Name: r.Name, Folder: r.Folder}
}

// Only returns the run with the slots of one case, which takes the place of the suite's with that id.
func (r *Run) Only(c *suite.Case) *Run {
	only := &Run{Suite: r.Suite, Name: r.Name, Folder: r.Folder}
	i, _ := slices.BinarySearchFunc(r.Slots, c.ID, func(slot Slot, id string) int {
		return strings.Compare(slot.Case.ID, id)
	})
	for ; i < len(r.Slots) && r.Slots[i].Case.ID == c.ID; i++ {
		only.Slots = append(only.Slots, Slot{Case: c, Sample: r.Slots[i].Sample, File: r.Slots[i].File})
	}
	return only
}

// SortSlots puts the slots in order.
func (r *Run) SortSlots() {
	slices.SortFunc(r.Slots, func(a, b Slot) int { return a.Key().Compare(b.Key()) })
}

func (r *Run) fill(index, sample int, file string) {
	if sample == 1 {
		r.Slots[index].File = file
	} else {
		r.Slots = append(r.Slots, Slot{r.Slots[index].Case, sample, file})
	}
}

// adoptRenamed gives a case that has no transcript the orphan that answered the same task.
func (r *Run) adoptRenamed() error {
	if len(r.Orphans) == 0 {
		return nil
	}
	waiting := map[string][]int{}
	for i, slot := range r.Slots {
		if slot.File == "" {
			task := r.Task(slot.Case, r.Name == suite.ScriptModel).Fingerprint()
			waiting[task] = append(waiting[task], i)
		}
	}
	adopted := map[string]int{}
	var left []string
	for _, file := range r.Orphans { // a first sample sorts before its others
		t, err := transcript.Remains(r.Load(file))
		if err != nil {
			return err
		}
		first, sample := transcript.ParseFileName(file)
		if task := t.Task.Fingerprint(); sample == 1 && len(waiting[task]) > 0 {
			adopted[first] = waiting[task][0]
			waiting[task] = waiting[task][1:]
		}
		if index, ok := adopted[first]; ok {
			r.fill(index, sample, file)
			r.HasRenamed = true
		} else {
			left = append(left, file)
		}
	}
	r.Orphans = left
	return nil
}

// Load reads one of the run's transcripts.
func (r *Run) Load(file string) (*transcript.Transcript, error) {
	t, err := r.Store.Load(r.Folder, file)
	if err == nil && t.Model != r.Name {
		return nil, r.misplaced(t, r.Folder, file)
	}
	return t, err
}

// MoveRenamed gives the transcripts of renamed cases their new names, where it is ready for that.
func (r *Run) MoveRenamed(ready func(Slot) bool) error {
	for i, slot := range r.Slots {
		if !slot.Renamed() || !ready(slot) {
			continue
		}
		file := transcript.FileName(slot.Case.ID, slot.Sample)
		if err := os.Rename(r.Store.Path(r.Folder, slot.File), r.Store.Path(r.Folder, file)); err != nil {
			return err
		}
		r.Slots[i].File = file
	}
	return nil
}

// IsImported reports whether all of the run came from another tool's recordings.
func (r *Run) IsImported() (imported bool, err error) {
	for _, slot := range r.Slots {
		if slot.File == "" {
			continue
		}
		t, err := transcript.Remains(r.Load(slot.File))
		if err != nil || t.Origin != transcript.Imported {
			return false, err
		}
		imported = true
	}
	return imported, nil
}

// Key returns the slot's key in a golden.
func (s Slot) Key() goldenfile.Key { return goldenfile.Key{Case: s.Case.ID, Sample: s.Sample} }

// Label returns a run's name, and says so if it is scripted.
func Label(run string) string {
	if run == suite.ScriptModel {
		return run + " (scripted)"
	}
	return run
}

// Recording returns the slot with that key, and whether it has a transcript.
func (r *Run) Recording(key goldenfile.Key) (Slot, bool) {
	compare := func(slot Slot, key goldenfile.Key) int { return slot.Key().Compare(key) }
	i, found := slices.BinarySearchFunc(r.Slots, key, compare)
	if !found {
		return Slot{}, false
	}
	return r.Slots[i], r.Slots[i].File != ""
}
