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
	// number is its place in the finished conversation, counted from 1.
	number int
}

// timed is an event, with the calls that it makes or the one that it answers.
type timed struct {
	conversation.Event
	time  int64
	calls []*shownCall
}

// finish puts the tools' runs among the events. A run gives its call a result if the model was shown none,
// and is a call of its own if no message has it.
func (t *timeline) finish(runs, requests []*segment) *conversation.Conversation {
	needsMending := func(e conversation.Event) bool { return e.History || e.Kind == conversation.ToolResult && e.Call == 0 }
	if len(runs) == 0 && !slices.ContainsFunc(t.talk.Events, needsMending) {
		t.talk.Logged = true
		return &t.talk
	}
	var calls []*shownCall
	events := make([]timed, 0, len(t.talk.Events))
	for i := range t.talk.Events {
		e := timed{Event: t.talk.Events[i], time: t.times[i]}
		for _, call := range e.Calls {
			e.calls = append(e.calls, &shownCall{Call: call, time: e.time})
		}
		calls = append(calls, e.calls...)
		if e.Kind == conversation.ToolResult {
			if e.Call == 0 {
				continue
			}
			e.calls, calls[e.Call-1].result = calls[e.Call-1:e.Call:e.Call], &t.talk.Events[i]
		}
		events = append(events, e)
	}
	if len(runs) > 0 {
		events = append(events, runEvents(runs, calls, requests)...)
		slices.SortStableFunc(events, func(a, b timed) int { return cmp.Compare(a.time, b.time) })
	}
	talk := &conversation.Conversation{Logged: true, Events: make([]conversation.Event, 0, len(events))}
	for _, e := range events {
		e.History = false
		if e.Kind == conversation.ToolResult {
			call := e.calls[0]
			e.Call = call.number
			e.IsError = e.IsError || call.run != nil && call.run.failure != ""
		} else {
			for i, call := range e.calls {
				call.number = talk.Calls() + i + 1
			}
		}
		talk.Add(e.Event)
	}
	return talk
}

func runEvents(runs []*segment, calls []*shownCall, requests []*segment) (events []timed) {
	index := callIndex{}
	for _, call := range calls {
		index.add(call)
	}
	// The surer ways go first for all runs, so that a guess never takes another's call.
	matched := map[*segment]*shownCall{}
	for way := range 3 {
		for _, run := range runs {
			if matched[run] == nil {
				matched[run] = index.take(run, way)
			}
		}
	}
	bySpan := map[string]*segment{}
	byID := map[string]*segment{}
	for _, run := range runs {
		bySpan[run.span] = run
		if matched[run] != nil {
			byID[run.callID] = run
		}
	}
	for _, run := range runs {
		call := matched[run]
		if call == nil {
			if repeats(run, bySpan[run.parent], run.parent) || repeats(run, byID[run.callID], run.callID) {
				continue
			}
			call = &shownCall{Call: run.call(), time: run.start, run: run}
			byID[run.callID] = run
			reply := conversation.Event{
				Kind:  conversation.Assistant,
				Calls: []conversation.Call{call.Call},
				Reply: replyBefore(run, requests),
			}
			events = append(events, timed{reply, run.start, []*shownCall{call}})
		}
		if call.result == nil && (run.result != nil || run.failure != "") {
			result := conversation.Event{
				Kind:   conversation.ToolResult,
				CallID: call.ID,
				Tool:   call.Tool,
				Text:   cmp.Or(resultText(run.result), run.failure),
			}
			// It ended before the request that starts at the same instant.
			events = append(events, timed{result, max(run.end-1, run.start, call.time), []*shownCall{call}})
		}
	}
	return events
}

// repeats reports whether a run is another's, seen again by a second instrumentation or tried again.
func repeats(run, other *segment, link string) bool {
	return link != "" && other != nil && other != run && other.tool == run.tool &&
		(run.arguments == nil || other.arguments == nil || run.call().Content() == other.call().Content())
}

func (s *segment) call() conversation.Call {
	call := wire.NewCall(s.tool, s.arguments)
	call.ID = s.callID
	if s.arguments == nil {
		call.Arguments = nil
		call.Fault = &conversation.Fault{
			Code:    conversation.FaultMissing,
			Message: "the log lacks this call's arguments; have the instrumentation record them",
		}
	}
	return call
}

// replyBefore takes the model of the last request before a run, and its tools if the run's is among them.
func replyBefore(run *segment, requests []*segment) *conversation.Reply {
	reply := &conversation.Reply{}
	if i := sort.Search(len(requests), func(i int) bool { return requests[i].start > run.start }); i > 0 {
		reply.Model = requests[i-1].reply.Model
		if offers(&requests[i-1].reply, run.tool) {
			reply.Offered = requests[i-1].reply.Offered
		}
	}
	return reply
}

// callIndex holds calls in order of time: by id, by content and by tool.
type callIndex map[string][]*shownCall

func keysOf(call conversation.Call) [3]string {
	return [3]string{"id " + call.ID, "content " + call.Content(), "tool " + call.Tool}
}

func (index callIndex) add(call *shownCall) {
	for _, key := range keysOf(call.Call) {
		index[key] = append(index[key], call)
	}
}

// take finds the call that a run carried out: in the last reply before it, or else in the history after it.
func (index callIndex) take(run *segment, way int) *shownCall {
	if way == 0 && run.callID == "" {
		return nil
	}
	calls := index[keysOf(run.call())[way]]
	after := sort.Search(len(calls), func(i int) bool { return calls[i].time > run.start })
	from := after
	if after > 0 {
		from = sort.Search(after, func(i int) bool { return calls[i].time >= calls[after-1].time })
	}
	for _, call := range calls[from:] {
		if call.run == nil && (way != 2 || call.ID == "" || run.callID == "" || run.arguments == nil) {
			call.run = run
			return call
		}
	}
	return nil
}
