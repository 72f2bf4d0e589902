package logs

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/callpact/callpact/internal/base/limits"
	"github.com/callpact/callpact/internal/base/source"
	"github.com/callpact/callpact/internal/conversation"
)

// Gatherer puts together the pieces of each conversation. Lines wait in a window of limits.WindowBytes for those that
// extend them, and come out in order. Spans, single messages and the requests of a session may lie far apart, so they
// wait on a shelf for the end.
type Gatherer struct {
	// Emit takes each conversation, and Refuse what keeps one from being read.
	Emit   func(Group) error
	Refuse func(*source.Error)

	queue      []*thread
	queueBytes int
	// latest is the thread that grew last, which may be larger than the window.
	latest *thread
	// byEnd and byStart hold threads by their last line, and by the line that would come before their first.
	byEnd, byStart conversation.Threads[*thread]
	// byID has the latest thread of each scope. The first of one is indexed only once a second line has it.
	byID map[string]*thread
	// gone has the ids and ends of the threads of requests that have left the window, and whether they were trimmed.
	gone map[conversation.Mark]bool

	shelf            shelf
	traces, sessions bundles
	// unnamed are the file's single messages that name no conversation, and hasNamed says that others do.
	unnamed  *bundle
	hasNamed bool
	// rollout has the file's entries that name no conversation, since the last that opened one.
	rollout *bundle
	// requests and answers are those of batches, by their custom_id.
	requests, answers bundles
}

// Add takes a piece.
func (g *Gatherer) Add(p Piece) error {
	switch {
	case p.kind == idleSpan && p.session != "":
		trace := g.traces.named(p.id)
		trace.session = cmp.Or(trace.session, strings.Clone(p.session))
	case p.kind == span:
		return g.shelf.put(g.traces.named(p.id), p)
	case p.kind == whole:
		return g.InTurn(len(p.Text), func() error { return g.Emit(Group{p}) })
	case p.kind == entry:
		return g.addEntry(p)
	case p.kind == batchRequest:
		return g.shelf.put(g.requests.named(p.id), p)
	case p.kind == batchAnswer:
		return g.shelf.put(g.answers.named(p.id), p)
	case p.kind == message && p.session == "":
		g.unnamed = cmp.Or(g.unnamed, &bundle{})
		return g.shelf.put(g.unnamed, p)
	case p.kind == message:
		g.hasNamed = true
		return g.shelf.put(g.sessions.named("messages "+p.session), p)
	case p.kind == line && p.isExchange && p.session != "":
		return g.shelf.put(g.sessions.named(p.scope()), p)
	case p.kind == line:
		g.addLine(p)
		return g.trim()
	}
	return nil
}

// HoldsLines reports whether some lines have yet to come out.
func (g *Gatherer) HoldsLines() bool { return len(g.queue) > 0 }

// InTurn calls a function once the lines before it have come out. Until then it counts as that many bytes.
func (g *Gatherer) InTurn(bytes int, turn func() error) error {
	if !g.HoldsLines() {
		return turn()
	}
	t := &thread{turn: turn}
	g.queue = append(g.queue, t)
	g.weigh(t, bytes)
	return g.trim()
}

// Pause lets out what a program that feeds lines may be waiting for: all but the lines without an id.
// A conversation stays open, and comes out again if it grows.
func (g *Gatherer) Pause() error {
	err := g.release(func(t *thread) bool { return t.turn != nil || t.isAwaited() && !t.lines[0].isExchange }, g.send)
	for _, b := range g.shelf.awaited {
		if err == nil {
			err = g.emitBundles(b)
		}
	}
	g.shelf.awaited = nil
	return err
}

func (t *thread) isAwaited() bool { return t.lines[len(t.lines)-1].awaited }

func (g *Gatherer) send(t *thread) error {
	if t.sent || !t.isAwaited() {
		return nil
	}
	t.sent = true
	return g.Emit(slices.Clone(t.lines))
}

// EndFile ends a list that has a record for each message, and no ids.
func (g *Gatherer) EndFile() error {
	if err := g.endRollout(); err != nil {
		return err
	}
	messages, isMixed := g.unnamed, g.hasNamed
	g.unnamed = nil
	g.hasNamed = false
	switch {
	case messages == nil:
		return nil
	case isMixed:
		const words = "this message names no conversation, while others in its file do; give each its id"
		g.Refuse(&source.Error{Place: g.shelf.place(messages.items[0]), Message: words})
		return nil
	}
	return g.InTurn(messages.bytes, func() error { return g.emitBundles(messages) })
}

