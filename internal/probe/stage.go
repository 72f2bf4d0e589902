package probe

import (
	"cmp"
	"slices"

	"github.com/callpact/callpact/internal/base/value"
	"github.com/callpact/callpact/internal/contract"
	"github.com/callpact/callpact/internal/contract/expr"
	"github.com/callpact/callpact/internal/probe/shape"
)

// stage returns the scene that searches start from, with all that the rules read of entities and of earlier results.
// What has no schema gets one from how the rules use it.
func (t *tool) stage() scene {
	all := &expr.Sketch{}
	for _, rule := range t.rules {
		rule.sketch(all)
	}
	if example := all.At(arguments).Example(); t.parameters == nil && example.Kind >= value.Array {
		t.learnShape(arguments, example)
	}
	if example := all.At(payload).Example(); t.contract.Document == nil && example.Kind >= value.Array {
		t.learnShape(payload, example)
	}
	s := scene{roots: value.NewObject()}
	for _, rule := range t.rules {
		for _, c := range rule.circumstances {
			if c.act != contract.Shown {
				continue
			}
			root, sketch := c.shows(all)
			t.learnShape(root, sketch.Example())
			if s.roots.Get(root) == nil {
				s = s.with(root, t.examples[root])
				s.story = append(s.story, c)
			}
		}
	}
	return s
}

// shows returns the root of a scene that a look-up shows, with its part of the sketch.
func (c circumstance) shows(all *expr.Sketch) (root string, sketch *expr.Sketch) {
	if c.entity != nil {
		return c.entity.Name, all.At(c.entity.Name)
	}
	return lastOf + c.tool.name, all.At("last", c.tool.name)
}

// sketch adds what the rule shows of the values that it reads.
func (r *Rule) sketch(all *expr.Sketch) {
	for _, entity := range r.Entities {
		// Where a call names several, the variable is a list of them.
		one := all.At(entity.Name).Join(all.At(entity.Name).Element())
		one.Join(all.At("seen", entity.Name).Entry()).At(entity.Key)
		if slices.ContainsFunc(r.Needs, entity.By.Is) {
			all.At(arguments).At(entity.By...)
		}
	}
	for _, example := range r.probing.Examples {
		all.At(example.Root).At(example.Field...).Like(example.Like)
	}
	for _, let := range r.Lets {
		all.At(let.Name).Join(let.Program.Sketch(all))
	}
	if r.Assert != nil {
		r.Assert.Sketch(all)
	}
	for _, f := range r.fields {
		// A circumstance is about the call's values, so it needs some.
		if f.root == arguments && r.circumstances != nil {
			all.At(arguments).At(f.path...)
		}
	}
	if r.EveryField {
		all.At(arguments, "other_id")
	}
}

// learnShape gives a root the schema of values that are built like an example.
func (t *tool) learnShape(root string, example *value.Value) {
	t.documents[root], _ = shape.New(schemaOf(example), false) // schemaOf writes only what compiles
	t.examples[root] = example
}

// schemaOf returns a schema for values that are built like an example. It leaves the types of scalars open, as a rule
// may not tell them.
func schemaOf(example *value.Value) *value.Value {
	switch example.Kind {
	case value.Array:
		return value.NewObject("type", "array", "items", schemaOf(cmp.Or(example.At(0), value.NewNull())))
	case value.Object:
		properties := value.NewObject()
		for _, member := range example.Members() {
			properties = properties.With(member.Key, schemaOf(&member))
		}
		return value.NewObject("type", "object", "properties", properties)
	}
	return value.NewObject()
}
