// Package storable judges a conversation as it came, and then redacts it so that its verdicts stay the same.
package storable

import (
	"cmp"
	"fmt"

	"github.com/callpact/callpact/internal/base/redact"
	"github.com/callpact/callpact/internal/contract/judge"
	"github.com/callpact/callpact/internal/format/suite"
	"github.com/callpact/callpact/internal/format/transcript"
	"github.com/callpact/callpact/internal/workspace/recorded"
)

// Recording is a transcript without its secrets.
type Recording struct {
	Transcript *transcript.Transcript
	// Case is the one that it was judged as, and Verdict what a replay will make of it.
	Case    *suite.Case
	Verdict *judge.Verdict
}

// ChangedError says that no redaction keeps a conversation's verdict.
type ChangedError struct{ change string }

func (e *ChangedError) Error() string {
	return "it is not stored, since taking out its secrets would change its verdict: " + e.change +
		"; use values that are no secret, or narrow `redact` or that clause"
}

// Make returns what is to be stored of a transcript. The suite and the case may be nil.
// A case that is not the suite's will be stored too, so its intent is redacted with the conversation.
func Make(raw *transcript.Transcript, s *suite.Suite, c *suite.Case) (*Recording, error) {
	c = cmp.Or(c, &suite.Case{})
	var hide *redact.Redactor
	if s != nil {
		hide = redact.New(nil, s.Redact)
	}
	truth, err := recorded.Judge(raw, s, c)
	if err != nil {
		return nil, hide.Exit().Error(err)
	}
	var change string
	for _, form := range []redact.Form{redact.Bracketed, redact.Addresses} {
		stored, numbering := raw.Redacted(
			transcript.Redaction{Hide: hide, Form: form, Conversation: truth.Conversation},
		)
		r := &Recording{Transcript: stored, Case: c}
		if s == nil || s.Case(c.ID) == nil {
			r.Case = new(*c)
			r.Case.Intent = numbering.Value(c.Intent)
		}
		r.Verdict, err = recorded.Judge(stored, s, r.Case)
		if err != nil {
			return nil, &ChangedError{fmt.Sprintf("it could no longer be judged (%v)", err)}
		}
		change = firstChange(truth, r.Verdict, hide.IgnoringNumbers())
		if change == "" {
			return r, nil
		}
	}
	return nil, &ChangedError{change}
}
