package shape

import (
	"slices"
	"unicode/utf8"

	"github.com/callpact/callpact/internal/base/value"
)

// Fault is one keyword that a value breaks. For a missing or extra property, Field ends with its name.
type Fault struct {
	Keyword string
	Field   []string
}

// Is reports whether two faults are the same.
func (f Fault) Is(other Fault) bool {
	return f.Keyword == other.Keyword && slices.Equal(f.Field, other.Field)
}

// tooLarge stands among the faults of a value that could not be read to its end.
const tooLarge = "limit"

// reading finds the faults of one value. A union that no branch fits is one fault.
type reading struct {
	*Document
	faults []Fault
	steps  int
}

// Faults lists the keywords that a value breaks.
func (d *Document) Faults(v *value.Value) []Fault { return d.faultsAt(place{d.root}, v) }

func (d *Document) faultsAt(p place, v *value.Value) []Fault {
	r := reading{Document: d}
	for _, s := range p {
		r.read(s, v, nil, "false")
	}
	return r.finish()
}

func (f form) faults(v *value.Value) []Fault {
	r := reading{Document: f.Document}
	for _, part := range f.parts {
		r.readOwn(part, v, nil)
	}
	return r.finish()
}

func (f form) fits(v *value.Value) bool { return v != nil && f.faults(v) == nil }

func (r *reading) finish() []Fault {
	if r.steps > maxSteps {
		r.cut = true
		return []Fault{{Keyword: tooLarge}}
	}
	return r.faults
}

func (r *reading) failIf(broken bool, keyword string, field []string) {
	if fault := (Fault{keyword, field}); broken && !slices.ContainsFunc(r.faults, fault.Is) {
		r.faults = append(r.faults, fault)
	}
}

func (r *reading) passes(s, v *value.Value) bool {
	aside := reading{Document: r.Document, steps: r.steps}
	aside.read(s, v, nil, "false")
	r.steps = aside.steps
	return aside.faults == nil
}

func (r *reading) countPassed(schemas []*value.Value, v *value.Value) (n int) {
	for _, s := range schemas {
		if r.passes(s, v) {
			n++
		}
	}
	return n
}

// read applies a subschema. refusal is the keyword to blame if that is the schema false.
func (r *reading) read(s, v *value.Value, field []string, refusal string) {
	if r.steps++; !s.Is(value.Object) || r.steps > maxSteps {
		r.failIf(s.Is(value.Bool) && !s.True(), refusal, field)
		return
	}
	if !r.readOwn(s, v, field) {
		return
	}
	for _, part := range append(kids(r.keyword(s, "allOf")), r.target(s)) {
		r.read(part, v, field, "false")
	}
	if branches := kids(r.keyword(s, "anyOf")); branches != nil {
		r.failIf(!slices.ContainsFunc(branches, func(branch *value.Value) bool { return r.passes(branch, v) }), "anyOf", field)
	}
	if branches := kids(r.keyword(s, "oneOf")); branches != nil {
		r.failIf(r.countPassed(branches, v) != 1, "oneOf", field)
	}
	if condition := r.keyword(s, "if"); condition != nil && r.passes(condition, v) {
		r.read(s.Get("then"), v, field, "false")
	} else if condition != nil {
		r.read(s.Get("else"), v, field, "false")
	}
	for _, dependency := range r.dependencies(s) {
		if v.Get(dependency.Key) != nil && !dependency.Is(value.Array) {
			r.read(dependency, v, field, "false")
		}
	}
}

// readOwn applies the keywords that a form keeps. It returns false for a wrong type, which hides the rest.
func (r *reading) readOwn(s, v *value.Value, field []string) bool {
	if types := r.keyword(s, "type"); types != nil && !namesType(types, v.Kind.String()) &&
		!(v.Kind == value.Number && value.IsInteger(v.Text) && namesType(types, "integer")) {
		r.failIf(true, "type", field)
		return false
	}
	if constant := r.keyword(s, "const"); constant != nil {
		r.failIf(!value.Equal(constant, v), "const", field)
	}
	if enum := r.keyword(s, "enum"); enum != nil {
		r.failIf(!r.enumSet(enum)[v.Canonical()], "enum", field)
	}
	if refused := r.keyword(s, "not"); refused != nil {
		r.failIf(r.passes(refused, v), "not", field)
	}
	switch v.Kind {
	case value.Number:
		r.readNumber(s, v, field)
	case value.String:
		r.readCount(s, "Length", utf8.RuneCountInString(v.Text), field)
		for _, name := range []string{"pattern", "format"} {
			if argument := r.keyword(s, name); argument != nil {
				r.failIf(!r.textFits(name, argument.Text, v.Text), name, field)
			}
		}
	case value.Array:
		r.readArray(s, v, field)
	case value.Object:
		r.readObject(s, v, field)
	}
	return true
}

