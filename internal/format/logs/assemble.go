package logs

import (
	"cmp"
	"slices"

	"github.com/callpact/callpact/internal/base/value"
	"github.com/callpact/callpact/internal/conversation"
)

// assemble makes one conversation of steps, in which each call stands once and none is mere history.
func assemble(steps []*step) Log {
	var log Log
	slices.SortStableFunc(steps, func(a, b *step) int {
		if a.start == 0 && b.start == 0 && a.trace == "" { // lines, which are in order
			return 0
		}
		return cmp.Or(cmp.Compare(a.start, b.start), len(a.inputs)-len(b.inputs), cmp.Compare(a.end, b.end))
	})
	requests := requestsAmong(steps)
	t := timeline{ends: map[mark]*step{}, openEnds: map[mark]*step{}, callsAt: map[mark][]conversation.Call{}, byID: map[string]string{}, systems: map[string]bool{}}
	for i, s := range requests {
		t.addRequest(s, i == len(requests)-1)
		log.Model = cmp.Or(s.reply.Model, log.Model)
	}
	runs := slices.DeleteFunc(slices.Clone(steps), func(s *step) bool { return s.kind != ran || s.tool == "" })
	talk := t.finish(runs, requests)
	for _, s := range steps {
		if s.kind == summary && len(requests) > 0 && requests[0].kind == asked {
			continue
		}
		if talk.ID = cmp.Or(talk.ID, s.id, value.UnlessZero(s.trace)); isBlank(s, requests, runs) {
			s.cannotRead("this request to a model holds no messages; have the instrumentation record their content")
		}
		for _, message := range s.unread {
			log.Unread = append(log.Unread, Unread{s.offset, message})
		}
	}
	for i := len(talk.Events) - 1; i >= 0 && log.Model == ""; i-- {
		log.Model = cmp.Or(talk.Events[i].Reply, &conversation.Reply{}).Model
	}
	if len(talk.Events) > 0 {
		log.Conversation = talk
	}
	return log
}

// isBlank reports whether a request has no messages, and no other span stands in for it.
func isBlank(s *step, requests, runs []*step) bool {
	if s.kind != asked || s.hasMessages() || s.unread != nil || s.trace == "" && s.reply.Model == "" {
		return false
	}
	isComplete := len(runs) > 0 && !slices.ContainsFunc(runs, func(run *step) bool { return run.arguments == nil })
	return !isComplete && !slices.ContainsFunc(requests, func(r *step) bool { return r.start <= s.end && s.start <= r.end })
}

// requestsAmong returns the steps that tell what was said, each request once.
func requestsAmong(steps []*step) (requests []*step) {
	var agents []*step
	byReply := map[mark]*step{}
	for _, s := range steps {
		if s.kind == summary && len(s.reply.Offered) > 0 {
			agents = append(agents, s)
		}
		if s.kind != asked || !s.hasMessages() {
			continue
		}
		for i := len(agents) - 1; i >= 0 && len(s.reply.Offered) == 0; i-- {
			if agents[i].overlaps(s) {
				s.reply.Offered = agents[i].reply.Offered
			}
		}
		if s.outputs = joined(s.outputs); s.span != "" {
			s.inputs = joined(s.inputs)
		}
		// A framework and the client under it may each have a span for one request.
		if marks := marksOf(s.outputs); len(marks) > 0 {
			if outer := byReply[marks[len(marks)-1]]; outer != nil && outer.overlaps(s) && !idsDiffer(outer.outputs[0].Calls, s.outputs[0].Calls) {
				outer.describe(s.reply.Model, s.reply.Offered)
				continue
			}
			byReply[marks[len(marks)-1]] = s
		}
		requests = append(requests, s)
	}
	if requests != nil {
		return requests
	}
	return fromSummaries(steps)
}

func idsDiffer(a, b []conversation.Call) bool {
	return len(a) > 0 && len(b) > 0 && a[0].ID != "" && b[0].ID != "" && a[0].ID != b[0].ID
}

// fromSummaries makes requests of what the outermost agents were given, and of what they had at their end.
func fromSummaries(steps []*step) (requests []*step) {
	var outer *step
	for _, s := range steps {
		if s.kind != summary || !s.hasMessages() || outer != nil && outer.overlaps(s) {
			continue
		}
		before, after := *s, *s
		before.outputs, after.start, after.inputs, after.outputs = nil, max(s.start, s.end), s.shown(), nil
		outer, requests = s, append(requests, &before, &after)
	}
	return requests
}
