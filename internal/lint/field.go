package lint

import (
	"slices"
	"strings"

	"github.com/callpact/callpact/internal/base/value"
	"github.com/callpact/callpact/internal/contract/schema"
)

// field is a property of a schema, with what references and unions say about it gathered up.
// The schema need not compile.
type field struct {
	name, path  string
	declaration *value.Value
	// own are the subschemas that describe the value; all adds those for its elements.
	own, all []*value.Value
	parent   *field
	// children are its properties, or its elements'. Those of a shared definition are listed once,
	// under the first field that uses it.
	children []*field
}

// readFields returns the root of a normalised schema.
func readFields(doc *value.Value) *field {
	root := &field{declaration: doc}
	root.describeWith(doc, doc)
	root.expand(doc, map[*value.Value]bool{}, 0)
	return root
}

func (f *field) describeWith(doc, declaration *value.Value) {
	seen := map[*value.Value]bool{}
	var gather func(part *value.Value, isElement bool)
	gather = func(part *value.Value, isElement bool) {
		if !part.Is(value.Object) || seen[part] {
			return
		}
		seen[part] = true
		f.all = append(f.all, part)
		if !isElement {
			f.own = append(f.own, part)
		}
		gather(schema.Resolve(doc, part.Get("$ref").Str()), isElement)
		gather(part.Get("items"), true)
		for _, key := range []string{"allOf", "anyOf", "oneOf", "prefixItems", "items"} {
			for i := range part.Get(key).Items() {
				gather(part.Get(key).At(i), isElement || !strings.HasSuffix(key, "Of"))
			}
		}
	}
	gather(declaration, false)
}

func (f *field) expand(doc *value.Value, expanded map[*value.Value]bool, depth int) {
	const maxDepth = 32
	byName := map[string]*field{}
	for _, part := range f.all {
		if expanded[part] || depth > maxDepth {
			continue
		}
		expanded[part] = true
		properties := part.Get("properties").Members()
		for i := range properties {
			property := &properties[i]
			if property.Is(value.Bool) && !property.True() {
				continue // a forbidden name is no argument
			}
			if byName[property.Key] == nil {
				byName[property.Key] = &field{
					name:        property.Key,
					path:        join(f.path, property.Key),
					declaration: property,
					parent:      f,
				}
				f.children = append(f.children, byName[property.Key])
			}
			byName[property.Key].describeWith(doc, property)
		}
	}
	for _, child := range f.children {
		child.expand(doc, expanded, depth+1)
	}
}

// descendants returns every field below f, each before its children.
func (f *field) descendants() []*field {
	var below []*field
	for _, child := range f.children {
		below = append(append(below, child), child.descendants()...)
	}
	return below
}

// keyword returns the first of the keywords that the field or its elements have, or nil.
func (f *field) keyword(keys ...string) *value.Value {
	for _, part := range f.all {
		for _, key := range keys {
			if found := part.Get(key); found != nil {
				return found
			}
		}
	}
	return nil
}

func (f *field) has(keys ...string) bool { return f.keyword(keys...) != nil }

// is reports whether the field may have one of the types; holds counts its elements too.
func (f *field) is(types ...string) bool    { return declaresType(f.own, types) }
func (f *field) holds(types ...string) bool { return declaresType(f.all, types) }

func declaresType(parts []*value.Value, types []string) bool {
	wanted := func(name value.Value) bool { return slices.Contains(types, name.Str()) }
	return slices.ContainsFunc(parts, func(part *value.Value) bool {
		declared := part.Get("type")
		return declared != nil && (wanted(*declared) || slices.ContainsFunc(declared.Items(), wanted))
	})
}

// propertyNames returns the names of the properties of the field or its elements.
func (f *field) propertyNames() []string {
	var names []string
	seen := map[string]bool{}
	for _, part := range f.all {
		for _, name := range part.Get("properties").Keys() {
			if !seen[name] {
				seen[name] = true
				names = append(names, name)
			}
		}
	}
	return names
}

// isFreeForm reports whether the field holds an object whose keys the model must invent.
func (f *field) isFreeForm() bool {
	extra := f.keyword("additionalProperties")
	closed := extra.Is(value.Bool) && !extra.True()
	return f.holds("object") && len(f.propertyNames()) == 0 && !closed && !f.has("enum", "const")
}

// description returns what the model is told about an argument: in its schema or, failing that,
// after its name in the tool's description, as in a docstring.
func (t *subject) description(f *field) string {
	for _, part := range f.all {
		if text := strings.TrimSpace(part.Get("description").Str()); text != "" {
			return text
		}
	}
	if f.parent != t.arguments {
		return ""
	}
	for line := range strings.Lines(t.Description) {
		line = strings.TrimPrefix(strings.TrimLeft(line, " \t-*`:@"), "param ")
		if rest, named := strings.CutPrefix(line, f.name); named {
			if between, text, ok := strings.Cut(rest, ":"); ok && isTypeNote(strings.Trim(between, " `*")) {
				return strings.TrimSpace(text)
			}
		}
	}
	return ""
}

func isTypeNote(text string) bool { return text == "" || text[0] == '(' }
