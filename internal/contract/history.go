package contract

import (
	"github.com/callpact/callpact/internal/base/value"
	"github.com/callpact/callpact/internal/contract/expr"
	"github.com/callpact/callpact/internal/conversation"
)

// History is a conversation's calls and results so far. Rules index it as it grows, so that a call
// costs the same late in a conversation as early.
type History struct {
	calls []*Earlier
	// answered are the calls that have a result, in the order in which those came.
	answered []*Earlier
	indexes  map[any]*index
}

// Earlier is a call in a History. Its Result is nil until one has come.
type Earlier struct {
	Tool      string
	Arguments *value.Value
	Result    *conversation.Result

	// position is its place among the answered.
	position      int
	asked, closed expr.Converted
}

// Add adds a call.
func (h *History) Add(call *Earlier) { h.calls = append(h.calls, call) }

// Answer gives a call its result.
func (h *History) Answer(call *Earlier, result *conversation.Result) {
	call.Result, call.position, h.answered = result, len(h.answered), append(h.answered, call)
}

// Moment is a History as it stood once. A call's result is judged at the moment of the call.
type Moment struct {
	history *History
	calls   []*Earlier
	results int
}

// Now returns the present moment.
func (h *History) Now() Moment { return Moment{h, h.calls, len(h.answered)} }

// index is a set of keys, each with the position of the first result that gave it.
type index struct {
	first map[string]int
	read  int
}

// index returns the test for the keys that collect takes from each successful call. It is kept under its owner.
func (m Moment) index(owner any, collect func(earlier *Earlier, add func(key string))) func(key string) bool {
	if m.results == 0 {
		return func(string) bool { return false }
	}
	h := m.history
	if h.indexes == nil {
		h.indexes = map[any]*index{}
	}
	if h.indexes[owner] == nil {
		h.indexes[owner] = &index{first: map[string]int{}}
	}
	x := h.indexes[owner]
	add := func(key string) {
		if _, known := x.first[key]; !known {
			x.first[key] = x.read
		}
	}
	for ; x.read < m.results; x.read++ {
		if earlier := h.answered[x.read]; earlier.Result.Succeeded() {
			collect(earlier, add)
		}
	}
	return func(key string) bool {
		position, known := x.first[key]
		return known && position < m.results
	}
}

// entry returns an earlier call as an assert sees it.
func (m Moment) entry(call *Earlier) *expr.Converted {
	entry, result := &call.closed, call.Result
	if result == nil || call.position >= m.results {
		entry, result = &call.asked, nil
	}
	if entry.JSON == nil {
		entry.JSON = value.NewObject("tool", call.Tool, "arguments", call.Arguments, "result", result.Value())
	}
	return entry
}
