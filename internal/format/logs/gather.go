package logs

import (
	"fmt"
	"slices"
	"strings"

	"github.com/callpact/callpact/internal/base/limits"
	"github.com/callpact/callpact/internal/base/source"
	"github.com/callpact/callpact/internal/conversation"
)

// Group is the records of one conversation.
type Group []Piece

// Text returns the records' bytes: one as it is, and several as a JSON array.
func (g Group) Text() string {
	if len(g) == 1 && g[0].kind != message {
		return g[0].Text
	}
	texts := make([]string, len(g))
	for i, p := range g {
		texts[i] = p.Text
	}
	return "[" + strings.Join(texts, ",\n") + "]"
}

// Place returns the place of the record that holds an offset of Text.
func (g Group) Place(offset int) source.Place {
	for _, p := range g {
		offset -= len(p.Text) + len(",\n")
		if offset < 0 {
			return p.Place
		}
	}
	return g[0].Place
}

// Gatherer puts together the pieces of each conversation. Lines wait in a window of limits.WindowBytes for those that
// extend them, and come out in order. Spans come in any order, so they wait for the end.
type Gatherer struct {
	// Emit takes each conversation.
	Emit func(Group) error

	queue      []*thread
	queueBytes int
	// latest is the thread that grew last, which may be larger than the window.
	latest *thread
	// byEnd and byStart hold threads by their last line, and by the line that would come before their first.
	byEnd, byStart conversation.Threads[*thread]
	// byID has the latest thread of each id. The first of an id is indexed only once a second line has it.
	byID map[string]*thread

	spans, messages      Group
	spanBytes, fileBytes int
}

// Add takes a piece.
func (g *Gatherer) Add(p Piece) error {
	switch p.kind {
	case line:
		g.addLine(p)
		return g.trim()
	case span, message:
		return g.hold(p)
	}
	return nil
}

// hold keeps a piece until its file ends. It is kept as text, which takes far less room than what is read from it.
func (g *Gatherer) hold(p Piece) error {
	g.fileBytes += len(p.Text)
	if g.fileBytes > limits.FileBytes {
		const words = "the spans or messages of one file are held until its end, " +
			"and these pass the limit of %d MiB; split the file, keeping each trace whole"
		return &source.Error{Place: p.Place, Message: fmt.Sprintf(words, limits.FileBytes>>20)}
	}
	p.Text = strings.Clone(p.Text)
	if p.kind == message {
		g.messages = append(g.messages, p)
	} else {
		g.spans = append(g.spans, p)
		g.spanBytes += len(p.Text)
	}
	return nil
}

// InTurn calls a function once the lines before it have come out. Until then it counts as that many bytes.
func (g *Gatherer) InTurn(bytes int, turn func() error) error {
	if len(g.queue) == 0 {
		return turn()
	}
	t := &thread{turn: turn}
	g.queue = append(g.queue, t)
	g.weigh(t, bytes)
	return g.trim()
}

// Pause lets out what a program that feeds lines may be waiting for: all but the lines without an id.
func (g *Gatherer) Pause() error {
	return g.release(func(t *thread) bool { return t.turn != nil || t.lines[0].id != "" })
}

// EndFile ends a list that has a record for each message. Traces may go on in the next file, until they take too much
// room.
func (g *Gatherer) EndFile() error {
	messages := g.messages
	bytes := g.fileBytes
	g.messages = nil
	g.fileBytes = 0
	if messages != nil {
		if err := g.InTurn(bytes, func() error { return g.Emit(messages) }); err != nil {
			return err
		}
	}
	if g.spanBytes > limits.TraceBytes {
		return g.End()
	}
	return nil
}

// End lets out everything.
func (g *Gatherer) End() error {
	err := g.release(func(*thread) bool { return true })
	for _, group := range conversationsIn(g.spans) {
		if err == nil {
			err = g.Emit(group)
		}
	}
	g.spans = nil
	g.spanBytes = 0
	return err
}

func (g *Gatherer) addLine(p Piece) {
	if g.byID == nil {
		g.byID = map[string]*thread{}
	}
	kin := g.byID[p.id]
	if kin != nil && kin.lines[0].line == nil {
		g.weigh(kin, -sizeOf(kin.lines[0]))
		g.index(kin)
		g.weigh(kin, sizeOf(kin.lines[0]))
	}
	if (kin != nil || p.id == "") && g.join(&p) {
		return
	}
	t := &thread{lines: Group{p}, requests: 1}
	g.queue = append(g.queue, t)
	g.byID[p.id] = t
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
		stays := (t.extended || t == g.latest) && t.bytes <= limits.FileBytes
		if stays && len(g.queue) == 1 {
			return nil
		}
		g.queue[0] = nil
		g.queue = g.queue[1:]
		if stays {
			t.extended = false
			g.queue = append(g.queue, t)
		} else if err := g.emit(t); err != nil {
			return err
		}
	}
	return nil
}

func (g *Gatherer) release(isDue func(*thread) bool) (err error) {
	g.queue = slices.DeleteFunc(g.queue, func(t *thread) bool {
		if err != nil || !isDue(t) {
			return false
		}
		err = g.emit(t)
		return true
	})
	return err
}

func (g *Gatherer) emit(t *thread) error {
	g.queueBytes -= t.bytes
	if t.turn != nil {
		return t.turn()
	}
	g.unindex(t)
	if id := t.lines[0].id; g.byID[id] == t {
		delete(g.byID, id)
	}
	return g.Emit(t.lines)
}
