package schema

import "github.com/callpact/callpact/internal/base/value"

// AskOracle returns the oracle's own answer, in which the built-in checker has no part.
func (s *Schema) AskOracle(v *value.Value) (valid, answered bool) {
	valid, reason := s.oracle.judge(s.root, v, 0)
	return valid, reason == ""
}

// PlainPattern rewrites an ECMAScript pattern in RE2's syntax, but for its lookarounds and
// backreferences. It returns "" for a malformed one.
func PlainPattern(source string) string {
	plain, _, err := translatePattern(source)
	if err != nil {
		return ""
	}
	return plain
}

// FormatExample returns a text in a well-known format, or "" for any other name.
func FormatExample(name string) string {
	if known := formats[name]; known != nil {
		return known.example
	}
	return ""
}

// Parts is a schema whose subschemas can be applied one by one.
type Parts struct {
	*Schema
	// Document is normalised. A subschema is known by its address in there, and any other accepts anything.
	Document *value.Value
	nodes    map[*value.Value]*node
}

// CompileParts is Compile for one who constructs values.
func CompileParts(doc *value.Value, o Options) (*Parts, error) {
	s, err := Compile(doc, o)
	if err != nil {
		return nil, err
	}
	return &Parts{s, s.oracle.source.doc, s.oracle.source.nodes}, nil
}

// Target returns what a subschema refers to, or nil.
func (p *Parts) Target(subschema *value.Value) *value.Value {
	if n := p.nodes[subschema]; n != nil && n.ref != nil {
		return n.ref.source
	}
	return nil
}

// Faults returns the built-in checker's findings under all the subschemas. Reaching a limit is one too.
func (p *Parts) Faults(subschemas []*value.Value, v *value.Value) []Finding {
	all := node{types: anyType, resource: &resource{}}
	for _, subschema := range subschemas {
		if n := p.nodes[subschema]; n != nil {
			all.allOf = append(all.allOf, n)
		}
	}
	var c checker
	if findings := c.findings(&all, v); c.exceeded == "" {
		return findings
	}
	return []Finding{{Keyword: "limit"}}
}

// Patterned returns those of a subschema's patternProperties that apply to a name.
func (p *Parts) Patterned(subschema *value.Value, name string) (found []*value.Value) {
	if n := p.nodes[subschema]; n != nil && n.objects != nil {
		for _, property := range n.objects.patterns {
			if matched, _ := property.pattern.match(name); matched {
				found = append(found, property.schema.source)
			}
		}
	}
	return found
}
