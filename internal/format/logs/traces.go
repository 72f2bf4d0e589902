package logs

import (
	"cmp"
	"maps"
	"slices"
	"sort"
	"strconv"
	"strings"

	"github.com/callpact/callpact/internal/base/limits"
	"github.com/callpact/callpact/internal/base/value"
	"github.com/callpact/callpact/internal/conversation"
)

// conversationsIn joins the traces that share a session, or that go on from one another: many programs start a trace
// for each of a user's turns, or for each request.
func (s *shelf) conversationsIn(byTrace []*bundle) (conversations [][]*bundle, err error) {
	traces, err := s.tracesIn(byTrace)
	var open conversation.Threads[int]
	var sessions []string
	bySession := map[string]int{}
	for _, t := range traces {
		number, found := bySession[t.session]
		for continued, mark := range open.Latest("", t.Follows...) {
			if !found && (t.session == "" || sessions[continued] == "") {
				number, found = continued, true
				open.Close(continued, "", mark)
				break
			}
		}
		if hinted, isOnly := open.Only(
			"",
			t.Hints...); !found && isOnly &&
			(t.session == "" || sessions[hinted] == "") {
			number, found = hinted, true
		}
		if !found {
			number = len(conversations)
			conversations = append(conversations, nil)
			sessions = append(sessions, "")
		}
		if t.session != "" {
			sessions[number] = t.session
			bySession[t.session] = number
		}
		conversations[number] = append(conversations[number], t.bundle)
		open.Open(number, "", t.Ends...)
	}
	return conversations, err
}

// tracesIn returns the traces that are about a conversation, in order of time.
func (s *shelf) tracesIn(bundles []*bundle) (traces []*trace, err error) {
	for _, b := range bundles {
		segments, err := s.segmentsOf(b)
		if err != nil {
			return nil, err
		}
		if parts := split(b, segments); parts != nil {
			apart, err := s.tracesIn(parts)
			if err != nil {
				return nil, err
			}
			traces = append(traces, apart...)
		} else if len(segments) > 0 {
			traces = append(traces, survey(b, segments))
		}
	}
	slices.SortStableFunc(traces, func(a, b *trace) int { return cmp.Compare(a.start, b.start) })
	return traces, nil
}

// segmentsOf reads the spans that are about a conversation, in order of time. Each has the number of its item as its
// offset. A trace that is past a limit has one empty segment, so that it comes out and is refused.
func (s *shelf) segmentsOf(b *bundle) ([]*segment, error) {
	if len(b.items) == 0 {
		return nil, nil
	}
	if b.bytes > limits.ConversationBytes {
		return []*segment{{}}, nil
	}
	group, err := s.take(b)
	if err != nil {
		return nil, err
	}
	root, _ := value.ParseLenient(group.Text())
	if root == nil {
		return []*segment{{}}, nil
	}
	segments := slices.DeleteFunc(segmentsIn(root), (*segment).isIdle)
	for _, each := range segments {
		startsLater := func(i int) bool { return int(root.Kids[i].Offset) > each.offset }
		each.offset = max(0, sort.Search(len(root.Items()), startsLater)-1)
	}
	slices.SortStableFunc(segments, func(a, b *segment) int { return cmp.Compare(a.start, b.start) })
	return segments, nil
}

// split parts spans that only seem to be one trace, or gives nil. Those with neither a trace nor a parent each stand
// alone, and so does each session, unless one is a sub-agent's that runs within a tool.
func split(b *bundle, segments []*segment) []*bundle {
	isTied := func(s *segment) bool { return s.trace != "" || s.parent != "" }
	lacksSession := func(s *segment) bool { return s.session == "" }
	hasSubAgent := func(run *segment) bool {
		isWithin := func(s *segment) bool { return s.session != run.session && run.contains(s) }
		return run.kind == ran && slices.ContainsFunc(segments, isWithin)
	}
	areLoose := len(b.items) > 1 && !slices.ContainsFunc(segments, isTied)
	if !areLoose && (!b.mixed || len(segments) != len(b.items) ||
		slices.ContainsFunc(segments, lacksSession) || slices.ContainsFunc(segments, hasSubAgent)) {
		return nil
	}
	var parts bundles
	for _, each := range segments {
		name := each.session
		if areLoose {
			name = strconv.Itoa(each.offset)
		}
		item, part := b.items[each.offset], parts.named(name)
		if !slices.Contains(part.items, item) {
			part.items = append(part.items, item)
			part.bytes += int(item.size)
		}
		part.kind = span
		part.session = strings.Clone(each.session)
	}
	return parts.inOrder
}

type trace struct {
	*bundle
	start int64
	// Links are those of its requests that lead out of it.
	conversation.Links
}

func survey(b *bundle, segments []*segment) *trace {
	t := &trace{bundle: b, start: segments[0].start}
	requests := requestsAmong(segments)
	t.linkRequests(requests)
	t.linkRuns(segments, requests)
	return t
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
			t.Hints = append(t.Hints, links.Hints...)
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
	didNotFinish := func(s *segment) bool { return s.kind == ran && s.failure != "" }
	if len(requests) > 0 && (run < 0 || slices.ContainsFunc(segments, didNotFinish)) {
		for _, e := range requests[len(requests)-1].outputs {
			for _, call := range e.Calls {
				t.Ends = append(t.Ends, call.Links()...)
			}
		}
	}
}
