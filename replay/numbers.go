package replay

import (
	"github.com/callpact/callpact/internal/base/redact"
	"github.com/callpact/callpact/internal/base/value"
	"github.com/callpact/callpact/internal/format/transcript"
	"github.com/callpact/callpact/internal/workspace/playback"
)

// ignoringNumbers returns the suite by which today's values are compared with those of a recording.
// Today's secrets get no numbers, so the recording's do not count.
func ignoringNumbers(s *playback.Suite, t *transcript.Transcript) *playback.Suite {
	if !t.MayBeNumbered {
		return s
	}
	ignoring := *s
	ignoring.Redactor = s.Redactor.IgnoringNumbers()
	return &ignoring
}

// numberedLike gives today's redacted result the numbers of the recorded one, which the calls around it have too.
func numberedLike(recorded, today *value.Value) *value.Value {
	stored := recorded.JSON()
	if !redact.MayBeNumbered(stored) {
		return today
	}
	numbered, err := value.ParseLenient(redact.NumberedLike(stored, today.JSON()))
	if err != nil {
		return today
	}
	return numbered
}

// unnumbered returns a recorded text as the player's readers have it.
func (p *player) unnumbered(text string) string {
	if !p.recorded.MayBeNumbered {
		return text
	}
	return p.then.suite.Redactor.Data(text)
}
