// Package learn proposes a contract from conversations. It reads them twice: once to find candidate rules,
// and once to let the judge count how often each holds. It knows no domain, and asks no model.
package learn

import (
	"cmp"

	"github.com/callpact/callpact/internal/base/redact"
	"github.com/callpact/callpact/internal/base/source"
	"github.com/callpact/callpact/internal/contract"
	"github.com/callpact/callpact/internal/conversation"
	"github.com/callpact/callpact/internal/format/suite"
)

// Source gives every conversation to each, from any number of goroutines. It gives the same ones when called again.
type Source func(each func(*conversation.Conversation)) error

// Learnt is a contract with its evidence. It does not depend on the order of the conversations.
type Learnt struct {
	Conversations, Calls int
	Rules                []*Rule

	seen     *census
	entities []*entity
	// into is the contract that is added to, or nil if the whole of one is wanted.
	into *contract.Contract
}

// Exception is a call that succeeded, though it breaks a rule.
type Exception struct {
	// Conversation is the id that the log states, if any, and Call the call's own.
	Conversation, Call, Tool string
	Turn                     int
	Place                    source.Place
	Finding                  string
}

func (e Exception) compare(other Exception) int {
	return cmp.Or(
		cmp.Compare(e.Conversation, other.Conversation),
		cmp.Compare(e.Call, other.Call),
		cmp.Compare(e.Turn, other.Turn),
		cmp.Compare(e.Tool, other.Tool),
	)
}

// For learns from conversations. Given a suite, it proposes only what that lacks, and builds nothing from a value
// that the suite redacts.
func For(s *suite.Suite, conversations Source) (*Learnt, error) {
	if s == nil {
		return From(conversations, nil)
	}
	return learn(conversations, s.Declared(), redact.New(nil, s.Redact))
}

// From is For with a contract alone, which may be nil, and so with no patterns to redact.
func From(conversations Source, into *contract.Contract) (*Learnt, error) {
	return learn(conversations, into, nil)
}

func learn(conversations Source, into *contract.Contract, hide *redact.Redactor) (*Learnt, error) {
	seen, err := takeCensus(conversations, cmp.Or(into, &contract.Contract{}))
	if err != nil {
		return nil, err
	}
	p := propose(seen)
	p.dropHidden(hide)
	if err := p.try(conversations, hide); err != nil {
		return nil, err
	}
	l := &Learnt{Conversations: seen.conversations, Calls: seen.calls, seen: seen, into: into}
	l.choose(p)
	l.concealIDs(hide)
	return l, nil
}
