package probe

import (
	"slices"

	"github.com/callpact/callpact/internal/base/limits"
	"github.com/callpact/callpact/internal/base/value"
	"github.com/callpact/callpact/internal/contract"
)

// scene is a call with all that its rules can read. Its history and intent follow from its
// arguments: they are just what the rules ask for, but for the twist.
type scene struct {
	// roots are the arguments and the payload, which is nil without a result.
	roots [2]*value.Value
	twist twist
	// extra names the tools of further successful calls, for an assert that reads the history.
	extra []string
}

func (s scene) with(on side, root *value.Value) scene {
	s.roots[on] = root
	return s
}

// field is a path into one side.
type field struct {
	side side
	path contract.Field
}

func (f field) overlaps(other field) bool {
	shared := min(len(f.path), len(other.path))
	return f.side == other.side && shared > 0 && slices.Equal(f.path[:shared], other.path[:shared])
}

func (t *tool) put(s scene, f field, v *value.Value, every bool) scene {
	return s.with(f.side, t.root(f.side).Put(s.roots[f.side], f.path, v, every))
}

func (t *tool) isUnderList(f field) bool {
	for depth := range f.path {
		if t.root(f.side).At(f.path[:depth]).IsList() {
			return true
		}
	}
	return false
}

// line returns a scene as the input of `check`.
func (t *tool) line(s scene) *value.Value {
	line := value.NewObject("tool", t.name, "arguments", s.roots[arguments])
	if history := t.history(s); history != nil {
		line = line.With("history", historyValue(history))
	}
	if s.roots[payload] != nil {
		line = line.With("intent", t.intent(s)).With("result", value.NewObject("status", "ok", "payload", s.roots[payload]))
	}
	return t.offer(line)
}

// isReadable is false of a line that a schema has driven past the limits of `check`.
func isReadable(line *value.Value) bool {
	text := line.Without("request").JSON()
	_, err := value.Parse(text)
	return err == nil && len(text) < limits.ArgumentBytes
}

// collect returns what a field holds. Through an array, that is an array of what its elements hold.
func collect(v *value.Value, path []string) *value.Value {
	for i, name := range path {
		if v.Is(value.Array) {
			var held []*value.Value
			for j := range v.Kids {
				if found := collect(v.At(j), path[i:]); found.Given() {
					held = append(held, found)
				}
			}
			return value.NewArray(held...)
		}
		v = v.Get(name)
	}
	return v
}

// flatten returns the values other than null in a value and its nested arrays.
func flatten(values ...*value.Value) (leaves []*value.Value) {
	for _, v := range values {
		if v.Given() && v.Kind != value.Array {
			leaves = append(leaves, v)
		}
		for i := range v.Items() {
			leaves = append(leaves, flatten(v.At(i))...)
		}
	}
	return leaves
}

// alike compares as rules do, with null the same as absent.
func alike(a, b *value.Value) bool { return a.JSON() == b.JSON() || value.Equal(a, b) }
