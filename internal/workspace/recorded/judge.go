package recorded

import (
	"github.com/callpact/callpact/internal/contract"
	"github.com/callpact/callpact/internal/contract/judge"
	"github.com/callpact/callpact/internal/conversation"
	"github.com/callpact/callpact/internal/format/suite"
	"github.com/callpact/callpact/internal/format/transcript"
)

// Judge judges a whole transcript. The suite and the case may be nil.
func Judge(t *transcript.Transcript, s *suite.Suite, c *suite.Case) (*judge.Verdict, error) {
	read, err := Read(t, s, c)
	if err != nil {
		return nil, err
	}
	return read.Judge()
}

// Recording is a transcript whose conversation has been read, and not yet judged.
type Recording struct {
	transcript *transcript.Transcript
	contract   *contract.Contract
	of         *suite.Case
	talk       *conversation.Conversation
}

// Read is the first half of Judge.
func Read(t *transcript.Transcript, s *suite.Suite, c *suite.Case) (Recording, error) {
	if c == nil {
		c = &suite.Case{}
	}
	if t.Origin != transcript.Imported {
		s = s.For(c)
	}
	talk, err := OfCase(t, s, c)
	return Recording{transcript: t, contract: s.Declared(), of: c, talk: talk}, err
}

// Judge is the second half.
func (r Recording) Judge() (*judge.Verdict, error) {
	t, c := r.transcript, r.of
	options := judge.Options{Intent: c.Intent}
	if t.Shadow != nil && t.Shadow.Steps[0].Fault != "" {
		return judge.Sweep(r.contract, r.talk, trials(t, r.contract), options)
	}
	if t.Shadow != nil { // its replies are not one conversation, so they are held to no expectation
		return judge.Whole(r.contract, r.talk, options, nil)
	}
	if c.Later != nil || t.Task.Get("turns") != nil {
		r.talk.MarkTurns(userTurns(t, c))
	}
	verdict, err := judge.Whole(r.contract, r.talk, options, c.Expect)
	if err == nil {
		noteFaults(verdict, t, c)
		noteUnplayed(verdict, t, c)
	}
	return verdict, err
}
