package transcript

import (
	"errors"
	"fmt"
	"os"

	"github.com/callpact/callpact/internal/base/redact"
)

// conceal redacts a transcript that was just read, so that nothing made from it shows what its file should not hold.
func (t *Transcript) conceal(hide *redact.Redactor) {
	t.Exposed = t.shows(hide)
	if t.Exposed {
		t.number(hide, redact.Bracketed)
	}
}

// shows reports whether redacting would change a transcript that was read. Credentials do not count:
// a recording that holds some is still current.
func (t *Transcript) shows(hide *redact.Redactor) bool {
	h := &hiding{marks: hide}
	h.value(t.Task)
	t.clone().hide(h)
	for _, turn := range t.Turns {
		h.found = h.found || turn.Context.exposed
	}
	return h.found
}

// Scrubber returns what is to be stored in the place of a transcript that is as its file has it.
type Scrubber func(t *Transcript, file string) (*Transcript, error)

// Scrub rewrites every Exposed transcript, removes the contexts that were, and counts the transcripts.
// One that cannot be rewritten is an error, and stops no other.
func (s *Store) Scrub(scrub Scrubber) (count int, err error) {
	if s.Hide == nil {
		return 0, nil
	}
	var faults []error
	err = s.each(func(folder, file string) error {
		t, err := s.read(folder, file)
		if err != nil || !t.shows(s.Hide) {
			return nil // a broken file is replay's to report
		}
		scrubbed, err := scrub(t, file)
		if err != nil {
			faults = append(faults, fmt.Errorf("%s: %w, or delete this file", s.NameOf(folder, file), err))
			return nil
		}
		count++
		return s.write(scrubbed, s.Path(folder, file))
	})
	return count, errors.Join(append(faults, err, s.removeExposedContexts())...)
}

func (s *Store) removeExposedContexts() error {
	unused, _ := s.UnusedContexts(func(string) bool { return false }) // none, while a file is broken
	for hash, path := range unused {
		if c, _ := s.context(hash); c != nil && c.exposed {
			if err := os.Remove(path); err != nil {
				return err
			}
		}
	}
	return nil
}
