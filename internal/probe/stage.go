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
	all, s := &expr.Sketch{}, scene{roots: value.NewObject()}
	for _, rule := range t.rules {
		for _, entity := range rule.Entities {
			// Where a call names several, the variable is a list of them.
			all.At(entity.Name).Join(all.At(entity.Name).Element()).Join(all.At("seen", entity.Name).Entry()).At(entity.Key)
			if slices.ContainsFunc(rule.Needs, func(path contract.Field) bool { return slices.Equal(path, entity.By) }) {
				all.At(arguments).At(entity.By...)
			}
		}
		for i, target := range rule.Targets {
			if target.Entity != nil {
				all.At(target.Entity.Name).At(target.Field...).Like(&target.Values[0])
			} else if target.Limit != nil {
				all.At(arguments).At(rule.Fields[i]...).Like(value.NewInt(1))
			}
		}
		for _, let := range rule.Lets {
			all.At(let.Name).Join(let.Program.Sketch(all))
		}
		if rule.Assert != nil {
			rule.Assert.Sketch(all)
		}
		for _, f := range rule.fields {
			if f.root == arguments && rule.steps != nil { // a step is about the call's values, so it needs some
				all.At(arguments).At(f.path...)
			}
		}
		if rule.Identifiers {
			all.At(arguments, "other_id")
		}
	}
	install := func(root string, from *expr.Sketch, stated *value.Value) {
		if example := from.Example(); stated == nil && (example.Kind >= value.Array || root != arguments && root != payload) {
			t.documents[root], _ = shape.New(schemaOf(example), false)
			t.examples[root] = example
		}
	}
	install(arguments, all.At(arguments), t.parameters)
	install(payload, all.At(payload), t.contract.Document)
	for _, rule := range t.rules {
		for _, p := range rule.steps {
			if p.act != shown {
				continue
			}
			root := lastOf + p.tool.name
			if p.entity != nil {
				root = p.entity.Name
				install(root, all.At(root), nil)
			} else {
				install(root, all.At("last", p.tool.name), nil)
			}
			if s.roots.Get(root) == nil {
				s = scene{s.roots.With(root, t.examples[root]), append(s.story, p)}
			}
		}
	}
	return s
}

// schemaOf returns a schema for values that are built like an example. It leaves the types of scalars open, as a rule may not tell them.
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
