package conversation

import (
	"cmp"
	"slices"
)

// addByContent adds what is new among messages that extend no request word for word. A repeat is known by its
// content, since programs give calls ids of their own. Calls that no reply accounts for are history.
func (m *Merger) addByContent(messages []Event, continued int) {
	known := &m.repeats
	known.learn(m.Events)
	known.continued = continued
	repeated, lastRepeat := known.match(messages)
	firstReply := m.replies + 1
	replied := false
	for i, e := range messages {
		isOld := known.texts[text{e.Kind, e.Text}] && (i <= lastRepeat || e.Kind == System)
		switch {
		case e.Kind == ToolResult && i < lastRepeat:
			m.add(e, firstReply)
		case e.Kind == Assistant:
			m.addRepeat(e, repeated[i], isOld)
			replied = true
		case e.Kind == ToolResult:
			m.add(e, 0)
		case !isOld:
			e.Relayed = e.Relayed || !replied && m.relays(e.Text)
			m.add(e, 0)
		}
	}
	m.waiting = slices.DeleteFunc(m.waiting, func(w waitingCall) bool { return w.answered })
}

// addRepeat adds the unknown part of an assistant's message. All its calls wait under the ids that they have now.
func (c *Conversation) addRepeat(e Event, repeated []*knownCall, isOld bool) {
	c.replies++
	fresh := Event{Kind: Assistant, Turn: c.turns + 1, History: true}
	for i, call := range e.Calls {
		w := waitingCall{id: call.ID, tool: call.Tool, reply: c.replies}
		if repeated[i] == nil {
			c.calls++
			w.number = c.calls
			fresh.Calls = append(fresh.Calls, call)
		} else {
			w.number = repeated[i].number
			w.answered = repeated[i].answered
			c.takeWaiting(&Event{Call: w.number}, 0)
		}
		c.waiting = append(c.waiting, w)
	}
	if !isOld && len(fresh.Calls) == len(e.Calls) {
		fresh.Text = e.Text
		fresh.Unmade = e.Unmade
	}
	if fresh.Calls != nil || fresh.Text != "" {
		c.Events = append(c.Events, fresh)
	}
}

// repeats indexes the events so far, so that a request costs no more than its own messages.
type repeats struct {
	events, requests, continued int
	texts                       map[text]bool
	calls                       []*knownCall
	byKey                       map[string][]*knownCall
}

type text struct {
	kind Kind
	text string
}

type knownCall struct {
	id           string
	number, turn int
	answered     bool
	// repeatedIn is the last request, counted from 1, that held the call.
	repeatedIn int
}

// idKey finds a call by its id, since programs put {} for arguments that they could not read.
func idKey(call Call) string { return call.Tool + "\x01" + call.ID }

// learn indexes the events that have come since the last request, and starts the next.
func (k *repeats) learn(events []Event) {
	if k.texts == nil {
		k.texts = map[text]bool{}
		k.byKey = map[string][]*knownCall{}
	}
	k.requests++
	for _, e := range events[k.events:] {
		if e.Kind != ToolResult {
			k.texts[text{e.Kind, e.Text}] = true
		} else if e.Call > 0 {
			call := k.calls[e.Call-1]
			call.answered = true
			call.repeatedIn = cmp.Or(call.repeatedIn, k.requests) // the request that brought its result held it
		}
		for _, call := range e.Calls {
			k.learnCall(call, &e)
		}
	}
	k.events = len(events)
	k.requests++
}

func (k *repeats) learnCall(call Call, reply *Event) {
	entry := &knownCall{id: call.ID, number: len(k.calls) + 1, turn: reply.Turn}
	if reply.History {
		entry.repeatedIn = k.requests
	}
	k.calls = append(k.calls, entry)
	for _, key := range []string{call.Content(), idKey(call)} {
		k.byKey[key] = append(k.byKey[key], entry)
	}
}

// match returns the known call that each call of each message repeats, and the last message that
// repeats a reply. It goes backwards, since a program that trims keeps the end.
func (k *repeats) match(messages []Event) (repeated [][]*knownCall, last int) {
	repeated = make([][]*knownCall, len(messages))
	last = -1
	for i, e := range slices.Backward(messages) {
		repeated[i] = make([]*knownCall, len(e.Calls))
		for j, call := range slices.Backward(e.Calls) {
			if found := k.find(call); found != nil {
				found.repeatedIn = k.requests
				repeated[i][j] = found
				last = max(last, i)
			}
		}
		if e.Kind == Assistant && len(e.Calls) == 0 && k.texts[text{Assistant, e.Text}] {
			last = max(last, i)
		}
	}
	return repeated, last
}

func (k *repeats) find(call Call) *knownCall {
	found := k.best(k.byKey[call.Content()], call.ID, true)
	if found == nil || found.id != call.ID && found.repeatedIn > 0 {
		return cmp.Or(k.best(k.byKey[idKey(call)], call.ID, false), found)
	}
	return found
}

// best returns the candidate of the highest rank. Where the content differs, only one that has not been repeated
// will do.
func (k *repeats) best(candidates []*knownCall, id string, sameContent bool) (best *knownCall) {
	bestRank := 0
	for _, candidate := range slices.Backward(candidates) {
		rank := k.rank(candidate, id)
		if candidate.repeatedIn == k.requests || rank <= bestRank || !sameContent && candidate.repeatedIn > 0 {
			continue
		}
		best = candidate
		bestRank = rank
		if candidate.repeatedIn == 0 && candidate.id == id && candidate.turn <= k.continued {
			break
		}
	}
	return best
}

// rank prefers a call with the same id, then one that no request has repeated, then one of the same thread.
func (k *repeats) rank(candidate *knownCall, id string) int {
	rank := 1
	if candidate.id == id {
		rank += 4
	}
	if candidate.repeatedIn == 0 {
		rank += 2
	}
	if candidate.turn == k.continued {
		rank++
	}
	return rank
}
