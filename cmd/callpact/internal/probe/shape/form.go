package shape

import (
	"fmt"
	"slices"

	"github.com/callpact/callpact/internal/base/value"
)

// place lists the subschemas that one value must fit.
type place []*value.Value

func (p place) key() string {
	var key []byte
	for _, s := range p {
		key = fmt.Appendf(key, "%p", s)
	}
	return string(key)
}

// form is one way to fit a place: references are followed, and one branch of each union is chosen.
// Only the parts' own keywords count, so the forms of a place may allow more than it does, never less.
type form struct {
	*Document
	parts place
	// conditional is set if a part is a condition, whose keywords are not there to be kept.
	conditional bool
}

func (d *Document) forms(p place) []form {
	forms := []form{{Document: d}}
	for _, s := range p {
		forms = d.cross(forms, d.expand(s))
	}
	return forms
}

func (d *Document) expand(s *value.Value) []form {
	open := []form{{Document: d}}
	if known, ok := d.expanded[s]; ok {
		return known
	}
	if s.Is(value.Bool) && !s.True() {
		return nil
	} else if !s.Is(value.Object) {
		return open
	}
	d.expanded[s] = open // a reference that was misread may lead back here
	forms := d.cross([]form{{Document: d, parts: place{s}}}, d.expand(d.target(s)))
	for _, part := range kids(d.keyword(s, "allOf")) {
		forms = d.cross(forms, d.expand(part))
	}
	for _, union := range []string{"anyOf", "oneOf"} {
		if branches := kids(d.keyword(s, union)); branches != nil {
			var choices []form
			for _, branch := range branches {
				choices = append(choices, d.expand(branch)...)
			}
			forms = d.cross(forms, choices)
		}
	}
	if condition := d.keyword(s, "if"); condition != nil {
		forms = d.cross(forms, slices.Concat(d.expand(s.Get("else")), d.provided(condition, s.Get("then"))))
	}
	for _, dependency := range d.dependencies(s) {
		if !dependency.Is(value.Array) {
			forms = d.cross(forms, slices.Concat(open, d.provided(value.NewObject("required", []string{dependency.Key}), dependency)))
		}
	}
	d.expanded[s] = forms
	return forms
}

func (d *Document) provided(condition, consequence *value.Value) []form {
	return d.cross(d.cross([]form{{Document: d, conditional: true}}, d.expand(condition)), d.expand(consequence))
}

func (d *Document) cross(left, right []form) (forms []form) {
	for _, a := range left {
		for _, b := range right {
			if len(forms) == maxForms {
				d.cut = true
				return forms
			}
			fresh := slices.DeleteFunc(slices.Clone(b.parts), func(part *value.Value) bool { return slices.Contains(a.parts, part) })
			forms = append(forms, form{d, slices.Concat(a.parts, fresh), a.conditional || b.conditional})
		}
	}
	return forms
}

func kids(container *value.Value) (all []*value.Value) {
	if container != nil {
		for i := range container.Kids {
			all = append(all, &container.Kids[i])
		}
	}
	return all
}

func (d *Document) dependencies(s *value.Value) []*value.Value {
	return slices.Concat(kids(d.keyword(s, "dependentRequired")), kids(d.keyword(s, "dependentSchemas")), kids(d.keyword(s, "dependencies")))
}

// memberSchemas returns what one subschema asks of a property. additional says that it does not declare it.
func (d *Document) memberSchemas(s *value.Value, name string) (p place, additional bool) {
	if declared := d.keyword(s, "properties").Get(name); declared != nil {
		p = append(p, declared)
	}
	for _, patterned := range kids(d.keyword(s, "patternProperties")) {
		if d.textFits("pattern", patterned.Key, name) {
			p = append(p, patterned)
		}
	}
	if rest := d.keyword(s, "additionalProperties"); p == nil && rest != nil {
		return place{rest}, true
	}
	return p, p == nil
}

