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
	// trimmed says that its last line lacks some of what the others have, and sent that it came out as it stands.
	trimmed, sent bool
}

// join adds a line to the thread that it extends, repeats or comes before, if there is one.
func (g *Gatherer) join(p *Piece) bool {
	m := p.marks()
	if t, found := g.byEnd.Oldest(p.scope(), m.Follows...); found {
		g.extend(t, p)
		return true
	}
	if m.Whole == 0 {
		return false
	}
	// Equal lines are two conversations, unless one is a request in mid-thread that was sent again.
	if t, found := g.byEnd.Oldest(p.scope(), m.Whole); found && t.requests > 1 && m.waits && m.Messages > 1 {
		return true
	}
	t, found := g.byStart.Oldest(p.scope(), m.Whole)
	if found {
		g.precede(t, p)
		return true
	}
	return p.isExchange && g.joinTrimmed(p)
}

// joinTrimmed adds a request to the thread that it goes on from, though it does not repeat all of that.
func (g *Gatherer) joinTrimmed(p *Piece) bool {
	t, found := g.byEnd.Only(p.scope(), p.line.Hints...)
	if kin := g.byID[p.scope()]; !found && p.id != "" && kin != nil && kin.lines[0].isExchange {
		// The same opening under the same id is another sample of a task.
		found = !p.line.opens || p.line.start != kin.lines[0].marks().start
		t = kin
	}
	if found {
		t.trimmed = true
		g.addTo(t, p)
	}
	return found
}

func (g *Gatherer) extend(t *thread, p *Piece) {
	// A request without its response says nothing that the next does not, unless the model or the tools change.
	last := t.lines[len(t.lines)-1]
	isRepeated := !last.line.replied && last.line.setting == p.line.setting && !p.line.stateful
	t.trimmed = t.trimmed || p.line.stateful
	g.addTo(t, p)
	if isRepeated {
		t.lines = slices.Delete(t.lines, len(t.lines)-2, len(t.lines)-1)
		g.weigh(t, -sizeOf(last))
	}
}

func (g *Gatherer) addTo(t *thread, p *Piece) {
	g.unindex(t)
	t.lines = append(t.lines, *p)
	t.requests++
	t.extended = true
	t.sent = false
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
	t.sent = false
	g.index(t)
}

func (g *Gatherer) index(t *thread) {
	if t.requests == 1 {
		t.before = t.lines[0].marks().before
	}
	t.ends = t.lines[len(t.lines)-1].marks().Ends
	g.byEnd.Open(t, t.lines[0].scope(), t.ends...)
	g.byStart.Open(t, t.lines[0].scope(), t.before...)
}

func (g *Gatherer) unindex(t *thread) {
	g.byEnd.Close(t, t.lines[0].scope(), t.ends...)
	g.byStart.Close(t, t.lines[0].scope(), t.before...)
}

// remember notes what a later request could go on from, in a thread that has left the window.
func (g *Gatherer) remember(t *thread) {
	last := &t.lines[len(t.lines)-1]
	if !last.isExchange {
		return
	}
	if g.gone == nil {
		g.gone = map[conversation.Mark]bool{}
	}
	if last.id != "" {
		g.gone[conversation.MarkOf(last.id)] = t.trimmed
	}
	if last.line != nil {
		for _, end := range last.line.Ends {
			g.gone[end] = t.trimmed
		}
	}
}

// comesTooLate reports whether a request goes on from a thread that has left the window, and does not repeat it whole.
func (g *Gatherer) comesTooLate(p *Piece) bool {
	_, isKnown := g.gone[conversation.MarkOf(p.id)]
	if !p.isExchange || p.line == nil && !isKnown {
		return false
	}
	for _, mark := range p.marks().Follows {
		if trimmed, found := g.gone[mark]; found {
			return trimmed || p.line.stateful
		}
	}
	hasGone := func(mark conversation.Mark) bool { _, found := g.gone[mark]; return found }
	return p.line.stateful && isKnown || g.gone[conversation.MarkOf(p.id)] && !p.line.opens ||
		slices.ContainsFunc(p.line.Hints, hasGone)
}
