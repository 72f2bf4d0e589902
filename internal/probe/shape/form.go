package shape

import (
	"cmp"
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
	if known, ok := d.expanded[s]; ok || isFalse(s) {
		return known
	} else if !s.Is(value.Object) {
		return d.forms(nil)
	} else if target := d.compiled.Target(s); target != nil && d.draft7 {
		return d.expand(target) // that draft ignores the keywords beside a reference
	}
	forms := d.cross(
		[]form{{Document: d, parts: place{s}}},
		d.forms(append(kids(s.Get("allOf")), d.compiled.Target(s))),
	)
	for _, union := range []string{"anyOf", "oneOf"} {
		var choices []form
		for _, branch := range kids(s.Get(union)) {
			choices = append(choices, d.expand(branch)...)
		}
		if s.Get(union) != nil {
			forms = d.cross(forms, choices)
		}
	}
	branch := func(condition, then, otherwise *value.Value) {
		provided := d.cross([]form{{Document: d, conditional: true}}, d.forms(place{condition, then}))
		forms = d.cross(forms, slices.Concat(d.expand(otherwise), provided))
	}
	if s.Get("if") != nil {
		branch(s.Get("if"), s.Get("then"), s.Get("else"))
	}
	for _, dependency := range append(kids(s.Get("dependentSchemas")), kids(s.Get("dependencies"))...) {
		if !dependency.Is(value.Array) {
			branch(value.NewObject("required", []string{dependency.Key}), dependency, nil)
		}
	}
	d.expanded[s] = forms
	return forms
}

func (f form) fits(v *value.Value) bool { return f.holds(f.parts, v) }

func (d *Document) cross(left, right []form) (forms []form) {
	for _, a := range left {
		for _, b := range right {
			if len(forms) == maxForms {
				d.cut = true
				return forms
			}
			fresh := slices.DeleteFunc(slices.Clone(b.parts), func(part *value.Value) bool {
				return slices.Contains(a.parts, part)
			})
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

// all returns a keyword's value in each part that has it.
func (f form) all(keywords ...string) (found []*value.Value) {
	for _, part := range f.parts {
		for _, name := range keywords {
			if v := part.Get(name); v != nil {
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

// member returns what the form asks of a property.
func (f form) member(name string) (p place) {
	for _, part := range f.parts {
		own := f.compiled.Patterned(part, name)
		if declared := part.Get("properties").Get(name); declared != nil {
			own = append(own, declared)
		} else if rest := part.Get("additionalProperties"); own == nil && rest != nil {
			own = append(own, rest)
		}
		p = append(p, own...)
	}
	return p
}

// item returns what the form asks of an element.
func (f form) item(index int) (p place) {
	for _, part := range f.parts {
		positional := part.Get("prefixItems")
		rest := part.Get("items")
		if rest.Is(value.Array) {
			positional = rest
			rest = part.Get("additionalItems")
		}
		if s := cmp.Or(positional.At(index), rest); s != nil {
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
		telling = append(
			telling,
			"properties",
			"required",
			"additionalProperties",
			"patternProperties",
			"minProperties",
		)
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
	return types.Str() == name ||
		slices.ContainsFunc(types.Items(), func(listed value.Value) bool { return listed.Text == name })
}

func distinctBy[T any](list []T, key func(T) string) (kept []T) {
	seen := map[string]bool{}
	for _, item := range list {
		if k := key(item); !seen[k] {
			seen[k] = true
			kept = append(kept, item)
		}
	}
	return kept
}

// Distinct drops repeats and absent values.
func Distinct(values []*value.Value) []*value.Value {
	return distinctBy(
		slices.DeleteFunc(slices.Clone(values), func(v *value.Value) bool { return v == nil }),
		(*value.Value).Canonical,
	)
}
