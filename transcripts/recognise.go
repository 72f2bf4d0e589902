package transcripts

import (
	"fmt"
	"slices"

	"github.com/callpact/callpact/internal/format/transcript"
	"github.com/callpact/callpact/internal/workspace/recorded"
)

// earlier is a conversation that an earlier import stored.
type earlier struct {
	id string
	// isClaimed is set once one of today's conversations is known to be it.
	isClaimed bool
}

// moment is a conversation under an id, as it stood after some event.
type moment struct{ id, fingerprint string }

// earlierImports finds stored conversations by how they end, and by each way that they begin.
type earlierImports struct{ endings, beginnings map[moment][]*earlier }

// recognise finds the conversations that the run holds already, whole or in part. A stored one stands for only one.
func (r *importedRun) recognise(conversations []*imported) error {
	stored, err := r.readEarlier(conversations)
	if err != nil {
		return err
	}
	for _, c := range conversations {
		c.claim(stored.endings, c.course.whole(), known)
	}
	for _, c := range conversations {
		for _, fingerprint := range slices.Backward(c.course[1:]) {
			c.claim(stored.endings, fingerprint, grown)
		}
	}
	for _, c := range conversations {
		// An older export has only the beginning of what is stored.
		if longer := stored.beginnings[moment{c.id, c.course.whole()}]; c.fate == undecided && len(longer) > 0 {
			c.id = longer[0].id
			c.fate = known
		}
	}
	return nil
}

func (c *imported) claim(endings map[moment][]*earlier, fingerprint string, as fate) {
	at := moment{c.id, fingerprint}
	for c.fate == undecided && len(endings[at]) > 0 {
		next := endings[at][0]
		endings[at] = endings[at][1:]
		if !next.isClaimed {
			next.isClaimed = true
			c.id = next.id
			c.fate = as
		}
	}
}

// readEarlier reads the transcripts that came with the ids which today's conversations have.
func (r *importedRun) readEarlier(conversations []*imported) (earlierImports, error) {
	stored := earlierImports{map[moment][]*earlier{}, map[moment][]*earlier{}}
	seen := map[string]bool{}
	byID := map[string]*earlier{}
	for _, c := range conversations {
		if seen[c.id] || !r.has(c.id) {
			continue
		}
		seen[c.id] = true
		for _, id := range append([]string{c.id}, r.namesakes[c.id]...) {
			held, err := r.storedCourse(id)
			if err != nil {
				return stored, err
			}
			if byID[id] == nil {
				byID[id] = &earlier{id: id}
			}
			stored.add(c.id, held, byID[id])
		}
	}
	return stored, nil
}

func (stored earlierImports) add(id string, held course, e *earlier) {
	for i, fingerprint := range held {
		index := stored.beginnings
		if i == len(held)-1 {
			index = stored.endings
		}
		at := moment{id, fingerprint}
		index[at] = append(index[at], e)
	}
}

// storedCourse gives nothing for a transcript that was recorded, which no import replaces.
func (r *importedRun) storedCourse(id string) (course, error) {
	file := transcript.FileName(id, 1)
	t, err := r.store.Load(r.folder, file)
	if err != nil || t.Origin != transcript.Imported {
		return nil, err
	}
	judged, err := recorded.Judge(t, r.suite, nil)
	if err != nil {
		return nil, fmt.Errorf("%s:1:1: %w", r.store.NameOf(r.folder, file), err)
	}
	return courseOf(judged.Conversation), nil
}
