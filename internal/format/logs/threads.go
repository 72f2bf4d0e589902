package logs

import "slices"

// thread is lines that extend one another, or else something that waits its turn among them.
type thread struct {
	lines Group
	turn  func() error
	bytes int
	// requests counts its lines, including those that a later one replaced.
	requests int
	// before are the marks that the line before its first would end in.
	before       []mark
	extended     bool
	ends, starts []threadKey
}

type threadKey struct {
	id   string
	mark mark
}

// join adds a line to the thread that it extends, repeats or comes before, if there is one.
func (g *Gatherer) join(p *Piece) bool {
	m := p.marks()
	oldest := func(index map[threadKey][]*thread, at mark) *thread {
		if threads := index[threadKey{p.id, at}]; len(threads) > 0 {
			return threads[0]
		}
		return nil
	}
	t := oldest(g.byEnd, m.follows)
	for i := min(m.inputs, len(m.starts)-1) - 1; i >= 0 && t == nil; i-- {
		t = oldest(g.byEnd, m.starts[i])
	}
	if t != nil {
		g.unindex(t)
		// A request without its response says nothing that the next does not, unless the model or the tools change.
		if last := t.lines[len(t.lines)-1]; !last.line.replied && last.line.setting == m.setting && m.follows == 0 {
			t.lines = t.lines[:len(t.lines)-1]
			g.weigh(t, -sizeOf(last))
		}
		t.lines, t.requests, t.extended, g.latest = append(t.lines, *p), t.requests+1, true, t
		g.weigh(t, sizeOf(*p))
		g.index(t)
		return true
	}
	if len(m.starts) == 0 {
		return false
	}
	whole := m.starts[len(m.starts)-1]
	// Equal lines are two conversations, unless one is a request in mid-thread that was sent again.
	if t := oldest(g.byEnd, whole); t != nil && t.requests > 1 && m.waits && m.inputs > 1 {
		return true
	}
	if t = oldest(g.byStart, whole); t == nil {
		return false
	}
	if g.unindex(t); m.replied || m.setting != t.lines[0].line.setting {
		t.lines = slices.Insert(t.lines, 0, *p)
		g.weigh(t, sizeOf(*p))
	}
	t.before, t.requests, t.extended = m.before, t.requests+1, true
	g.index(t)
	return true
}

func (g *Gatherer) index(t *thread) {
	first, last, id := t.lines[0].marks(), t.lines[len(t.lines)-1].marks(), t.lines[0].id
	if t.requests == 1 {
		t.before = first.before
	}
	if len(last.starts) > 0 {
		t.ends = append(t.ends, threadKey{id, last.starts[len(last.starts)-1]})
	}
	if last.response != 0 {
		t.ends = append(t.ends, threadKey{id, last.response})
	}
	for _, start := range t.before {
		t.starts = append(t.starts, threadKey{id, start})
	}
	for _, key := range t.ends {
		g.byEnd[key] = append(g.byEnd[key], t)
	}
	for _, key := range t.starts {
		g.byStart[key] = append(g.byStart[key], t)
	}
}

func (g *Gatherer) unindex(t *thread) {
	remove := func(index map[threadKey][]*thread, keys []threadKey) {
		for _, key := range keys {
			switch threads := index[key]; {
			case len(threads) == 1:
				delete(index, key)
			case threads[0] == t:
				threads[0], index[key] = nil, threads[1:]
			default:
				index[key] = slices.DeleteFunc(threads, func(other *thread) bool { return other == t })
			}
		}
	}
	remove(g.byEnd, t.ends)
	remove(g.byStart, t.starts)
	t.ends, t.starts = nil, nil
}
