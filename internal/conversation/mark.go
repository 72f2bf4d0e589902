package conversation

import (
	"cmp"
	"hash/fnv"
	"io"
	"slices"
	"strings"
)

// A Mark stands for a list of messages, so that a list that starts with another has that one's mark among its own.
type Mark uint64

// noMessages is the mark of a list with nothing but system texts.
var noMessages = Mark(fnv.New64a().Sum64())

// Marks returns the mark of each start of a list. System texts and the ids of calls do not count,
// since programs change those from one request to the next.
func Marks(events []Event) []Mark {
	marks := make([]Mark, len(events))
	hash := fnv.New64a()
	for i, e := range events {
		if e.Kind != System {
			hash.Write([]byte{0xff, byte(e.Kind)})
			e.writeContent(hash)
		}
		marks[i] = Mark(hash.Sum64())
	}
	return marks
}

// writeContent gives a message's calls, or else its text. A call that was left in the text is repeated as text.
func (e *Event) writeContent(hash io.Writer) {
	if len(e.Calls) == 0 || e.Calls[0].Fault != nil && e.Calls[0].Fault.Code == FaultInText {
		io.WriteString(hash, strings.TrimSpace(e.Text))
		return
	}
	for _, call := range e.Calls {
		io.WriteString(hash, call.Content())
	}
}

// MarkOfAll returns the mark of a whole list.
func MarkOfAll(events []Event) Mark {
	if len(events) == 0 {
		return noMessages
	}
	return Marks(events)[len(events)-1]
}

// MarkOf is the mark of something other than messages, such as the id of a response.
func MarkOf(parts ...string) Mark {
	hash := fnv.New64a()
	for _, part := range parts {
		hash.Write([]byte{0xfe})
		io.WriteString(hash, part)
	}
	return Mark(hash.Sum64())
}

// Content is what two calls share if one repeats the other, whatever their ids.
func (c Call) Content() string { return c.Tool + "\x00" + c.Arguments.Canonical() }

// Joined makes one reply of an assistant's messages that follow each other, as some logs split a reply.
func Joined(events []Event) (whole []Event) {
	for _, e := range events {
		if last := len(whole) - 1; last >= 0 && e.Kind == Assistant && whole[last].Kind == Assistant {
			whole[last].Join(e)
		} else {
			whole = append(whole, e)
		}
	}
	return whole
}

// Join adds a further part to a reply.
func (e *Event) Join(part Event) {
	if part.Text != "" {
		e.Text = strings.TrimSpace(e.Text + "\n" + part.Text)
	}
	e.Unmade = cmp.Or(e.Unmade, part.Unmade)
	e.Calls = append(slices.Clip(e.Calls), part.Calls...)
}
