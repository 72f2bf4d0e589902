package logs

import (
	"cmp"
	"slices"

	"github.com/callpact/callpact/internal/conversation"
)

// timeline merges requests, each of which may repeat what the earlier ones held.
type timeline struct {
	talk conversation.Conversation
	// times has one entry for each event of talk.
	times []int64
	// ends holds each request by the mark of its reply or, without one, of its last message. openEnds holds all by the latter.
	ends, openEnds map[mark]*step
	// callsAt has the calls of a message, under the ids that they had at first.
	callsAt map[mark][]conversation.Call
	// byID has the content of each call.
	byID    map[string]string
	systems map[string]bool
}

func (t *timeline) addRequest(s *step, isLast bool) {
	t.pairStrays(s.inputs)
	if len(t.talk.Events) == 0 && isLast { // the only one, with nothing to merge
		t.talk.Add(s.inputs...)
		t.stamp(s, nil)
		t.addReply(s)
		return
	}
	shown := s.shown()
	marks := marksOf(shown)
	known, extended := t.repeated(s.inputs, marks)
	if extended != nil || len(t.talk.Events) == 0 || s.follows != "" {
		t.extend(s.inputs, marks, known)
	} else {
		t.talk.AddRequest(s.inputs, 0)
	}
	t.stamp(s, extended)
	t.addReply(s)
	for i, e := range shown {
		if e.Kind == conversation.System {
			t.systems[e.Text] = true
		} else if e.Calls != nil && i >= known {
			t.callsAt[marks[i]] = e.Calls
			for _, call := range e.Calls {
				t.byID[call.ID] = contentOf(call)
			}
		}
	}
	if len(s.inputs) > 0 {
		t.openEnds[marks[len(s.inputs)-1]] = s
	}
	if len(marks) > 0 {
		t.ends[marks[len(marks)-1]] = s
	}
}

// repeated finds the request that these messages extend, and how many of them it accounts for. It finds none
// if a later one repeats a call from elsewhere, as when agents share a history.
func (t *timeline) repeated(inputs []conversation.Event, marks []mark) (int, *step) {
	replied := false
	for i, e := range slices.Backward(inputs) {
		if marks[i] == noMessages {
			break
		}
		if s := t.ends[marks[i]]; s != nil {
			return i + 1, s
		}
		if s := t.openEnds[marks[i]]; s != nil && !replied {
			return i + 1, s
		}
		if slices.ContainsFunc(e.Calls, func(call conversation.Call) bool { return call.ID != "" && t.byID[call.ID] == contentOf(call) }) {
			break
		}
		replied = replied || e.Kind == conversation.Assistant
		if t.openEnds[marks[i]] != nil { // its reply is repeated in other words
			break
		}
	}
	return 0, nil
}

// extend adds the messages after the known ones.
func (t *timeline) extend(inputs []conversation.Event, marks []mark, known int) {
	firstID := map[string]string{}
	for i, e := range inputs {
		for j, call := range e.Calls {
			if delete(firstID, call.ID); i < known && j < len(t.callsAt[marks[i]]) {
				firstID[call.ID] = t.callsAt[marks[i]][j].ID
			}
		}
		if id, renamed := firstID[e.CallID]; renamed && e.CallID != "" {
			e.CallID = id
		}
		if e.Kind == conversation.System && !t.systems[e.Text] || e.Kind != conversation.System && i >= known {
			t.talk.Add(e)
		}
	}
}

// stamp gives the events that a request's messages added their time, and their model and tools.
// The first reply among them answered the request that it extends, if the log lacks that one's response.
func (t *timeline) stamp(s, extended *step) {
	shared := &conversation.Reply{Model: s.reply.Model, Offered: s.reply.Offered}
	for i := len(t.times); i < len(t.talk.Events); i++ {
		t.times = append(t.times, s.start)
		e, reply := &t.talk.Events[i], shared
		if e.Kind != conversation.Assistant {
			continue
		}
		if extended != nil && extended.outputs == nil {
			reply, extended = &conversation.Reply{Model: extended.reply.Model, Offered: extended.reply.Offered}, nil
		}
		if own := e.Reply; own != nil {
			own.Model, own.Offered = cmp.Or(own.Model, reply.Model), reply.Offered
		} else {
			e.Reply = reply
		}
	}
}

func (t *timeline) addReply(s *step) {
	outputs := s.outputs
	if outputs == nil && s.failure != "" && s.kind == asked {
		outputs, s.reply.Error = []conversation.Event{{Kind: conversation.Assistant}}, s.failure
	}
	reply := &s.reply
	for _, e := range outputs {
		if e.Kind == conversation.Assistant {
			if own := e.Reply; own != nil {
				reply.Ending, reply.Error = cmp.Or(reply.Ending, own.Ending), cmp.Or(reply.Error, own.Error)
				reply.Model, reply.InputTokens, reply.OutputTokens = cmp.Or(reply.Model, own.Model), cmp.Or(reply.InputTokens, own.InputTokens), cmp.Or(reply.OutputTokens, own.OutputTokens)
			}
			e.Reply, reply = reply, &conversation.Reply{Model: reply.Model, Offered: reply.Offered}
			end(&e, s.stopReason)
		}
		t.talk.Add(e)
		t.times = append(t.times, s.start)
	}
}

// pairStrays gives a call the id of its result, where the two differ: some instrumentations log the id of a Responses
// item in the place of its call_id. The call is found by what that id stood for before, or else by order.
func (t *timeline) pairStrays(events []conversation.Event) {
	answered, called := map[string]bool{}, map[string]bool{}
	for _, e := range events {
		answered[e.CallID] = true
		for _, call := range e.Calls {
			called[call.ID] = true
		}
	}
	var calls []conversation.Call
	for _, e := range events {
		if e.Kind == conversation.Assistant {
			calls = e.Calls
		} else if content := t.byID[e.CallID]; e.CallID != "" && !called[e.CallID] {
			if i := slices.IndexFunc(calls, func(call conversation.Call) bool {
				return call.ID != "" && !answered[call.ID] && (content == "" || content == contentOf(call)) && (e.Tool == "" || e.Tool == call.Tool)
			}); i >= 0 {
				calls[i].ID = e.CallID
			}
		}
	}
}
