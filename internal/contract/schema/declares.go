package schema

import (
	"slices"
	"strings"
)

// declaration is what a schema says of a field, kept because rules ask on every call.
type declaration struct{ named, enumerated bool }

// Names reports whether the schema names the field itself, where Lookup only asks whether it might be there.
// Below the top, a level that names nothing may hold anything.
func (s *Schema) Names(path []string) bool { return s.declaration(path, true).named }

// Enumerates reports whether the schema lists the values of a field, or of its elements.
func (s *Schema) Enumerates(path []string) bool { return s.declaration(path, false).enumerated }

// declaration keeps a path that the schema does not spell out only if told to, since a model can make up any number.
func (s *Schema) declaration(path []string, keep bool) declaration {
	if s == nil {
		return declaration{}
	}
	key := strings.Join(path, "\x00")
	if known, ok := s.declarations.Load(key); ok {
		return known.(declaration)
	}
	d := declaration{named: true}
	level := []*node{s.root}
	isSpelt := true
	for depth, name := range path {
		var declared map[string]bool
		level, declared = descend(level, name)
		isSpelt = isSpelt && declared[name]
		d.named = d.named && (declared[name] || level != nil || depth > 0 && len(declared) == 0)
	}
	d.enumerated = enumerates(level)
	if keep || isSpelt {
		s.declarations.Store(key, d)
	}
	return d
}

func enumerates(level []*node) bool {
	parts := reach(level, func(n *node) []*node { return append(n.describing(), n.elements()...) })
	return slices.ContainsFunc(parts, func(n *node) bool { return n.enum != nil || n.constant != nil })
}
