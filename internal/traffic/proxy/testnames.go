package proxy

import (
	"sync"

	"github.com/callpact/callpact/internal/base/redact"
	"github.com/callpact/callpact/internal/format/suite"
)

// TestNames gives each test the id of its case, which holds no secret. Tests whose ids differ only in
// secrets are numbered in the order in which they were collected. It is safe for many goroutines.
type TestNames struct {
	hide *redact.Redactor

	mutex sync.Mutex
	names map[string]string
	// alike counts the tests by what is left of their ids.
	alike map[string]int
}

// NewTestNames returns the names for a suite's tests.
func NewTestNames(s *suite.Suite) *TestNames {
	return &TestNames{
		hide:  redact.New(redact.Environment(), s.Redact),
		names: map[string]string{},
		alike: map[string]int{},
	}
}

// Of returns the name of a test that is about to start.
func (n *TestNames) Of(t *Test) string {
	t.runner.mutex.Lock()
	collections := t.runner.collections
	t.runner.mutex.Unlock()
	n.mutex.Lock()
	defer n.mutex.Unlock()
	if _, known := n.names[t.ID]; !known && n.hide.Name(t.ID) != t.ID {
		n.inCollections(collections)
	}
	return n.name(t.ID)
}

// In returns what was collected, with the tests' names in the place of their ids.
func (n *TestNames) In(collections []Collection) []Collection {
	n.mutex.Lock()
	defer n.mutex.Unlock()
	return n.inCollections(collections)
}

func (n *TestNames) inCollections(collections []Collection) (named []Collection) {
	for _, c := range collections {
		names := make([]string, len(c.IDs))
		for i, id := range c.IDs {
			names[i] = n.name(id)
		}
		c.IDs = names
		named = append(named, c)
	}
	return named
}

func (n *TestNames) name(id string) string {
	if name, known := n.names[id]; known {
		return name
	}
	name := n.hide.Name(id)
	if name != id {
		n.alike[name]++
		name = redact.WithNumber(name, n.alike[name])
	}
	n.names[id] = name
	return name
}
