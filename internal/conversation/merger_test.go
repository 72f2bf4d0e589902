package conversation

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/callpact/callpact/internal/base/value"
)

// story makes a conversation in which calls and words repeat, as the hardest ones for a merger do.
func story(random *rand.Rand) []Event {
	events := []Event{{Kind: System, Text: "Be kind."}, {Kind: User, Text: "Hello."}}
	for i := range 2 + random.IntN(8) {
		if random.IntN(3) == 0 {
			events = append(events, Event{Kind: Assistant, Text: "Shall I?"}, Event{Kind: User, Text: "Yes."})
			continue
		}
		id := fmt.Sprint("call-", i)
		call := Call{ID: id, Tool: "find", Arguments: value.NewObject("n", random.IntN(2))}
		result := Event{Kind: ToolResult, CallID: id, Text: fmt.Sprint("result ", i)}
		events = append(events, Event{Kind: Assistant, Calls: []Call{call}}, result)
	}
	return append(events, Event{Kind: Assistant, Text: "Done."})
}

func outline(events []Event) string {
	var lines []string
	for _, e := range events {
		line := fmt.Sprint(e.Kind, " ", e.Text, " ", e.Call)
		for _, call := range e.Calls {
			line += " " + call.Content()
		}
		lines = append(lines, line)
	}
	return strings.Join(lines, "\n")
}

func requestsIn(events []Event) (requests []Request) {
	for i, e := range events {
		if e.Kind == Assistant {
			requests = append(requests, Request{Messages: slices.Clone(events[:i]), Reply: events[i : i+1]})
		}
	}
	return requests
}

func TestRequestsMergeIntoTheWholeConversation(t *testing.T) {
	for seed := range uint64(300) {
		random := rand.New(rand.NewPCG(seed, 1))
		events := story(random)
		var whole Conversation
		whole.Add(events...)
		merger := Merger{Conversation: &Conversation{}, Complete: seed%2 == 0}
		for _, request := range requestsIn(events) {
			trimmable := slices.IndexFunc(request.Messages, func(e Event) bool { return e.Calls != nil })
			if seed%3 == 0 && trimmable > 0 {
				request.Messages = slices.Delete(request.Messages, 1, trimmable)
			}
			merger.AddMessages(request)
			merger.AddReply(request.Reply...)
		}
		if got, want := outline(merger.Events), outline(whole.Events); got != want {
			t.Fatalf("seed %d gives\n%s\nwant\n%s", seed, got, want)
		}
	}
}

func TestEachRequestFindsItsOwnThread(t *testing.T) {
	for name, linksOf := range map[string]func(Request) Links{"exact": Request.Links, "loose": Request.LooseLinks} {
		random := rand.New(rand.NewPCG(7, 1))
		waiting := make([][]Request, 20)
		for i := range waiting {
			events := story(random)
			events[1].Text = fmt.Sprint("I am user ", i)
			waiting[i] = requestsIn(events)
		}
		var open Threads[int]
		ends := map[int][]Mark{}
		for range 400 {
			thread := random.IntN(len(waiting))
			if len(waiting[thread]) == 0 {
				continue
			}
			links := linksOf(waiting[thread][0])
			waiting[thread] = waiting[thread][1:]
			got, found := open.Oldest("", links.Follows...)
			if found != (ends[thread] != nil) || found && got != thread {
				t.Fatalf("%s: a request of thread %d finds %d (%v)", name, thread, got, found)
			}
			if _, found := open.Oldest("another id", links.Follows...); found {
				t.Fatalf("%s: a request finds a thread of another scope", name)
			}
			open.Close(thread, "", ends[thread]...)
			ends[thread] = links.Ends
			open.Open(thread, "", links.Ends...)
		}
	}
}
