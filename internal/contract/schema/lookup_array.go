package schema

import "slices"

// DeclaresArray reports whether the schema says that the field at a path is an array, never an object.
func (s *Schema) DeclaresArray(path []string) bool {
	if s == nil {
		return false
	}
	level := []*node{s.root}
	for _, name := range path {
		level, _ = descend(level, name)
	}
	return slices.ContainsFunc(level, func(n *node) bool {
		return n.possible&arrayType != 0 && (n.possible&objectType == 0 || len(declaredElements(n)) > 0)
	})
}
