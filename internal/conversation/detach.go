package conversation

import (
	"slices"
	"strings"

	"github.com/callpact/callpact/internal/base/value"
)

// Detached returns events that share no memory with the request that they were read from, so that keeping one does
// not keep all of that.
func Detached(events []Event) []Event {
	copies := make([]Event, len(events))
	for i, e := range events {
		e.Text = strings.Clone(e.Text)
		e.CallID = strings.Clone(e.CallID)
		e.Tool = strings.Clone(e.Tool)
		e.Calls = slices.Clone(e.Calls)
		for j := range e.Calls {
			e.Calls[j] = e.Calls[j].Detached()
		}
		copies[i] = e
	}
	return copies
}

// Detached is the same for a call.
func (c Call) Detached() Call {
	c.ID = strings.Clone(c.ID)
	c.Tool = strings.Clone(c.Tool)
	c.Raw = strings.Clone(c.Raw)
	c.Source = nil
	if c.Arguments != nil {
		c.Arguments, _ = value.ParseLenient(strings.Clone(c.Arguments.TextOrJSON()))
	}
	return c
}

// Size is about how much memory an event takes once it has been judged.
func (e *Event) Size() int {
	const perEvent, perCall, parsedFactor = 512, 1024, 4
	size := perEvent + len(e.Text)
	if e.Kind == ToolResult {
		size += parsedFactor * len(e.Text)
	}
	for _, call := range e.Calls {
		size += perCall + parsedFactor*len(call.Raw)
	}
	return size
}