// End lets out everything.
func (g *Gatherer) End() error {
	defer g.shelf.Close()
	if err := g.release(func(*thread) bool { return true }, nil); err != nil {
		return err
	}
	for _, b := range g.sessions.inOrder {
		if err := g.emitBundles(b); err != nil {
			return err
		}
	}
	if err := g.emitBatches(); err != nil {
		return err
	}
	conversations, err := g.shelf.conversationsIn(g.traces.inOrder)
	for i := 0; i < len(conversations) && err == nil; i++ {
		err = g.emitBundles(conversations[i]...)
	}
	return err
}

// emitBundles lets out the bundles of one conversation, unless they have come out as they stand.
func (g *Gatherer) emitBundles(all ...*bundle) error {
	bytes := 0
	for _, b := range all {
		bytes += b.bytes
	}
	first := all[0]
	if first.sent {
		return nil
	}
	first.sent = true
	if bytes > limits.ConversationBytes {
		const words = "this conversation is larger than the limit of %d MiB; " +
			"if it is several, give the records of each their own conversation_id or session id"
		message := fmt.Sprintf(words, limits.ConversationBytes>>20)
		g.Refuse(&source.Error{Place: g.shelf.place(first.items[0]), Message: message})
		return nil
	}
	group, err := g.shelf.take(all...)
	if err != nil {
		return err
	}
	return g.Emit(group)
}

func (g *Gatherer) addLine(p Piece) {
	if g.byID == nil {
		g.byID = map[string]*thread{}
	}
	kin := g.byID[p.scope()]
	if kin != nil && kin.lines[0].line == nil {
		g.weigh(kin, -sizeOf(kin.lines[0]))
		g.index(kin)
		g.weigh(kin, sizeOf(kin.lines[0]))
	}
	if (kin != nil || p.scope() == "") && g.join(&p) {
		return
	}
	if g.comesTooLate(&p) {
		const words = "this request goes on from one that stands more than %d MiB before it, and does not repeat its " +
			"history; give the requests of each conversation a session_id"
		g.Refuse(&source.Error{Place: p.Place, Message: fmt.Sprintf(words, limits.WindowBytes>>20)})
		return
	}
	t := &thread{lines: Group{p}, requests: 1}
	g.queue = append(g.queue, t)
	g.byID[p.scope()] = t
	if p.line != nil {
		g.index(t)
	}
	g.weigh(t, sizeOf(p))
}

// sizeOf counts a line's indexes too, so that the window holds no more for short lines than for long ones.
func sizeOf(p Piece) int {
	const perLine, perMessage = 1024, 8
	if p.line == nil {
		return len(p.Text) + perLine
	}
	return len(p.Text) + perLine + perMessage*len(p.line.Follows)
}

func (g *Gatherer) weigh(t *thread, bytes int) {
	t.bytes += bytes
	g.queueBytes += bytes
}

// trim lets out the oldest until the rest fit the window. One that is still growing goes to the back instead.
func (g *Gatherer) trim() error {
	for len(g.queue) > 0 && g.queueBytes > limits.WindowBytes {
		t := g.queue[0]
		stays := (t.extended || t == g.latest) && t.bytes <= limits.ConversationBytes
		if stays && len(g.queue) == 1 {
			return nil
		}
		g.queue[0] = nil
		g.queue = g.queue[1:]
		if stays {
			t.extended = false
			g.queue = append(g.queue, t)
			continue
		}
		if t.turn == nil {
			g.remember(t)
		}
		if err := g.emit(t); err != nil {
			return err
		}
	}
	return nil
}

// release lets out the threads that are due, and shows each of the others to stays, which may be nil.
func (g *Gatherer) release(isDue func(*thread) bool, stays func(*thread) error) (err error) {
	g.queue = slices.DeleteFunc(g.queue, func(t *thread) bool {
		switch {
		case err != nil:
		case isDue(t):
			err = g.emit(t)
			return true
		default:
			err = stays(t)
		}
		return false
	})
	return err
}

func (g *Gatherer) emit(t *thread) error {
	g.queueBytes -= t.bytes
	if t.turn != nil {
		return t.turn()
	}
	g.unindex(t)
	if id := t.lines[0].scope(); g.byID[id] == t {
		delete(g.byID, id)
	}
	if t.sent {
		return nil
	}
	return g.Emit(t.lines)
}
