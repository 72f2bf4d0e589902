package schema

import (
	"maps"
	"slices"
)

// Field is what a schema says about a dotted path.
type Field struct {
	// Declared is false only if some level declares names, in properties or required, and this is
	// not among them. A level that declares none is unchecked.
	Declared bool
	// Siblings are the names of that level, in order, if the field is not declared.
	Siblings []string
	// Types are those of the field, or of its elements if it is an array. They are nil if unknown.
	Types []string
}

// Lookup follows a field path through arrays, references, unions and conditionals.
func (s *Schema) Lookup(path []string) Field {
	if s == nil {
		return Field{Declared: true}
	}
	level := []*node{s.root}
	for _, name := range path {
		next, declared := descend(level, name)
		if next == nil && len(declared) > 0 && !declared[name] {
			return Field{Siblings: slices.Sorted(maps.Keys(declared))}
		}
		level = next
	}
	return Field{Declared: true, Types: leafTypes(level).names()}
}

// descend returns the schemas of a property, and all the names that its level declares.
func descend(level []*node, name string) (next []*node, declared map[string]bool) {
	declared = map[string]bool{}
	var b budget
	for _, n := range reach(level, func(n *node) []*node { return append(n.describing(), n.elements()...) }) {
		if n.objects == nil {
			continue
		}
		for _, required := range n.objects.required {
			declared[required] = true
		}
		for property := range n.objects.properties {
			declared[property] = true
		}
		if schema := n.objects.properties[name]; schema != nil {
			next = append(next, schema)
		}
		for _, p := range n.objects.patterns {
			if b.match(p.pattern, name) {
				next = append(next, p.schema)
			}
		}
	}
	return next, declared
}

// leafTypes joins what the schemas of one field declare. One that declares no type adds nothing:
// it is usually a conditional that only narrows a bound.
func leafTypes(level []*node) typeSet {
	var types typeSet
	for _, n := range reach(level, declaredElements) {
		switch {
		case n.possible == anyType:
		case n.possible&arrayType == 0:
			types |= n.possible
		case !slices.ContainsFunc(declaredElements(n), func(element *node) bool { return element.possible != anyType }):
			return 0
		default:
			types |= n.possible &^ (arrayType | nullType)
		}
	}
	return types
}

func declaredElements(n *node) []*node {
	var elements []*node
	for _, part := range reach([]*node{n}, (*node).describing) {
		elements = append(elements, part.elements()...)
	}
	return elements
}

func (n *node) elements() []*node {
	if n.arrays == nil {
		return nil
	}
	elements := slices.Clone(n.arrays.prefix)
	if n.arrays.rest != nil {
		elements = append(elements, n.arrays.rest)
	}
	return elements
}

// reach returns the nodes, and all that they lead to, each once.
func reach(start []*node, leadsTo func(*node) []*node) []*node {
	var reached []*node
	seen := map[*node]bool{}
	for queue := slices.Clone(start); len(queue) > 0; queue = queue[1:] {
		if n := queue[0]; !seen[n] {
			seen[n] = true
			reached = append(reached, n)
			queue = append(queue, leadsTo(n)...)
		}
	}
	return reached
}
