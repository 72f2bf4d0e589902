// Package learn proposes a contract from conversations. It reads them twice: once to find candidate rules,
// and once to let the judge count how often each holds. It knows no domain, and asks no model.
package learn

import (
	"cmp"
	"errors"
	"sync"

	"github.com/callpact/callpact/internal/base/source"
	"github.com/callpact/callpact/internal/contract"
	"github.com/callpact/callpact/internal/conversation"
)

// Source gives every conversation to each, from any number of goroutines. It gives the same ones when called again.
type Source func(each func(*conversation.Conversation)) error

// Learnt is a contract with its evidence. It does not depend on the order of the conversations.
type Learnt struct {
	Conversations, Calls int
	// Rules are proposed, and Habits hold too seldom for that.
	Rules, Habits []*Rule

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
	return cmp.Or(cmp.Compare(e.Conversation, other.Conversation), cmp.Compare(e.Call, other.Call), e.Turn-other.Turn, cmp.Compare(e.Tool, other.Tool))
}

// From learns from conversations. Given a contract, it proposes only what that lacks.
func From(conversations Source, into *contract.Contract) (*Learnt, error) {
	known := cmp.Or(into, &contract.Contract{})
	l := &Learnt{seen: newCensus(known), into: into}
	var mutex sync.Mutex
	err := conversations(func(talk *conversation.Conversation) {
		found := observe(talk, known)
		mutex.Lock()
		defer mutex.Unlock()
		l.seen.add(found)
	})
	if l.Conversations, l.Calls = l.seen.conversations, l.seen.calls; err != nil {
		return nil, err
	} else if l.Calls == 0 {
		return nil, errors.New("the conversations hold no call that succeeded, so there is nothing to learn from; give logs in which a model calls tools")
	}
	l.seen.settle()
	p := propose(l.seen, known)
	if err := try(p, known, conversations); err != nil {
		return nil, err
	}
	l.choose(p)
	return l, nil
}
