package conversation

import (
	"cmp"
	"slices"
	"strings"

	"github.com/callpact/callpact/internal/base/source"
	"github.com/callpact/callpact/internal/base/value"
)

// Conversation is a list of events that only grows.
type Conversation struct {
	// ID is the name that a log gives it, if any, and Place where it stands there.
	ID    *value.Value
	Place source.Place
	// Logged marks one from a log, which may describe none of its tools.
	Logged bool
	Events []Event

	turns, calls int
	// waiting are the calls without a result, and replies counts the replies that they came in.
	waiting []waitingCall
	replies int
}

type waitingCall struct {
	id, tool      string
	number, reply int
	// answered marks a call that a request repeats, whose result is about to be repeated too.
	answered bool
}

// Add appends events.
func (c *Conversation) Add(events ...Event) {
	if c.Events == nil {
		c.Events = make([]Event, 0, len(events))
	}
	for _, e := range events {
		c.add(e, 0)
	}
}

// add appends an event. With firstReply, a result counts only if it answers a call of that reply or a later one.
func (c *Conversation) add(e Event, firstReply int) {
	e.Turn = c.turns + 1
	switch e.Kind {
	case Assistant:
		c.replies++
		if !e.History {
			c.turns++
		}
		for _, call := range e.Calls {
			c.calls++
			c.waiting = append(c.waiting, waitingCall{id: call.ID, tool: call.Tool, number: c.calls, reply: c.replies})
		}
	case ToolResult:
		call := c.takeWaiting(&e, firstReply)
		if call.answered || call.number == 0 && firstReply > 0 {
			return
		}
		e.Call = cmp.Or(e.Call, call.number)
	}
	c.Events = append(c.Events, e)
}

// Turns returns how many replies there have been, history aside.
func (c *Conversation) Turns() int { return c.turns }

// Calls returns how many calls there have been, history included.
func (c *Conversation) Calls() int { return c.calls }

// takeWaiting finds the call that a result answers: by id if one matches, else by tool or order.
// Ids repeat on some servers, so the latest reply is tried first.
func (c *Conversation) takeWaiting(result *Event, firstReply int) waitingCall {
	ways := []func(waitingCall) bool{
		func(w waitingCall) bool { return w.id != "" && w.id == result.CallID },
		func(w waitingCall) bool {
			return (w.id == "" || result.CallID == "") && (result.Tool == "" || result.Tool == w.tool)
		},
	}
	if result.Call > 0 {
		ways = []func(waitingCall) bool{func(w waitingCall) bool { return w.number == result.Call }}
	}
	for _, answers := range ways {
		if at := c.findWaiting(answers, firstReply); at >= 0 {
			call := c.waiting[at]
			c.waiting = slices.Delete(c.waiting, at, at+1)
			return call
		}
	}
	return waitingCall{}
}

// findWaiting returns the place of the first call that fits in the latest reply that has one, or -1.
func (c *Conversation) findWaiting(fits func(waitingCall) bool, firstReply int) int {
	found := -1
	for i, call := range slices.Backward(c.waiting) {
		if call.reply < firstReply || found >= 0 && call.reply != c.waiting[found].reply {
			break
		}
		if fits(call) {
			found = i
		}
	}
	return found
}

// Prompt returns the system text of events, and their first user text.
func Prompt(events []Event) (system, user string) {
	var paragraphs []string
	for _, e := range events {
		if e.Kind == System && e.Text != "" {
			paragraphs = append(paragraphs, e.Text)
		} else if e.Kind == User {
			user = cmp.Or(user, e.Text)
		}
	}
	return strings.Join(paragraphs, "\n\n"), user
}

// LacksCalls reports whether messages have a result whose call is not among them, so that some were taken out.
func LacksCalls(messages []Event) bool {
	var c Conversation
	c.Add(messages...)
	return slices.ContainsFunc(c.Events, func(e Event) bool { return e.Kind == ToolResult && e.Call == 0 })
}
