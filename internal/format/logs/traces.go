package logs

import (
	"cmp"
	"maps"
	"slices"

	"github.com/callpact/callpact/internal/base/value"
	"github.com/callpact/callpact/internal/conversation"
)

// conversationsIn groups spans by trace, and joins the traces that go on from one another: many programs
// start a trace for each of a user's turns, or for each request.
func conversationsIn(spans Group) (groups []Group) {
	var open conversation.Threads[int]
	for _, t := range tracesIn(spans) {
		group := len(groups)
		for continued, mark := range open.Latest("", t.Follows...) {
			group = continued
			open.Close(continued, "", mark)
			break
		}
		if group == len(groups) {
			groups = append(groups, nil)
		}
		groups[group] = append(groups[group], t.spans...)
		open.Open(group, "", t.Ends...)
	}
	return groups
}

// tracesIn returns the traces that are about a conversation, in order of time.
func tracesIn(spans Group) (traces []*trace) {
	byID := map[string]*trace{}
	for _, p := range spans {
		if byID[p.id] == nil {
			byID[p.id] = &trace{}
			traces = append(traces, byID[p.id])
		}
		byID[p.id].spans = append(byID[p.id].spans, p)
	}
	traces = slices.DeleteFunc(traces, func(t *trace) bool { return !t.survey() })
	// Spans that have neither a trace nor a parent each stand alone.
	if loose := byID[""]; loose != nil && len(loose.spans) > 1 && loose.isFlat {
		traces = slices.DeleteFunc(traces, func(t *trace) bool { return t == loose })
		for _, p := range loose.spans {
			if t := (&trace{spans: Group{p}}); t.survey() {
				traces = append(traces, t)
			}
		}
	}
	slices.SortStableFunc(traces, func(a, b *trace) int { return cmp.Compare(a.start, b.start) })
	return traces
}

type trace struct {
	spans Group
	start int64
	// Links are those of its requests that lead out of it.
	conversation.Links
	// isFlat says that no span has a parent.
	isFlat bool
}

// survey fills in the rest from the spans, and reports whether they are about a conversation.
func (t *trace) survey() bool {
	root, _ := value.ParseLenient(t.spans.Text())
	if root == nil { // past a limit, which Read reports
		return true
	}
	segments := slices.DeleteFunc(segmentsIn(root), (*segment).isIdle)
	if len(segments) == 0 {
		return false
	}
	slices.SortStableFunc(segments, func(a, b *segment) int { return cmp.Compare(a.start, b.start) })
	t.start = segments[0].start
	t.isFlat = !slices.ContainsFunc(segments, func(s *segment) bool { return s.parent != "" })
	requests := requestsAmong(segments)
	t.linkRequests(requests)
	t.linkRuns(segments, requests)
	return true
}

func (t *trace) linkRequests(requests []*segment) {
	ends := map[conversation.Mark]bool{}
	for _, s := range requests {
		links := s.request().Links()
		followsOwn := false
		for _, mark := range links.Follows {
			followsOwn = followsOwn || ends[mark]
			delete(ends, mark)
		}
		if !followsOwn {
			t.Follows = append(t.Follows, links.Follows...)
		}
		for _, mark := range links.Ends {
			ends[mark] = true
		}
	}
	t.Ends = slices.Collect(maps.Keys(ends))
}

// linkRuns lets a trace that is only a tool's run join the one whose reply made the call.
func (t *trace) linkRuns(segments, requests []*segment) {
	run := slices.IndexFunc(segments, func(s *segment) bool { return s.kind == ran })
	if run >= 0 && len(requests) == 0 {
		t.Follows = segments[run].call().Links()[:1]
	}
	if run < 0 && len(requests) > 0 {
		for _, e := range requests[len(requests)-1].outputs {
			for _, call := range e.Calls {
				t.Ends = append(t.Ends, call.Links()...)
			}
		}
	}
}
