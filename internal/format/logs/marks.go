package logs

import (
	"hash/fnv"
	"io"
	"slices"
	"strings"

	"github.com/callpact/callpact/internal/conversation"
)

// A mark stands for a list of messages, so that a list that starts with another has that one's mark among its own.
type mark uint64

// marksOf returns the mark of each start of a list. System texts and the ids of calls do not count,
// since programs change those from one request to the next.
func marksOf(events []conversation.Event) []mark {
	marks, hash := make([]mark, len(events)), fnv.New64a()
	for i, e := range events {
		if e.Kind != conversation.System {
			hash.Write([]byte{0xff, byte(e.Kind)})
			if len(e.Calls) == 0 {
				io.WriteString(hash, strings.TrimSpace(e.Text))
			}
			for _, call := range e.Calls {
				io.WriteString(hash, contentOf(call))
			}
		}
		marks[i] = mark(hash.Sum64())
	}
	return marks
}

// noMessages is the mark of a list with nothing but system texts.
var noMessages = mark(fnv.New64a().Sum64())

// markOf is the mark of something other than messages, such as the id of a response.
func markOf(kind, text string) mark {
	hash := fnv.New64a()
	io.WriteString(hash, kind+text)
	return mark(hash.Sum64())
}

func contentOf(call conversation.Call) string { return call.Tool + "\x00" + call.Arguments.Canonical() }

// joined makes one reply of an assistant's messages that follow each other, as spans split a reply into its items.
func joined(events []conversation.Event) (whole []conversation.Event) {
	for _, e := range events {
		if last := len(whole) - 1; last >= 0 && e.Kind == conversation.Assistant && whole[last].Kind == conversation.Assistant {
			whole[last].Text = strings.TrimSpace(whole[last].Text + "\n" + e.Text)
			whole[last].Calls = slices.Concat(whole[last].Calls, e.Calls)
		} else {
			whole = append(whole, e)
		}
	}
	return whole
}

// shown returns a step's messages and then its reply.
func (s *step) shown() []conversation.Event { return slices.Concat(s.inputs, s.outputs) }
