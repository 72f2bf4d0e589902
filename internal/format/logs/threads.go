package logs

import (
	"slices"

	"github.com/callpact/callpact/internal/conversation"
)

// thread is lines that extend one another, or else something that waits its turn among them.
type thread struct {
	lines Group
	turn  func() error
	bytes int
	// requests counts its lines, including those that a later one replaced.
	requests int
	// ends are the marks that its last line ends in, and before those that the line before its first would.
	ends, before []conversation.Mark
	extended     bool
}

// join adds a line to the thread that it extends, repeats or comes before, if there is one.
func (g *Gatherer) join(p *Piece) bool {
	m := p.marks()
	if t, found := g.byEnd.Oldest(p.id, m.Follows...); found {
		g.extend(t, p)
		return true
	}
	if m.Whole == 0 {
		return false
	}
	// Equal lines are two conversations, unless one is a request in mid-thread that was sent again.
	if t, found := g.byEnd.Oldest(p.id, m.Whole); found && t.requests > 1 && m.waits && m.Messages > 1 {
		return true
	}
	t, found := g.byStart.Oldest(p.id, m.Whole)
	if found {
		g.precede(t, p)
	}
	return found
}

func (g *Gatherer) extend(t *thread, p *Piece) {
	g.unindex(t)
	// A request without its response says nothing that the next does not, unless the model or the tools change.
	last := t.lines[len(t.lines)-1]
	if !last.line.replied && last.line.setting == p.line.setting && !p.line.stateful {
		t.lines = t.lines[:len(t.lines)-1]
		g.weigh(t, -sizeOf(last))
	}
	t.lines = append(t.lines, *p)
	t.requests++
	t.extended = true
	g.latest = t
	g.weigh(t, sizeOf(*p))
	g.index(t)
}

func (g *Gatherer) precede(t *thread, p *Piece) {
	g.unindex(t)
	if p.line.replied || p.line.setting != t.lines[0].line.setting {
		t.lines = slices.Insert(t.lines, 0, *p)
		g.weigh(t, sizeOf(*p))
	}
	t.before = p.line.before
	t.requests++
	t.extended = true
	g.index(t)
}

func (g *Gatherer) index(t *thread) {
	if t.requests == 1 {
		t.before = t.lines[0].marks().before
	}
	t.ends = t.lines[len(t.lines)-1].marks().Ends
	g.byEnd.Open(t, t.lines[0].id, t.ends...)
	g.byStart.Open(t, t.lines[0].id, t.before...)
}

func (g *Gatherer) unindex(t *thread) {
	g.byEnd.Close(t, t.lines[0].id, t.ends...)
	g.byStart.Close(t, t.lines[0].id, t.before...)
}
