package transcripts

import (
	"fmt"
	"maps"
	"regexp"
	"slices"

	"github.com/callpact/callpact/internal/base/filename"
	"github.com/callpact/callpact/internal/format/suite"
	"github.com/callpact/callpact/internal/format/transcript"
)

// fate is what an import does with a conversation.
type fate int

const (
	undecided fate = iota
	added
	// known is one that the run holds already, and grown one whose beginning it holds.
	known
	grown
)

// place gives each conversation its fate, and an id under which it takes nothing from another.
func (im *importer) place() error {
	byModel := map[string][]*imported{}
	for _, c := range im.conversations {
		byModel[c.Model] = append(byModel[c.Model], c)
	}
	for _, model := range slices.Sorted(maps.Keys(byModel)) {
		r, err := im.openRun(model)
		if err != nil {
			return err
		}
		if err := r.place(byModel[model]); err != nil {
			return err
		}
	}
	return nil
}

// importedRun is one model's part of the suite.
type importedRun struct {
	// suite may be nil.
	suite  *suite.Suite
	store  *transcript.Store
	folder string
	// taken holds the names of its files, and of those that this import will write.
	taken map[string]bool
	// namesakes are the ids of its cases, by the id that each may have come with.
	namesakes map[string][]string
	// lastNumber is the highest that was tried after each id.
	lastNumber map[string]int
}

// numberedID is one that was repeated.
var numberedID = regexp.MustCompile(`(?s)^(.+)-\d+$`)

func (im *importer) openRun(model string) (*importedRun, error) {
	r := &importedRun{
		suite:      im.into,
		store:      im.transcripts(),
		folder:     filename.Name(model),
		taken:      map[string]bool{},
		namesakes:  map[string][]string{},
		lastNumber: map[string]int{},
	}
	files, err := r.store.Files(r.folder)
	if err != nil {
		return nil, err
	}
	for _, file := range files {
		r.taken[file] = true
	}
	waiting, err := im.waitingCases()
	if im.into != nil {
		waiting = append(im.into.CaseIDs(), waiting...)
	}
	for _, id := range waiting {
		if match := numberedID.FindStringSubmatch(id); match != nil && r.has(id) {
			r.namesakes[match[1]] = append(r.namesakes[match[1]], id)
		}
	}
	return r, err
}

func (r *importedRun) has(id string) bool { return r.taken[transcript.FileName(id, 1)] }

func (r *importedRun) place(conversations []*imported) error {
	if err := r.recognise(conversations); err != nil {
		return err
	}
	// Ids that are free go first, so that no repeated one takes them.
	for _, c := range conversations {
		if c.fate == undecided && !r.has(c.id) {
			r.add(c, c.id)
		}
	}
	for _, c := range conversations {
		if c.fate == undecided {
			r.add(c, r.freeID(c))
		}
	}
	return nil
}

func (r *importedRun) add(c *imported, id string) {
	c.id = id
	c.fate = added
	r.taken[transcript.FileName(id, 1)] = true
}

// freeID numbers a repeated id. It shares a case that the suite has only if that asks the same.
func (r *importedRun) freeID(c *imported) string {
	for {
		r.lastNumber[c.id] = max(r.lastNumber[c.id], 1) + 1
		id := fmt.Sprintf("%s-%d", c.id, r.lastNumber[c.id])
		if r.has(id) {
			continue
		}
		if r.suite == nil || r.suite.Case(id) == nil || r.suite.Case(id).Prompt == c.Task.Get("prompt").Str() {
			return id
		}
	}
}
