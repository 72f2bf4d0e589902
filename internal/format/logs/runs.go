package logs

import (
	"cmp"
	"slices"
	"sort"

	"github.com/callpact/callpact/internal/conversation"
	"github.com/callpact/callpact/internal/protocol/wire"
)

// shownCall is a call that a request or a reply showed.
type shownCall struct {
	conversation.Call
	time   int64
	result *conversation.Event
	run    *segment
	// next is the call that ran in its place, or again after it, and so got the result that the model was shown.
	next *shownCall
	// offered are the tools of its reply.
	offered []conversation.Tool
	// number is its place in the finished conversation, counted from 1.
	number int
}

// timed is an event, with the calls that it makes or the one that it answers.
type timed struct {
	conversation.Event
	time  int64
	calls []*shownCall
	// isShown marks a result that a request showed.
	isShown bool
}

// finish puts the tools' runs among the events. A run gives its call a result if the model was shown none,
// and is a call of its own if no message has it.
func (t *timeline) finish(runs, requests []*segment) *conversation.Conversation {
	if len(runs) == 0 && !slices.ContainsFunc(t.talk.Events, func(e conversation.Event) bool { return e.History }) {
		t.talk.Logged = true
		return &t.talk
	}
	events, calls := t.timedEvents()
	if len(runs) > 0 {
		events = append(events, runEvents(runs, calls, requests)...)
		slices.SortStableFunc(events, func(a, b timed) int { return cmp.Compare(a.time, b.time) })
	}
	talk := &conversation.Conversation{Logged: true, Events: make([]conversation.Event, 0, len(events))}
	for _, e := range events {
		e.History = false
		if e.Kind == conversation.ToolResult && e.calls != nil {
			call := e.calls[0]
			for e.isShown && call.next != nil && call.next.number > 0 {
				call = call.next
			}
			e.Call = call.number
			e.IsError = e.IsError || call.run != nil && call.run.failure != ""
		} else if e.calls != nil {
			e.Calls = make([]conversation.Call, len(e.calls))
			for i, call := range e.calls {
				e.Calls[i] = call.Call
				call.number = talk.Calls() + i + 1
			}
		}
		talk.Add(e.Event)
	}
	return talk
}

func (t *timeline) timedEvents() (events []timed, calls []*shownCall) {
	events = make([]timed, len(t.talk.Events))
	for i := range events {
		e := timed{Event: t.talk.Events[i], time: t.times[i]}
		for _, call := range e.Calls {
			shown := &shownCall{Call: call, time: e.time}
			if e.Reply != nil {
				shown.offered = e.Reply.Offered
			}
			e.calls = append(e.calls, shown)
		}
		calls = append(calls, e.calls...)
		if e.Kind == conversation.ToolResult && e.Call > 0 {
			e.calls = calls[e.Call-1 : e.Call : e.Call]
			e.isShown = true
			calls[e.Call-1].result = &t.talk.Events[i]
		}
		events[i] = e
	}
	return events, calls
}

func (s *segment) call() conversation.Call {
	call := wire.NewCall(s.tool, s.arguments)
	call.ID = s.callID
	return call
}

// replyBefore takes the model of the last request before a run, and its tools if the run's is among them.
func replyBefore(run *segment, requests []*segment) *conversation.Reply {
	reply := &conversation.Reply{}
	if i := sort.Search(len(requests), func(i int) bool { return requests[i].start > run.start }); i > 0 {
		reply.Model = requests[i-1].reply.Model
		if requests[i-1].reply.Offers(run.tool) {
			reply.Offered = requests[i-1].reply.Offered
		}
	}
	return reply
}
