package probe

import (
	"cmp"
	"slices"

	"github.com/callpact/callpact/internal/base/value"
	"github.com/callpact/callpact/internal/contract"
	"github.com/callpact/callpact/internal/contract/judge"
	"github.com/callpact/callpact/internal/conversation"
	"github.com/callpact/callpact/internal/format/suite"
)

// The roots of a scene, named as an assert names them.
const (
	arguments = "args"
	payload   = "result"
	intent    = "intent"
)

// scene is a call with all that its rules can read.
type scene struct {
	// roots is an object. Without a payload there is no result.
	roots *value.Value
	story []step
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

// line returns a scene as the input of `check`.
func (t *tool) line(s scene) *value.Value {
	line := value.NewObject("tool", t.name, "arguments", s.roots.Get(arguments))
	if history := t.history(s); history != nil {
		line = line.With("history", value.Map(history, func(c call) *value.Value {
			return value.NewObject("tool", c.tool, "arguments", c.arguments, "result", c.result().Value())
		}))
	}
	if result := s.roots.Get(payload); result != nil {
		line = line.With("intent", s.roots.Get(intent)).With("result", call{payload: result}.result().Value())
	}
	return t.offer(line)
}

// judge returns the verdict of the one real judge on the scene's call.
func (t *tool) judge(s scene) judge.Call {
	talk, history := &conversation.Conversation{}, t.history(s)
	reply := &conversation.Reply{Offered: t.offered, Strict: t.set.Suite.Mode == suite.Constrained}
	for i, c := range append(history, call{tool: t.name, arguments: s.roots.Get(arguments), payload: s.roots.Get(payload)}) {
		talk.Add(conversation.Event{Kind: conversation.Assistant, Calls: []conversation.Call{{Tool: c.tool, Arguments: c.arguments}}, History: i < len(history), Reply: reply})
		if c.payload != nil {
			talk.Add(conversation.Event{Kind: conversation.ToolResult, Call: i + 1, Result: c.result()})
		}
	}
	verdict, err := judge.Whole(t.set.Suite.Declared(), talk, judge.Options{Intent: s.roots.Get(intent)}, nil)
	if err != nil {
		return judge.Call{Bucket: judge.ParseFailure} // a schema that only the judge cannot use, which checking the lines reports
	}
	return verdict.Calls()[0]
}

// collect returns what a field holds. Through an array, that is an array of what its elements hold.
func collect(v *value.Value, path []string) *value.Value {
	for i, name := range path {
		if v.Is(value.Array) {
			return value.NewArray(flatten(value.Map(v.Kids, func(element value.Value) *value.Value { return cmp.Or(collect(&element, path[i:]), value.NewNull()) }))...)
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
