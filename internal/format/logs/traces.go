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
	var traces []*trace
	byID := map[string]*trace{}
	for _, p := range spans {
		if byID[p.id] == nil {
			byID[p.id] = &trace{}
			traces = append(traces, byID[p.id])
		}
		byID[p.id].spans = append(byID[p.id].spans, p)
	}
	traces = slices.DeleteFunc(traces, func(t *trace) bool { return !t.survey() })
	if loose := byID[""]; loose != nil && len(loose.spans) > 1 && loose.isFlat {
		traces = slices.DeleteFunc(traces, func(t *trace) bool { return t == loose })
		for _, p := range loose.spans {
			if t := (&trace{spans: Group{p}}); t.survey() {
				traces = append(traces, t)
			}
		}
	}
	slices.SortStableFunc(traces, func(a, b *trace) int { return cmp.Compare(a.start, b.start) })
	open := map[mark][]int{}
	for _, t := range traces {
		at := slices.IndexFunc(t.follows, func(m mark) bool { return len(open[m]) > 0 })
		group := len(groups)
		if at < 0 {
			groups = append(groups, nil)
		} else {
			waiting := open[t.follows[at]]
			group, open[t.follows[at]] = waiting[len(waiting)-1], waiting[:len(waiting)-1]
		}
		groups[group] = append(groups[group], t.spans...)
		for _, end := range t.ends {
			open[end] = append(open[end], group)
		}
	}
	return groups
}

type trace struct {
	spans Group
	start int64
	// follows are the marks by which it may go on from another trace, the surest first, and ends those by which another may.
	follows, ends []mark
	// isFlat says that no span has a parent.
	isFlat bool
}

// survey fills in the rest from the spans, and reports whether they are about a conversation.
func (t *trace) survey() bool {
	root, _ := value.ParseLenient(t.spans.Text())
	if root == nil { // past a limit, which Read reports
		return true
	}
	steps := slices.DeleteFunc(stepsIn(root), (*step).isIdle)
	if len(steps) == 0 {
		return false
	}
	slices.SortStableFunc(steps, func(a, b *step) int { return cmp.Compare(a.start, b.start) })
	t.start, t.isFlat = steps[0].start, !slices.ContainsFunc(steps, func(s *step) bool { return s.parent != "" })
	requests := requestsAmong(steps)
	ends := map[mark]bool{}
	for _, s := range requests {
		marks, own := slices.DeleteFunc(marksOf(s.shown()), func(m mark) bool { return m == noMessages }), false
		starts := marks[:max(0, len(marks)-max(1, len(s.outputs)))]
		if s.follows != "" {
			starts = append(slices.Clone(starts), markOf("response", s.follows))
		}
		for _, start := range starts {
			own = own || ends[start]
			delete(ends, start)
		}
		if !own {
			for _, start := range slices.Backward(starts) {
				t.follows = append(t.follows, start)
			}
		}
		if len(marks) > 0 {
			ends[marks[len(marks)-1]] = true
		}
		if s.response != "" {
			ends[markOf("response", s.response)] = true
		}
	}
	t.ends = slices.Collect(maps.Keys(ends))
	t.linkRuns(steps, requests)
	return true
}

// linkRuns lets a trace that is only a tool's run join the one whose reply made the call.
func (t *trace) linkRuns(steps, requests []*step) {
	link := func(call conversation.Call) []mark {
		if call.ID == "" {
			return []mark{markOf("call", contentOf(call))}
		}
		return []mark{markOf("call id", call.ID), markOf("call", contentOf(call))}
	}
	run := slices.IndexFunc(steps, func(s *step) bool { return s.kind == ran })
	if run >= 0 && len(requests) == 0 {
		t.follows = link(steps[run].call())[:1]
	}
	if run < 0 && len(requests) > 0 {
		for _, e := range requests[len(requests)-1].outputs {
			for _, call := range e.Calls {
				t.ends = append(t.ends, link(call)...)
			}
		}
	}
}
