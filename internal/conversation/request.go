package conversation

import (
	"slices"
	"strings"
)

// Request is one request to a model, and its reply if that is known.
type Request struct {
	Messages, Reply []Event
	// ReplyID is the provider's id for the reply, and After that of the reply that a stateful request goes on from.
	ReplyID, After string
	// Stateful says that the provider keeps the history, so that the messages need not repeat it.
	Stateful bool
}

// Links say which conversation a request belongs to: the one whose Ends hold one of its Follows.
type Links struct {
	// Follows has the surest first.
	Follows, Ends []Mark
	// Hints are Follows for a request whose history was trimmed or rewritten. They count only where one thread has
	// them.
	Hints []Mark
	// Whole stands for all its messages and its reply, and is 0 without any.
	Whole Mark
	// Messages counts those of the request, system texts aside.
	Messages int
}

// Links returns the links by which a request extends another word for word, or by the provider's ids.
func (r Request) Links() (links Links) {
	marks := Marks(slices.Concat(r.Messages, Joined(r.Reply)))
	isEmpty := func(m Mark) bool { return m == noMessages }
	starts := slices.DeleteFunc(slices.Compact(marks), isEmpty)
	for _, e := range r.Messages {
		if e.Kind != System {
			links.Messages++
		}
	}
	if r.After != "" {
		links.Follows = append(links.Follows, MarkOf("response", r.After))
	}
	for i := min(links.Messages, len(starts)-1) - 1; i >= 0; i-- {
		links.Follows = append(links.Follows, starts[i])
	}
	if len(starts) > 0 {
		links.Whole = starts[len(starts)-1]
		links.Ends = append(links.Ends, links.Whole)
	}
	if r.ReplyID != "" {
		links.Ends = append(links.Ends, MarkOf("response", r.ReplyID))
	}
	if seen := beforeRefusals(r.Messages); len(seen) < len(r.Messages) && len(r.Reply) > 0 {
		reply := Joined(r.Reply)
		givenUp := []Event{{Kind: Assistant, Text: GivenUp(reply[0].Text)}}
		links.Ends = append(links.Ends, MarkOfAll(slices.Concat(seen, reply)), MarkOfAll(slices.Concat(seen, givenUp)))
	}
	if len(r.Reply) > 0 {
		links.Hints = lastReplyMarks(r.Messages)
		links.Ends = append(links.Ends, lastReplyMarks(slices.Concat(r.Messages, Joined(r.Reply)))...)
	}
	return links
}

// lastReplyMarks stand for the last reply: its calls with their ids, or its prose with the call or the user's words
// before it.
func lastReplyMarks(events []Event) (marks []Mark) {
	var prose *Event
	sawUser := false
	for i, e := range slices.Backward(events) {
		switch {
		case len(e.Calls) > 0:
			if call := e.Calls[len(e.Calls)-1]; call.ID != "" {
				marks = append(marks, MarkOf("last reply", textOf(prose), call.ID, call.Content()))
			}
			return marks
		case prose == nil && e.Kind == Assistant:
			prose = &events[i]
		case prose != nil && e.Kind == User && !sawUser:
			sawUser = true
			marks = append(marks, MarkOf("last reply", textOf(prose), strings.TrimSpace(e.Text)))
		}
	}
	return marks
}

func textOf(e *Event) string {
	if e == nil {
		return ""
	}
	return strings.TrimSpace(e.Text)
}

// Before returns the marks that the request before this one would end in: without its reply, and with it.
// replied says that this one was answered, if only by an error.
func (r Request) Before(replied bool) []Mark {
	for i, e := range slices.Backward(r.Messages) {
		if e.Kind == Assistant && (i < len(r.Messages)-1 || replied) {
			return slices.Clone(Marks(r.Messages[:i+1])[max(0, i-1):])
		}
	}
	return nil
}

// LooseLinks go by the last reply alone, so they survive trimming and rewording. They are sure enough only among
// the requests of one run of one program.
func (r Request) LooseLinks() (links Links) {
	_, prompt := Prompt(r.Messages)
	if r.After != "" {
		links.Follows = append(links.Follows, MarkOf("response", r.After))
	}
	for _, e := range slices.Backward(r.Messages) {
		if e.Kind == Assistant {
			links.Follows = append(links.Follows, signsOf(e, prompt)...)
			break
		}
	}
	if r.ReplyID != "" {
		links.Ends = append(links.Ends, MarkOf("response", r.ReplyID))
	}
	for _, e := range Joined(r.Reply) {
		links.Ends = append(links.Ends, signsOf(e, prompt)...)
	}
	return links
}

// signsOf returns what a reply may be known by: its calls' ids, their tools and its text, each with the user's
// first words and then without.
func signsOf(reply Event, prompt string) (marks []Mark) {
	for _, scope := range []string{"after " + prompt, ""} {
		for _, call := range reply.Calls {
			if call.ID != "" {
				marks = append(marks, MarkOf(scope, "id", call.ID))
			}
		}
		for _, call := range reply.Calls {
			marks = append(marks, MarkOf(scope, "tool", call.Tool))
		}
		if text := strings.TrimSpace(reply.Text); text != "" || len(reply.Calls) == 0 {
			marks = append(marks, MarkOf(scope, "text", text))
		}
	}
	return marks
}

// Links returns those of a call, by which a tool's run finds the reply that made it. The surest is first.
func (c Call) Links() []Mark {
	if c.ID == "" {
		return []Mark{MarkOf("call", c.Content())}
	}
	return []Mark{MarkOf("call id", c.ID), MarkOf("call", c.Content())}
}
