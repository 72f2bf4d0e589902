package judge

import (
	"strings"
	"sync"

	"github.com/callpact/callpact/internal/base/limits"
	"github.com/callpact/callpact/internal/contract"
	"github.com/callpact/callpact/internal/conversation"
	"github.com/hashicorp/golang-lru/v2/simplelru"
)

// Memory keeps conversations by id, and forgets those that were used least lately once it is full.
// It is safe for many goroutines.
type Memory struct {
	contract *contract.Contract
	mutex    sync.Mutex
	kept     *simplelru.LRU[string, *Remembered]
	bytes    int
	// forgotten has, by the mark of its id, how many calls a conversation had when it was forgotten.
	forgotten *simplelru.LRU[conversation.Mark, int]
}

// Remembered is a conversation in a Memory. Its mutex is for callers that share it between goroutines.
type Remembered struct {
	*Kept
	sync.Mutex
	id string
	// Window is the last reply that a program has shown, with what followed it, for GoOn.
	Window []conversation.Event
	// bytes and calls are as they were when it was last put back.
	bytes, calls int
}

// NewMemory returns an empty one.
func NewMemory(c *contract.Contract) *Memory {
	m := &Memory{contract: c}
	// These fail only for a size below 1.
	m.forgotten, _ = simplelru.NewLRU[conversation.Mark, int](limits.ForgottenConversations, nil)
	m.kept, _ = simplelru.NewLRU(limits.KeptConversations, func(id string, r *Remembered) {
		m.bytes -= r.bytes
		r.bytes = 0
		if r.calls > 0 {
			m.forgotten.Add(conversation.MarkOf(id), r.calls)
		}
	})
	return m
}

// Recall returns the conversation of that id, which is new if there is none. A new one has lost its past if the
// messages show fewer calls than it is known to have had, to this memory or to the caller.
func (m *Memory) Recall(id string, messages []conversation.Event, knownCalls int) *Remembered {
	m.mutex.Lock()
	defer m.mutex.Unlock()
	if r, found := m.kept.Get(id); found {
		return r
	}
	r := &Remembered{Kept: Keep(m.contract), id: strings.Clone(id)}
	had, _ := m.forgotten.Peek(conversation.MarkOf(id))
	missing := max(had, knownCalls)
	for _, e := range messages {
		missing -= len(e.Calls)
	}
	if missing > 0 {
		r.Lose()
		r.calls = max(had, knownCalls)
	}
	m.kept.Add(r.id, r)
	return r
}

// PutBack counts what a conversation has gained, and returns how many calls it is known to have had.
func (m *Memory) PutBack(r *Remembered) (calls int) {
	m.mutex.Lock()
	defer m.mutex.Unlock()
	r.calls = max(r.calls, r.Calls())
	if current, _ := m.kept.Peek(r.id); current == r {
		m.bytes += r.Bytes() - r.bytes
		r.bytes = r.Bytes()
	} else {
		m.forgotten.Add(conversation.MarkOf(r.id), r.calls)
	}
	for m.bytes > limits.KeptBytes {
		m.kept.RemoveOldest()
	}
	return r.calls
}

// Has reports whether it holds the conversation of that id.
func (m *Memory) Has(id string) bool {
	m.mutex.Lock()
	defer m.mutex.Unlock()
	return m.kept.Contains(id)
}

// Drop removes a conversation that has ended.
func (m *Memory) Drop(id string) {
	m.mutex.Lock()
	defer m.mutex.Unlock()
	m.kept.Remove(id)
	m.forgotten.Remove(conversation.MarkOf(id))
}
