package recorder

import (
	"fmt"

	"github.com/callpact/callpact/internal/format/suite"
	"github.com/callpact/callpact/internal/format/transcript"
	"github.com/callpact/callpact/internal/workspace/storable"
)

// scrub takes out of the suite's transcripts what a pattern that is newer than they are matches.
func (s *session) scrub() error {
	byFile := map[string]*suite.Case{}
	for i, c := range s.Cases {
		byFile[transcript.FileName(c.ID, 1)] = &s.Cases[i]
	}
	count, err := s.Store.Scrub(func(t *transcript.Transcript, file string) (*transcript.Transcript, error) {
		first, _ := transcript.ParseFileName(file)
		stored, err := storable.Make(t, s.Suite.Suite, byFile[first])
		if err != nil {
			return nil, err
		}
		return stored.Transcript, nil
	})
	if count > 0 && s.options.Notice != nil {
		s.options.Notice(fmt.Sprintf("%s: took what `redact` matches out of the transcripts (%d); "+
			"`callpact accept` takes it out of the goldens, and git's history still has it", s.Suite.Name, count))
	}
	return s.printable(err)
}