// itemSchema returns what one subschema asks of an element, if anything, and the keyword that holds it.
func (d *Document) itemSchema(s *value.Value, index int) (*value.Value, string) {
	prefix, rest := "prefixItems", "items"
	if d.keyword(s, "items").Is(value.Array) {
		prefix, rest = "items", "additionalItems"
	}
	if positional := d.keyword(s, prefix).At(index); positional != nil {
		return positional, "false"
	}
	return d.keyword(s, rest), rest
}

// all returns a keyword's value in each part that has it.
func (f form) all(keywords ...string) (found []*value.Value) {
	for _, part := range f.parts {
		for _, name := range keywords {
			if v := f.keyword(part, name); v != nil {
				found = append(found, v)
			}
		}
	}
	return found
}

// least returns the highest of the counts under a keyword such as minItems.
func (f form) least(keyword string) (n int) {
	for _, count := range f.all(keyword) {
		n = max(n, count.IntOr(maxLength+1))
	}
	return n
}

// most returns the lowest of the counts under a keyword such as maxItems.
func (f form) most(keyword string, limit int) int {
	for _, count := range f.all(keyword) {
		limit = min(limit, count.IntOr(limit))
	}
	return limit
}

func (f form) member(name string) (p place) {
	for _, part := range f.parts {
		schemas, _ := f.memberSchemas(part, name)
		p = append(p, schemas...)
	}
	return p
}

func (f form) item(index int) (p place) {
	for _, part := range f.parts {
		if s, _ := f.itemSchema(part, index); s != nil {
			p = append(p, s)
		}
	}
	return p
}

// positional counts the elements that have a schema of their own.
func (f form) positional() (n int) {
	for _, list := range f.all("prefixItems", "items") {
		n = max(n, len(list.Items()))
	}
	return n
}

func (f form) required() (names []string) {
	for _, list := range f.all("required") {
		for _, name := range list.Items() {
			names = append(names, name.Text)
		}
	}
	return names
}

// names returns the properties that the form declares or requires, in the document's order.
func (f form) names() (names []string) {
	for _, properties := range f.all("properties") {
		names = append(names, properties.Keys()...)
	}
	return distinctBy(append(names, f.required()...), func(name string) string { return name })
}

// allows reports whether the form's `type`s let some value of a kind through.
func (f form) allows(kind value.Kind) bool {
	return !slices.ContainsFunc(f.all("type"), func(types *value.Value) bool {
		return !namesType(types, kind.String()) && (kind != value.Number || !namesType(types, "integer"))
	})
}

func (f form) onlyIntegers() bool {
	return slices.ContainsFunc(f.all("type"), func(types *value.Value) bool { return !namesType(types, "number") })
}

// means reports whether the form speaks of a kind, and does not merely allow it.
func (f form) means(kind value.Kind) bool {
	telling := []string{"type"}
	switch kind {
	case value.Object:
		telling = append(telling, "properties", "required", "additionalProperties", "patternProperties", "minProperties")
	case value.Array:
		telling = append(telling, "items", "prefixItems", "contains", "minItems", "maxItems", "uniqueItems")
	case value.Number:
		telling = append(telling, "minimum", "maximum", "exclusiveMinimum", "exclusiveMaximum", "multipleOf")
	case value.String:
		telling = append(telling, "pattern", "format", "minLength", "maxLength")
	}
	return f.allows(kind) && f.all(telling...) != nil
}

func namesType(types *value.Value, name string) bool {
	return types.Str() == name || slices.ContainsFunc(types.Items(), func(listed value.Value) bool { return listed.Text == name })
}

func distinctBy[T any](list []T, key func(T) string) (kept []T) {
	seen := map[string]bool{}
	for _, item := range list {
		if k := key(item); !seen[k] {
			seen[k], kept = true, append(kept, item)
		}
	}
	return kept
}

// Distinct drops repeats and absent values.
func Distinct(values []*value.Value) []*value.Value {
	return distinctBy(slices.DeleteFunc(slices.Clone(values), func(v *value.Value) bool { return v == nil }), (*value.Value).Canonical)
}
