package shape

import (
	"slices"

	"github.com/callpact/callpact/internal/base/value"
)

// Shape is what a schema allows at one field. It may allow more than the schema does, since it does
// not know the other fields.
type Shape struct {
	doc   *Document
	forms []form
	// A search asks for these again and again.
	members map[string]*Shape
	element *Shape
	values  []*value.Value
}

func (d *Document) shape(forms []form) *Shape {
	forms = distinctBy(forms, func(f form) string { return f.parts.key() })
	d.cut = d.cut || len(forms) > maxForms
	return &Shape{doc: d, forms: forms[:min(len(forms), maxForms)], members: map[string]*Shape{}}
}

// Branches returns a shape for each way of fitting this one.
func (s *Shape) Branches() (branches []*Shape) {
	for _, f := range s.forms {
		branches = append(branches, s.doc.shape([]form{f}))
	}
	return branches
}

// IsList reports whether the schema speaks of an array here.
func (s *Shape) IsList() bool {
	return slices.ContainsFunc(s.forms, func(f form) bool { return f.means(value.Array) })
}

// Only reports whether every value here is null or of that kind.
func (s *Shape) Only(kind value.Kind) bool {
	return !slices.ContainsFunc(kinds, func(other value.Kind) bool {
		return other != kind && other != value.Null && s.Allows(other)
	})
}

// Allows reports whether some value of a kind may stand here.
func (s *Shape) Allows(kind value.Kind) bool {
	return slices.ContainsFunc(s.forms, func(f form) bool {
		choices, closed := f.choices()
		return f.allows(kind) &&
			(!closed || slices.ContainsFunc(choices, func(v *value.Value) bool { return v.Kind == kind }))
	})
}

// Element returns the shape of an array's elements.
func (s *Shape) Element() *Shape {
	if s.element == nil {
		var forms []form
		for _, f := range s.forms {
			for index := f.positional(); index >= 0 && f.means(value.Array); index-- {
				forms = append(forms, s.doc.forms(f.item(index))...)
			}
		}
		s.element = s.doc.shape(forms)
	}
	return s.element
}

// objects returns the forms whose properties a field's next name may mean: these, and their elements'.
func (s *Shape) objects() (forms []form) {
	for depth := 0; len(s.forms) > 0 && depth < maxDepth; depth, s = depth+1, s.Element() {
		forms = append(
			forms,
			slices.DeleteFunc(slices.Clone(s.forms), func(f form) bool { return !f.allows(value.Object) })...)
	}
	s.doc.cut = s.doc.cut || len(s.forms) > 0
	return forms
}

// At follows a field, through arrays.
func (s *Shape) At(field []string) *Shape {
	for _, name := range field {
		if _, ok := s.members[name]; !ok {
			var forms []form
			for _, f := range s.objects() {
				forms = append(forms, s.doc.forms(f.member(name))...)
			}
			s.members[name] = s.doc.shape(forms)
		}
		s = s.members[name]
	}
	return s
}

// Names returns the properties that are declared here, or in the elements.
func (s *Shape) Names() (names []string) {
	for _, f := range s.objects() {
		names = append(names, f.names()...)
	}
	return distinctBy(names, func(name string) string { return name })
}

// Admits reports whether a value may stand here.
func (s *Shape) Admits(v *value.Value) bool {
	return slices.ContainsFunc(s.forms, func(f form) bool { return f.fits(v) })
}

func (s *Shape) collect(propose func(form) []*value.Value) (values []*value.Value) {
	for _, f := range s.forms {
		values = append(
			values,
			slices.DeleteFunc(slices.Clone(propose(f)), func(v *value.Value) bool { return !f.fits(v) })...)
	}
	return Distinct(values)
}

// Values returns some values that may stand here, the plainest first.
func (s *Shape) Values() []*value.Value {
	if s.values == nil {
		s.values = slices.Clip(s.collect(func(f form) []*value.Value { return f.values(maxDepth) }))
	}
	return s.values
}

// Near returns the numbers that may stand here at and on each side of a pivot.
func (s *Shape) Near(pivot *value.Value) []*value.Value {
	return s.collect(func(f form) []*value.Value { return f.near(exact(pivot)) })
}

// Sized returns strings and arrays of that length that may stand here.
func (s *Shape) Sized(length int) []*value.Value {
	return s.collect(func(f form) []*value.Value {
		if f.means(value.Array) {
			return []*value.Value{f.array(length, maxDepth)}
		}
		texts := slices.DeleteFunc(f.stringsOf(length), func(v *value.Value) bool { return !f.fits(v) })
		return texts[:min(1, len(texts))]
	})
}

// Put returns v with a field set or, given nil, removed. What is missing on the way is made.
// In an array it changes the last element, or else every one.
func (s *Shape) Put(v *value.Value, field []string, leaf *value.Value, every bool) *value.Value {
	if len(field) == 0 {
		return leaf
	}
	if !v.Is(value.Object) && len(v.Items()) == 0 {
		if leaf == nil {
			return v
		}
		holds := func(v *value.Value) bool { return v.Kind == value.Object || len(v.Items()) > 0 }
		holders := append(s.Values(), value.NewObject())
		v = holders[slices.IndexFunc(holders, holds)]
	}
	if v.Kind == value.Object {
		return v.With(field[0], s.At(field[:1]).Put(v.Get(field[0]), field[1:], leaf, every))
	}
	for i := len(v.Kids) - 1; i >= 0 && (every || i == len(v.Kids)-1); i-- {
		v = withElement(v, i, s.Element().Put(v.At(i), field, leaf, every))
	}
	return v
}

// Filled returns a value that fits with as many optional properties as can be had, and two elements in each array.
func (d *Document) Filled(whole *value.Value) *value.Value {
	const levels = 4
	for fields, next := [][]string{nil}, 0; next < min(len(fields), maxItems); next++ {
		field := fields[next]
		at := d.Root.At(fields[next])
		proposed := at.Values()
		if at.IsList() {
			proposed = append(at.Sized(2), proposed...)
		}
		for _, v := range proposed {
			fuller := d.Root.Put(whole, field, v, true)
			if v.Given() && fuller.Kind == whole.Kind &&
				d.holds(d.top, fuller) {
				whole = fuller
				break
			}
		}
		for _, name := range at.Names() {
			if len(field) < levels {
				fields = append(fields, append(slices.Clip(field), name))
			}
		}
	}
	return whole
}