func (d *Document) enumSet(enum *value.Value) map[string]bool {
	if d.enums[enum] == nil {
		d.enums[enum] = map[string]bool{}
		for _, choice := range kids(enum) {
			d.enums[enum][choice.Canonical()] = true
		}
	}
	return d.enums[enum]
}

func (r *reading) readNumber(s, v *value.Value, field []string) {
	for _, name := range numberKeywords {
		if bound := r.keyword(s, name); bound != nil {
			r.failIf(!within(exact(v), name, exact(bound)), name, field)
		}
	}
}

func (r *reading) readCount(s *value.Value, noun string, count int, field []string) {
	if least := r.keyword(s, "min"+noun); least != nil {
		r.failIf(count < least.IntOr(count+1), least.Key, field)
	}
	if most := r.keyword(s, "max"+noun); most != nil {
		r.failIf(count > most.IntOr(count), most.Key, field)
	}
}

func (r *reading) readArray(s, v *value.Value, field []string) {
	elements := kids(v)
	r.readCount(s, "Items", len(elements), field)
	wanted, matches := r.keyword(s, "contains"), 0
	for i, element := range elements {
		item, refusal := r.itemSchema(s, i)
		if rest := r.keyword(s, "unevaluatedItems"); item == nil && rest != nil && !r.evaluatesItem(s, i) {
			item, refusal = rest, rest.Key
		}
		r.read(item, element, field, refusal)
		if wanted != nil && r.passes(wanted, element) {
			matches++
		}
	}
	r.failIf(r.keyword(s, "uniqueItems").True() && r.steps <= maxSteps && len(Distinct(elements)) < len(elements), "uniqueItems", field)
	if wanted != nil && matches == 0 && r.keyword(s, "minContains").IntOr(1) == 1 {
		r.failIf(true, "contains", field)
	} else if wanted != nil {
		r.readCount(s, "Contains", matches, field)
	}
}

func (r *reading) readObject(s, v *value.Value, field []string) {
	r.readCount(s, "Properties", len(v.Kids), field)
	r.readPresent(r.keyword(s, "required"), v, "required", field)
	for _, keyword := range []string{"dependentRequired", "dependencies"} {
		for _, dependency := range kids(r.keyword(s, keyword)) {
			if v.Get(dependency.Key) != nil {
				r.readPresent(dependency, v, keyword, field)
			}
		}
	}
	for _, member := range kids(v) {
		inner, refusal := append(slices.Clip(field), member.Key), "false"
		if names := r.keyword(s, "propertyNames"); names != nil {
			r.failIf(!r.passes(names, value.NewString(member.Key)), names.Key, inner)
		}
		schemas, additional := r.memberSchemas(s, member.Key)
		if rest := r.keyword(s, "unevaluatedProperties"); schemas == nil && rest != nil && !r.evaluatesMember(s, member.Key) {
			schemas = place{rest}
		}
		for _, one := range schemas {
			if additional {
				refusal = one.Key
			}
			r.read(one, member, inner, refusal)
		}
	}
}

func (r *reading) readPresent(names, v *value.Value, keyword string, field []string) {
	for _, name := range names.Items() {
		if v.Get(name.Text) == nil {
			r.failIf(true, keyword, append(slices.Clip(field), name.Text))
		}
	}
}

// evaluatesMember and evaluatesItem count any branch, and not just those that hold; the oracle has the last word.
func (d *Document) evaluatesMember(s *value.Value, name string) bool {
	return slices.ContainsFunc(d.expand(s), func(f form) bool { return f.member(name) != nil })
}

func (d *Document) evaluatesItem(s *value.Value, index int) bool {
	return slices.ContainsFunc(d.expand(s), func(f form) bool { return f.item(index) != nil || f.all("contains") != nil })
}
