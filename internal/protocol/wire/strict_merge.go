package wire

import (
	"slices"

	"github.com/callpact/callpact/internal/base/value"
	jsonschema "github.com/callpact/callpact/internal/contract/schema"
)

// merger writes the parts of an `allOf` as one schema, since parts that are each closed would
// refuse one another's keys.
type merger struct {
	doc *value.Value
	// inlined counts the definitions that were written out, which recursion would do without end.
	inlined int
}

const maxInlined = 200

func (m *merger) merged(schema *value.Value, isTop bool) *value.Value {
	for m.inlined < maxInlined {
		parts, ref := schema.Get("allOf").Items(), schema.Get("$ref")
		target := jsonschema.Resolve(m.doc, ref.Str())
		switch {
		case target.Is(value.Object) && (isTop || len(parts) > 0 || schema.Get("properties") != nil):
			m.inlined++
			schema = mergedWith(schema.Without("$ref"), target.Without("$defs", "definitions"))
		case len(parts) > 0 && parts[0].Is(value.Object) && ref == nil:
			rest := &value.Value{Kind: value.Array, Kids: parts[1:]}
			schema = schema.With("allOf", rest)
			if len(parts) == 1 {
				schema = schema.Without("allOf")
			}
			schema = mergedWith(schema, &parts[0])
		default:
			return schema
		}
	}
	return schema
}

// mergedWith adds a part to a schema. Where both have a keyword the schema's stays, which can only allow more.
func mergedWith(schema, part *value.Value) *value.Value {
	for _, keyword := range part.Members() {
		switch own := schema.Get(keyword.Key); {
		case own == nil:
			schema = schema.With(keyword.Key, &keyword)
		case keyword.Key == "properties":
			for _, property := range keyword.Members() {
				if first := own.Get(property.Key); first.Is(value.Object) {
					own = own.With(property.Key, mergedWith(first, &property))
				} else if first == nil {
					own = own.With(property.Key, &property)
				}
			}
			schema = schema.With(keyword.Key, own)
		case keyword.Key == "required", keyword.Key == "allOf":
			added := slices.DeleteFunc(slices.Clone(keyword.Items()), func(item value.Value) bool {
				return slices.ContainsFunc(own.Items(), func(known value.Value) bool {
					return value.Equal(&known, &item)
				})
			})
			schema = schema.With(keyword.Key, &value.Value{Kind: value.Array, Kids: slices.Concat(own.Items(), added)})
		}
	}
	return schema
}

// withoutUnusedDefinitions spares a tool the refusal of a definition that it never points to.
// Generators give each tool all of an API's definitions.
func withoutUnusedDefinitions(doc *value.Value) *value.Value {
	used := map[*value.Value]bool{}
	pending := []*value.Value{doc.Without("$defs", "definitions")}
	for i := 0; i < len(pending); i++ {
		jsonschema.Walk(pending[i], func(_ string, part *value.Value) {
			target := jsonschema.Resolve(doc, part.Get("$ref").Str())
			if target != nil && target != doc &&
				!used[target] {
				used[target] = true
				pending = append(pending, target)
			}
		})
	}
	pruned := doc
	for _, key := range []string{"$defs", "definitions"} {
		all, kept := doc.Get(key).Members(), value.NewObject()
		for i := range all {
			if used[&all[i]] {
				kept.Kids = append(kept.Kids, all[i])
			}
		}
		if len(kept.Kids) == 0 {
			pruned = pruned.Without(key)
		} else {
			pruned = pruned.With(key, kept)
		}
	}
	return pruned
}
