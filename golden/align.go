package golden

import (
	"github.com/aymanbagabas/go-udiff/lcs"

	"github.com/callpact/callpact/internal/format/goldenfile"
)

// pair holds an index on each side, or -1.
type pair struct{ old, now int }

// of returns the pair's two calls, with an empty one for a side that has none.
func (p pair) of(before, after []goldenfile.Call) (old, now *goldenfile.Call) {
	old = &goldenfile.Call{}
	now = &goldenfile.Call{}
	if p.old >= 0 {
		old = &before[p.old]
	}
	if p.now >= 0 {
		now = &after[p.now]
	}
	return old, now
}

// number counts from 1 among today's calls, or the golden's if the call is gone.
func (p pair) number() int {
	if p.now < 0 {
		return p.old + 1
	}
	return p.now + 1
}

// align pairs equal calls first, so that one inserted call does not shift all after it.
// Between those it pairs calls to the same tool, and between those whatever is left, in order.
func align(old, now []goldenfile.Call) []pair {
	return alignBy(old, now, pair{}, pair{len(old), len(now)}, []func(goldenfile.Call) string{
		func(c goldenfile.Call) string { return c.Tool + " " + c.Arguments },
		func(c goldenfile.Call) string { return c.Tool },
	})
}

func alignBy(old, now []goldenfile.Call, from, to pair, keys []func(goldenfile.Call) string) (pairs []pair) {
	if len(keys) == 0 {
		return inOrder(from, to)
	}
	keysOf := func(calls []goldenfile.Call) (lines []string) {
		for _, call := range calls {
			lines = append(lines, keys[0](call))
		}
		return lines
	}
	at := from
	for _, gap := range lcs.DiffLines(keysOf(old[from.old:to.old]), keysOf(now[from.now:to.now])) {
		start := pair{from.old + gap.Start, from.now + gap.ReplStart}
		pairs = append(pairs, inOrder(at, start)...)
		at = pair{from.old + gap.End, from.now + gap.ReplEnd}
		pairs = append(pairs, alignBy(old, now, start, at, keys[1:])...)
	}
	return append(pairs, inOrder(at, to)...)
}

func inOrder(from, to pair) (pairs []pair) {
	for at := from; at.old < to.old || at.now < to.now; at = (pair{at.old + 1, at.now + 1}) {
		next := at
		if at.old >= to.old {
			next.old = -1
		}
		if at.now >= to.now {
			next.now = -1
		}
		pairs = append(pairs, next)
	}
	return pairs
}
