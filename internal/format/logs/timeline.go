package logs

import (
	"cmp"
	"slices"

	"github.com/callpact/callpact/internal/conversation"
)

// timeline merges requests, and keeps what only a log knows of each event: its time, its model and its tools.
type timeline struct {
	merger conversation.Merger
	talk   conversation.Conversation
	// times has one entry for each event of talk.
	times []int64
}

func newTimeline(requests []*segment) *timeline {
	t := &timeline{}
	t.merger.Conversation = &t.talk
	for _, s := range requests {
		t.merger.PairStrays(s.inputs)
		if len(requests) == 1 { // there is nothing to merge
			t.talk.Add(s.inputs...)
			t.stamp(s, nil)
			t.talk.Add(s.replyEvents()...)
		} else {
			t.merge(s, requests)
		}
		t.times = slices.Grow(t.times, len(t.talk.Events)-len(t.times))
		for len(t.times) < len(t.talk.Events) {
			t.times = append(t.times, s.start)
		}
	}
	return t
}

func (t *timeline) merge(s *segment, requests []*segment) {
	var extended *segment
	if number := t.merger.AddMessages(s.request()); number > 0 {
		extended = requests[number-1]
	}
	t.stamp(s, extended)
	if s.outputs == nil { // a failure is no reply that a later request would repeat
		t.merger.AddReply()
		t.talk.Add(s.replyEvents()...)
	} else {
		t.merger.AddReply(s.replyEvents()...)
	}
}

// stamp gives the replies that a request's messages added their model and tools.
// The first among them answered the request that it extends, if the log lacks that one's response.
func (t *timeline) stamp(s, extended *segment) {
	shared := s.setting()
	for i := len(t.times); i < len(t.talk.Events); i++ {
		e := &t.talk.Events[i]
		if e.Kind != conversation.Assistant {
			continue
		}
		setting := shared
		if extended != nil && extended.outputs == nil {
			setting = extended.setting()
			extended = nil
		}
		if e.Reply == nil {
			e.Reply = setting
		} else {
			e.Reply.Model = cmp.Or(e.Reply.Model, setting.Model)
			e.Reply.Offered = setting.Offered
		}
	}
}

func (s *segment) setting() *conversation.Reply {
	return &conversation.Reply{Model: s.reply.Model, Offered: s.reply.Offered}
}

// replyEvents returns what the model answered, with all that the segment knows of it.
func (s *segment) replyEvents() []conversation.Event {
	events := slices.Clone(s.outputs)
	if events == nil && s.failure != "" && s.kind == asked {
		events = []conversation.Event{{Kind: conversation.Assistant}}
		s.reply.Error = s.failure
	}
	reply := &s.reply
	for i := range events {
		e := &events[i]
		if e.Kind != conversation.Assistant {
			continue
		}
		fillIn(reply, e.Reply)
		e.Reply = reply
		end(e, s.stopReason)
		reply = &conversation.Reply{Model: reply.Model, Offered: reply.Offered}
	}
	return events
}

// fillIn takes what a message says of itself, where its record does not.
func fillIn(reply, own *conversation.Reply) {
	if own == nil {
		return
	}
	reply.Ending = cmp.Or(reply.Ending, own.Ending)
	reply.Error = cmp.Or(reply.Error, own.Error)
	reply.Model = cmp.Or(reply.Model, own.Model)
	reply.InputTokens = cmp.Or(reply.InputTokens, own.InputTokens)
	reply.OutputTokens = cmp.Or(reply.OutputTokens, own.OutputTokens)
}
