package recorder

import (
	"cmp"
	"iter"
	"slices"
	"strings"

	"github.com/callpact/callpact/internal/base/value"
	"github.com/callpact/callpact/internal/base/volatile"
	"github.com/callpact/callpact/internal/conversation"
	"github.com/callpact/callpact/internal/format/transcript"
	"github.com/callpact/callpact/internal/protocol"
	"github.com/callpact/callpact/internal/protocol/wire"
)

// thread is a chain of exchanges, each of which goes on from the reply before it.
type thread struct {
	steps []*exchange
	// opening is what its first request says, and role the model, instructions and tools that it has.
	opening, role string
	// ends are the marks by which a request goes on from it.
	ends []conversation.Mark
	// inside are the threads that a tool ran, by the step that called it.
	inside map[*exchange][]*thread
}

func (t *thread) began() int      { return t.steps[0].began }
func (t *thread) last() *exchange { return t.steps[len(t.steps)-1] }

// findThreads links exchanges, which are in the order of their arrival.
func findThreads(exchanges []*exchange, exempt volatile.Set) (threads []*thread) {
	var open conversation.Threads[*thread]
	for i, request := range requestsOf(exchanges) {
		x, links := exchanges[i], request.LooseLinks()
		t := continuedBy(x, open.Latest("", links.Follows...))
		if t == nil {
			t = newThread(x, request.Messages, exempt)
			threads = append(threads, t)
		} else {
			t.last().next = x
		}
		t.steps = append(t.steps, x)
		open.Close(t, "", t.ends...)
		t.ends = links.Ends
		open.Open(t, "", t.ends...)
	}
	return threads
}

// continuedBy returns the first candidate that had its answer when the exchange began, or nil.
func continuedBy(x *exchange, candidates iter.Seq2[*thread, conversation.Mark]) *thread {
	for t := range candidates {
		if t.last().answered <= x.began {
			return t
		}
	}
	return nil
}

func newThread(x *exchange, messages []conversation.Event, exempt volatile.Set) *thread {
	shared, _ := transcript.Split(x.Codec, x.Request)
	t := &thread{role: x.Model + exempt.Mask(protocol.Bare(shared)).Fingerprint(), inside: map[*exchange][]*thread{}}
	for _, e := range messages {
		if e.Kind != conversation.System {
			t.opening += exempt.Mask(value.NewString(e.Text)).Canonical()
		}
	}
	return t
}

// requestsOf decodes exchanges. A reply gets an id only if a request goes on from that.
func requestsOf(exchanges []*exchange) []conversation.Request {
	requests := make([]conversation.Request, len(exchanges))
	for i, x := range exchanges {
		x.reply = x.Codec.Decode(x.Status, x.Body)
		requests[i] = conversation.Request{
			Messages: wire.Messages(x.Codec, x.Request),
			Reply:    []conversation.Event{{Kind: conversation.Assistant, Text: x.reply.Text, Calls: x.reply.Calls}},
			After:    wire.Continues(x.Codec, x.Request),
		}
		after := requests[i].After
		for j := 0; after != "" && j < i; j++ {
			if requests[j].ReplyID == "" && strings.Contains(exchanges[j].Body, value.Quote(after)) {
				requests[j].ReplyID = after
				break
			}
		}
	}
	return requests
}

// inOrder returns the threads' exchanges so that timing does not show. A thread that a tool ran stands after that
// call, and one that waited for another stands after it. The rest are in the order of what they open with.
// With fanOut, threads of one role count as independent even where they did not overlap.
func inOrder(threads []*thread, fanOut bool) []*exchange {
	var top []*thread
	for i, t := range threads {
		if host, step := hostOf(t, threads[:i]); host != nil {
			host.inside[step] = append(host.inside[step], t)
		} else {
			top = append(top, t)
		}
	}
	return appendThreads(nil, top, fanOut)
}

// hostOf finds the thread that waited for its tools while all of t ran, preferring one that then quotes t's answer.
func hostOf(t *thread, earlier []*thread) (host *thread, step *exchange) {
	for _, candidate := range earlier {
		for _, x := range candidate.steps {
			if len(x.reply.Calls) == 0 || x.next == nil || x.answered > t.began() || x.next.began < t.last().answered {
				continue
			}
			if slices.ContainsFunc(wire.Messages(x.Codec, x.next.Request), func(e conversation.Event) bool {
				return e.Kind == conversation.ToolResult && t.isQuotedIn(e.Text)
			}) {
				return candidate, x
			}
			if candidate.role != t.role {
				host, step = candidate, x
			}
		}
	}
	return host, step
}

// isQuotedIn reports whether a text holds the thread's answer, as it is or as JSON writes it.
func (t *thread) isQuotedIn(text string) bool {
	answer := strings.TrimSpace(t.last().reply.Text)
	return answer != "" &&
		(strings.Contains(text, answer) || strings.Contains(text, strings.Trim(value.Quote(answer), `"`)))
}

func appendThreads(ordered []*exchange, threads []*thread, fanOut bool) []*exchange {
	for len(threads) > 0 {
		count := 1
		for ; count < len(threads) && threads[count].runsBeside(threads[:count], fanOut); count++ {
		}
		// The sort is stable, because requests that are the same are answered in the order in which they stand.
		for _, t := range slices.SortedStableFunc(slices.Values(threads[:count]), func(a, b *thread) int {
			return cmp.Or(strings.Compare(a.opening, b.opening), strings.Compare(a.role, b.role))
		}) {
			for _, x := range t.steps {
				ordered = appendThreads(append(ordered, x), t.inside[x], fanOut)
			}
		}
		threads = threads[count:]
	}
	return ordered
}

func (t *thread) runsBeside(group []*thread, fanOut bool) bool {
	if slices.ContainsFunc(group, func(other *thread) bool { return t.began() < other.last().answered }) {
		return true
	}
	return fanOut && slices.ContainsFunc(group, func(other *thread) bool { return other.role == t.role }) &&
		!slices.ContainsFunc(group, func(other *thread) bool { return other.isQuotedIn(t.opening) })
}
