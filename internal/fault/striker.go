package fault

import (
	"cmp"
	"net/http"
	"slices"
	"sync"

	"github.com/callpact/callpact/internal/base/value"
	"github.com/callpact/callpact/internal/conversation"
	"github.com/callpact/callpact/internal/protocol/wire"
)

// Striker applies a case's faults to one conversation. It is safe for many goroutines.
type Striker struct {
	faults []Fault

	mutex  sync.Mutex
	struck []int
	// replies counts the model's answers so far.
	replies int
	// tools names the tool of each call by its id, for a request that holds only the result.
	tools map[string]string
	// seen has each result that a request has held, with the fault that stands in its place, if any.
	seen map[resultKey]*Fault
}

// resultKey tells results apart. Some servers give no ids, or the same one in each reply.
type resultKey struct {
	tool, id string
	nth      int
}

// NewStriker returns a striker of a case's `faults`, which may be nil.
func NewStriker(entries *value.Value) *Striker {
	faults := List(entries)
	return &Striker{
		faults: faults,
		struck: make([]int, len(faults)),
		tools:  map[string]string{},
		seen:   map[resultKey]*Fault{},
	}
}

// Struck returns how often each fault has struck.
func (s *Striker) Struck() []int {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	return slices.Clone(s.struck)
}

// take returns the first fault that fits and is due in that turn, or nil.
func (s *Striker) take(turn int, fits func(Fault) bool) *Fault {
	for i, f := range s.faults {
		if fits(f) && f.Turn <= turn && s.struck[i] < f.Times {
			s.struck[i]++
			return &s.faults[i]
		}
	}
	return nil
}

func (s *Striker) takeForTool(name string) *Fault {
	return s.take(max(s.replies, 1), func(f Fault) bool { return f.Tool != "" && f.Tool == name })
}

// Answered notes a reply of the model.
func (s *Striker) Answered(codec wire.Codec, response wire.Response) {
	if s.faults == nil {
		return
	}
	reply := codec.Decode(response.Status, response.Body)
	s.mutex.Lock()
	defer s.mutex.Unlock()
	s.replies++
	for _, call := range reply.Calls {
		s.tools[call.ID] = call.Tool
	}
}

// Tool returns the result that takes the place of a call's own, or nil.
func (s *Striker) Tool(name string) *conversation.Result {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	if f := s.takeForTool(name); f != nil {
		return ResultOf(f.Result)
	}
	return nil
}

// Request returns an agent's request with each fault in the place of its result.
// The agent keeps the true result, so later requests are changed in the same way.
func (s *Striker) Request(codec wire.Codec, request *value.Value) *value.Value {
	if !slices.ContainsFunc(s.faults, func(f Fault) bool { return f.Tool != "" }) {
		return request
	}
	s.mutex.Lock()
	defer s.mutex.Unlock()
	counts := map[resultKey]int{}
	return wire.ReplaceResults(codec, request, func(result wire.Link) (wire.Outcome, bool) {
		key := resultKey{tool: cmp.Or(result.Tool, s.tools[result.ID]), id: result.ID}
		counts[key]++
		key.nth = counts[key]
		f, known := s.seen[key]
		if !known {
			f = s.takeForTool(key.tool)
			s.seen[key] = f
		}
		if f == nil {
			return wire.Outcome{}, false
		}
		return Outcome(f.Result), true
	})
}

// Service returns the response that takes the place of a service's, or nil.
func (s *Striker) Service(name string) *http.Response {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	f := s.take(max(s.replies, 1), func(f Fault) bool { return f.Service != "" && f.Service == name })
	if f == nil {
		return nil
	}
	body := value.NewObject("error", http.StatusText(f.Status)).JSON()
	return Blow{Response: wire.Response{Status: f.Status, ContentType: jsonType, Body: body}}.HTTP()
}

// Model returns the response that takes the place of the provider's, or nil.
func (s *Striker) Model(x wire.Exchange) *Blow {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	if f := s.take(s.replies+1, func(f Fault) bool { return f.Model != "" }); f != nil {
		return new(blowOf(f, x))
	}
	return nil
}
