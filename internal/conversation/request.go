package conversation

import (
	"cmp"
	"slices"
)

// AddRequest adds what is new among the messages that a model was sent. A request repeats what went
// before, and programs trim and rewrite that, or give calls ids of their own, so a repeat is known by its content.
// Calls that no reply accounts for are history. continued is the turn whose request this one extends, or 0.
func (c *Conversation) AddRequest(messages []Event, continued int) {
	if c.known == nil {
		c.known = &known{texts: map[text]bool{}, byKey: map[string][]*knownCall{}}
	}
	c.known.learn(c.Events)
	c.known.continued = cmp.Or(continued, c.turns)
	repeats, lastRepeat := c.known.match(messages)
	firstReply := c.replies + 1
	for i, e := range messages {
		isOld := c.known.texts[text{e.Kind, e.Text}] && (i <= lastRepeat || e.Kind == System)
		switch {
		case e.Kind == ToolResult && i < lastRepeat:
			c.add(e, firstReply)
		case e.Kind == Assistant:
			c.addRepeat(e, repeats[i], isOld)
		case e.Kind == ToolResult || !isOld:
			c.add(e, 0)
		}
	}
	c.waiting = slices.DeleteFunc(c.waiting, func(w waitingCall) bool { return w.answered })
}

// addRepeat adds the unknown part of an assistant's message. All its calls wait under the ids that they have now.
func (c *Conversation) addRepeat(e Event, repeats []*knownCall, isOld bool) {
	c.replies++
	fresh := Event{Kind: Assistant, Turn: c.turns + 1, History: true}
	for i, call := range e.Calls {
		w := waitingCall{id: call.ID, tool: call.Tool, reply: c.replies}
		if repeats[i] == nil {
			c.calls++
			w.number, fresh.Calls = c.calls, append(fresh.Calls, call)
		} else {
			w.number, w.answered = repeats[i].number, repeats[i].answered
			c.takeWaiting(&Event{Call: w.number}, 0)
		}
		c.waiting = append(c.waiting, w)
	}
	if !isOld && len(fresh.Calls) == len(e.Calls) {
		fresh.Text = e.Text
	}
	if fresh.Calls != nil || fresh.Text != "" {
		c.Events = append(c.Events, fresh)
	}
}

// known indexes the events so far, so that a request costs no more than its own messages.
type known struct {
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

// keysOf gives a call's content and, since programs put {} for arguments that they could not read, its id.
func keysOf(call Call) []string {
	return []string{call.Tool + "\x00" + call.Arguments.Canonical(), call.Tool + "\x01" + call.ID}
}

func (k *known) learn(events []Event) {
	for _, e := range events[k.events:] {
		if e.Kind != ToolResult {
			k.texts[text{e.Kind, e.Text}] = true
		} else if e.Call > 0 {
			k.calls[e.Call-1].answered = true
		}
		for _, call := range e.Calls {
			entry := &knownCall{id: call.ID, number: len(k.calls) + 1, turn: e.Turn}
			if k.calls = append(k.calls, entry); e.History {
				entry.repeatedIn = k.requests
			}
			for _, key := range keysOf(call) {
				k.byKey[key] = append(k.byKey[key], entry)
			}
		}
	}
	k.events = len(events)
	k.requests++
}

// match returns the known call that each call of each message repeats, and the last message that
// repeats a reply. It goes backwards, since a program that trims keeps the end.
func (k *known) match(messages []Event) (repeats [][]*knownCall, last int) {
	repeats, last = make([][]*knownCall, len(messages)), -1
	for i, e := range slices.Backward(messages) {
		repeats[i] = make([]*knownCall, len(e.Calls))
		for j, call := range slices.Backward(e.Calls) {
			keys := keysOf(call)
			found := k.best(k.byKey[keys[0]], call.ID, true)
			if found == nil || found.id != call.ID && found.repeatedIn > 0 {
				found = cmp.Or(k.best(k.byKey[keys[1]], call.ID, false), found)
			}
			if repeats[i][j] = found; found != nil {
				found.repeatedIn, last = k.requests, max(last, i)
			}
		}
		if e.Kind == Assistant && len(e.Calls) == 0 && k.texts[text{Assistant, e.Text}] {
			last = max(last, i)
		}
	}
	return repeats, last
}

// best prefers a call with the same id, then one that no request has repeated, then one of the same thread.
// Where the content differs, only a call that has not been repeated will do.
func (k *known) best(candidates []*knownCall, id string, sameContent bool) (best *knownCall) {
	bestRank := 0
	for _, candidate := range slices.Backward(candidates) {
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
		if candidate.repeatedIn == k.requests || rank <= bestRank || !sameContent && candidate.repeatedIn > 0 {
			continue
		}
		if best, bestRank = candidate, rank; candidate.repeatedIn == 0 && candidate.id == id && candidate.turn <= k.continued {
			break
		}
	}
	return best
}
