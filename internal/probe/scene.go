package probe

import (
	"cmp"
	"slices"

	"github.com/callpact/callpact/internal/base/value"
	"github.com/callpact/callpact/internal/contract"
)

// The roots of a scene, named as an assert names them. Each entity that its rules read is one too.
const (
	arguments = contract.ArgumentsRoot
	payload   = contract.ResultRoot
	intent    = contract.IntentRoot
	lastOf    = "last."
)

// scene is a call with all that its rules can read.
type scene struct {
	// roots is an object. Without a payload there is no result.
	roots *value.Value
	story []circumstance
}

func (s scene) with(root string, v *value.Value) scene {
	s.roots = s.roots.With(root, v)
	return s
}

// field is a path into a root.
type field struct {
	root string
	path contract.Field
}

func (f field) is(other field) bool { return f.root == other.root && slices.Equal(f.path, other.path) }

func (f field) overlaps(other field) bool {
	shared := min(len(f.path), len(other.path))
	return f.root == other.root && shared > 0 && slices.Equal(f.path[:shared], other.path[:shared])
}

func (s scene) get(f field) *value.Value { return collect(s.roots.Get(f.root), f.path) }

func (t *tool) put(s scene, f field, v *value.Value, every bool) scene {
	return s.with(f.root, t.shape(f.root).Put(s.roots.Get(f.root), f.path, v, every))
}

// collect returns what a field holds. Through an array, that is an array of what its elements hold.
func collect(v *value.Value, path []string) *value.Value {
	for i, name := range path {
		if v.Is(value.Array) {
			held := value.Map(v.Kids, func(element value.Value) *value.Value {
				return cmp.Or(collect(&element, path[i:]), value.NewNull())
			})
			return value.NewArray(flatten(held)...)
		}
		v = v.Get(name)
	}
	return v
}

// flatten returns the values other than null in a value and its nested arrays.
func flatten(v *value.Value) (leaves []*value.Value) {
	if v.Given() && v.Kind != value.Array {
		return []*value.Value{v}
	}
	for i := range v.Items() {
		leaves = append(leaves, flatten(v.At(i))...)
	}
	return leaves
}
