package logs

import (
	"cmp"
	"slices"

	"github.com/callpact/callpact/internal/base/value"
	"github.com/callpact/callpact/internal/conversation"
)

// assemble makes one conversation of segments, in which each call stands once and none is mere history.
func assemble(segments []*segment) Log {
	slices.SortStableFunc(segments, byTime)
	requests := requestsAmong(segments)
	runs := slices.DeleteFunc(slices.Clone(segments), func(s *segment) bool { return s.kind != ran })
	markTasks(requests, runs)
	talk := newTimeline(requests).finish(runs, requests)
	log := Log{Model: lastModel(requests, talk.Events)}
	for _, s := range segments {
		if s.kind == summary && len(requests) > 0 && requests[0].kind == asked {
			s.unread = nil // the requests tell what it would
		}
	}
	accountFor(segments, talk)
	accountForReplies(requests, runs)
	var session string
	for _, s := range segments {
		session = cmp.Or(session, s.session)
		s.approvals.apply(talk.Events)
		talk.ID = cmp.Or(talk.ID, s.id, value.UnlessZero(s.trace))
		if isBlank(s, requests, runs) {
			s.cannotRead("this request to a model holds no messages; have the instrumentation record their content")
		}
		for _, message := range s.unread {
			log.Unread = append(log.Unread, Unread{s.offset, message})
		}
	}
	talk.ID = cmp.Or(talk.ID, value.UnlessZero(session))
	if len(talk.Events) > 0 {
		log.Conversation = talk
	}
	return log
}

// markTasks marks what a sub-agent is told while the tool that a model called for it runs.
func markTasks(requests, runs []*segment) {
	called := map[string]bool{}
	var running []*segment
	for _, s := range requests {
		for ; len(runs) > 0 && runs[0].start <= s.start; runs = runs[1:] {
			if called[runs[0].tool] {
				running = append(running, runs[0])
			}
		}
		running = slices.DeleteFunc(running, func(run *segment) bool { return run.end <= s.start })
		if slices.ContainsFunc(running, func(run *segment) bool { return run.contains(s) }) {
			for i := range s.inputs {
				s.inputs[i].Relayed = s.inputs[i].Relayed || s.inputs[i].Kind == conversation.User
			}
		}
		for _, e := range s.outputs {
			for _, call := range e.Calls {
				called[call.Tool] = true
			}
		}
	}
}

func byTime(a, b *segment) int {
	if a.start == 0 && b.start == 0 && a.trace == "" { // lines, which are in order
		return 0
	}
	return cmp.Or(cmp.Compare(a.start, b.start), len(a.inputs)-len(b.inputs), cmp.Compare(a.end, b.end))
}

func lastModel(requests []*segment, events []conversation.Event) string {
	for _, s := range slices.Backward(requests) {
		if s.reply.Model != "" {
			return s.reply.Model
		}
	}
	for _, e := range slices.Backward(events) {
		if e.Reply != nil && e.Reply.Model != "" {
			return e.Reply.Model
		}
	}
	return ""
}

// isBlank reports whether a request has no messages, and no other span stands in for it.
func isBlank(s *segment, requests, runs []*segment) bool {
	if s.kind != asked || s.hasMessages() || s.unread != nil || s.trace == "" && s.reply.Model == "" {
		return false
	}
	lacksArguments := func(run *segment) bool { return run.arguments == nil }
	isComplete := len(runs) > 0 && !slices.ContainsFunc(runs, lacksArguments)
	standsIn := func(r *segment) bool { return r.start <= s.end && s.start <= r.end }
	return !isComplete && !slices.ContainsFunc(requests, standsIn)
}

// requestsAmong returns the segments that tell what was said, each request once.
func requestsAmong(segments []*segment) (requests []*segment) {
	var agents []*segment
	byReply := map[conversation.Mark]*segment{}
	for _, s := range segments {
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
		s.outputs = conversation.Joined(s.outputs)
		if s.span != "" {
			s.inputs = conversation.Joined(s.inputs)
		}
		// A framework and the client under it may each have a span for one request.
		if marks := conversation.Marks(s.outputs); len(marks) > 0 {
			outer := byReply[marks[len(marks)-1]]
			if outer != nil && outer.overlaps(s) && !idsDiffer(outer.outputs[0].Calls, s.outputs[0].Calls) {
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
	return fromSummaries(segments)
}

func idsDiffer(a, b []conversation.Call) bool {
	return len(a) > 0 && len(b) > 0 && a[0].ID != "" && b[0].ID != "" && a[0].ID != b[0].ID
}

// fromSummaries makes requests of what the outermost agents were given, and of what they had at their end.
func fromSummaries(segments []*segment) (requests []*segment) {
	var outer *segment
	for _, s := range segments {
		if s.kind != summary || !s.hasMessages() || outer != nil && outer.overlaps(s) {
			continue
		}
		before, after := *s, *s
		before.outputs = nil
		after.start = max(s.start, s.end)
		after.inputs = s.shown()
		after.outputs = nil
		outer = s
		requests = append(requests, &before, &after)
	}
	return requests
}
