package wire

import (
	"cmp"
	"strings"

	"github.com/callpact/callpact/internal/base/value"
)

// Spending sums the tokens of several responses, so that the last can state them all.
type Spending struct {
	Traits *Traits
	// earlier are the sums of the responses before this one, and latest its own counts. Both are by a path's last key.
	earlier, latest *value.Value
}

func lastKey(path string) string { return path[strings.LastIndexByte(path, '.')+1:] }

// Note takes an event of the response at hand. Its counts so far replace the earlier ones.
func (s *Spending) Note(event *value.Value) {
	for _, path := range s.Traits.UsagePaths {
		if counts := AtPath(event, path); counts.Given() {
			latest := func(_, later int) int { return later }
			s.latest = s.latest.With(lastKey(path), combined(s.latest.Get(lastKey(path)), counts, latest))
		}
	}
}

// Next begins another response.
func (s *Spending) Next() {
	s.earlier = s.total()
	s.latest = nil
}

// IsKnown reports whether an earlier response has counted its tokens.
func (s *Spending) IsKnown() bool { return len(s.earlier.Members()) > 0 }

func (s *Spending) total() *value.Value {
	return combined(s.earlier, s.latest, func(a, b int) int { return a + b })
}

// In returns an event with the sums in the place of its own counts.
func (s *Spending) In(event *value.Value) *value.Value {
	for _, path := range s.Traits.UsagePaths {
		if AtPath(event, path).Given() {
			event = SetPath(event, path, s.total().Get(lastKey(path)))
		}
	}
	return event
}

// combined joins the numbers that stand in the same place. Of anything else, it takes the second.
func combined(a, b *value.Value, join func(a, b int) int) *value.Value {
	switch {
	case !b.Given():
		return cmp.Or(a, b)
	case a.Is(value.Number) && b.Is(value.Number) && strings.ContainsAny(a.Text+b.Text, ".eE"):
		return b
	case a.Is(value.Number) && b.Is(value.Number):
		return value.NewInt(join(a.IntOr(0), b.IntOr(0)))
	case a.Is(value.Object) && b.Is(value.Object):
		for _, member := range b.Kids {
			a = a.With(member.Key, combined(a.Get(member.Key), &member, join))
		}
		return a
	}
	return b
}
