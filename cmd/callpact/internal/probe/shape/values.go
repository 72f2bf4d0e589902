package shape

import (
	"slices"
	"strconv"

	"github.com/callpact/callpact/internal/base/value"
)

// maxChoices bounds the values that are taken from one enum, or kept for one place.
const maxChoices = 32

// valuesAt returns some values that fit a place, nested no deeper than depth. The first is the plainest.
func (d *Document) valuesAt(p place, depth int) (found []*value.Value) {
	for _, f := range d.forms(p) {
		for _, v := range f.values(depth) {
			if len(found) < 2*maxChoices && d.faultsAt(p, v) == nil {
				found = append(found, v)
			}
		}
	}
	return found
}

// sample returns one value for a place, or nil. It is small, so that recursion ends early.
func (d *Document) sample(p place, depth int) *value.Value {
	values := d.valuesAt(p, depth)
	if scalar := slices.IndexFunc(values, func(v *value.Value) bool { return v.Given() && v.Kind < value.Array }); scalar >= 0 {
		return values[scalar]
	} else if values == nil {
		return nil
	}
	return slices.MinFunc(values, func(a, b *value.Value) int { return size(a) - size(b) })
}

func size(v *value.Value) int {
	n := 1
	for i := range v.Kids {
		n += size(&v.Kids[i])
	}
	return n
}

func (f form) values(depth int) []*value.Value {
	key := f.parts.key() + " " + strconv.Itoa(depth)
	if known, ok := f.sampled[key]; ok || len(f.sampled) >= maxSamples {
		return known
	}
	proposed, closed := f.choices()
	if proposed = ends(proposed); !closed {
		proposed = f.proposals(depth)
	}
	f.sampled[key] = Distinct(slices.DeleteFunc(proposed, func(v *value.Value) bool { return !f.fits(v) }))
	return f.sampled[key]
}

// choices returns the values of the form's first const or enum.
func (f form) choices() (values []*value.Value, closed bool) {
	if constants := f.all("const"); constants != nil {
		return constants, true
	} else if enums := f.all("enum"); enums != nil {
		return kids(enums[0]), true
	}
	return nil, false
}

// ends cuts a long list down to its first values and its last.
func ends(values []*value.Value) []*value.Value {
	if len(values) <= maxChoices {
		return values
	}
	return append(values[:maxChoices-1:maxChoices-1], values[len(values)-1])
}

var kinds = []value.Kind{value.String, value.Number, value.Bool, value.Object, value.Array, value.Null}

// proposals returns values of the kinds that the form speaks of, or else of all. Not all of them fit.
func (f form) proposals(depth int) (proposed []*value.Value) {
	speaks := slices.ContainsFunc(kinds, f.means)
	for _, kind := range kinds {
		switch {
		case speaks && !f.means(kind) || !f.allows(kind):
		case kind == value.String:
			proposed = append(proposed, f.strings()...)
		case kind == value.Number:
			proposed = append(proposed, f.numbers()...)
		case kind == value.Bool:
			proposed = append(proposed, value.NewBool(true), value.NewBool(false))
		case kind == value.Null:
			proposed = append(proposed, value.NewNull())
		case !speaks:
			proposed = append(proposed, &value.Value{Kind: kind})
		case kind == value.Object && depth > 0:
			proposed = append(proposed, f.objects(depth)...)
		case kind == value.Array && depth > 0:
			least := max(f.least("minItems"), f.matchesNeeded())
			proposed = append(proposed, f.array(least, depth), f.array(least+1, depth), f.array(least+2, depth))
		}
	}
	// The author's own examples may fit a pattern that cannot be spelt out.
	for _, examples := range f.all("examples") {
		proposed = append(proposed, ends(kids(examples))...)
	}
	return append(proposed, f.all("default")...)
}

func (f form) matchesNeeded() int {
	if f.all("contains") == nil {
		return 0
	}
	return max(1, f.least("minContains"))
}

func (f form) array(length, depth int) *value.Value {
	return f.arrayWith(length, f.matchesNeeded(), depth)
}

// arrayWith builds an array whose last few elements fit `contains`, and whose others do not if that can be helped.
func (f form) arrayWith(length, matches, depth int) *value.Value {
	if length < 0 || length > maxItems {
		return nil
	}
	array, wanted := value.NewArray(), place(f.all("contains"))
	var choices []*value.Value
	var p place
	for i := range length {
		if i <= f.positional() || i == length-matches {
			if p = f.item(i); i >= length-matches {
				p = append(p, wanted...)
			}
			choices = f.elements(p, length, depth-1)
			if others := slices.DeleteFunc(slices.Clone(choices), func(v *value.Value) bool { return f.faultsAt(wanted, v) == nil }); len(others) > 0 {
				choices = others
			}
		}
		if len(choices) == 0 {
			if f.forms(p) != nil {
				return nil
			}
			choices = []*value.Value{value.NewString("text")} // no element may stand here, which is a breach to be had
		}
		array.Kids = append(array.Kids, *choices[i%len(choices)])
	}
	return array
}

// elements returns values for a place, and tries for as many different ones as are needed.
func (f form) elements(p place, needed, depth int) []*value.Value {
	choices := f.valuesAt(p, depth)
	if len(choices) == 0 || len(choices) >= needed || f.all("uniqueItems") == nil {
		return choices
	}
	for n, first := 1, choices[0]; n <= needed; n++ {
		var next *value.Value
		if first.Kind == value.String {
			next = value.NewString(first.Text + strconv.Itoa(n))
		} else if first.Kind == value.Number {
			next = f.forms(p)[0].nthNumber(first, n)
		}
		if next != nil && f.faultsAt(p, next) == nil {
			choices = append(choices, next)
		}
	}
	return Distinct(choices)
}

// objects proposes the least object, and a few that differ from it in one property.
func (f form) objects(depth int) []*value.Value {
	const alternatives = 8
	least := f.grow(f.withAll(value.NewObject(), f.required(), depth), f.least("minProperties"), depth)
	if least == nil {
		return nil
	}
	proposed, names := []*value.Value{least}, f.names()
	for _, name := range names[:min(len(names), alternatives)] {
		if least.Get(name) == nil {
			proposed = append(proposed, f.withAll(least, []string{name}, depth))
		} else if others := f.valuesAt(f.member(name), depth-1); len(others) > 1 {
			proposed = append(proposed, least.With(name, others[1]))
		}
	}
	return proposed
}

// withAll adds the properties that an object lacks, with those that depend on them. It returns nil if one has no value.
func (f form) withAll(object *value.Value, names []string, depth int) *value.Value {
	for _, name := range names {
		if object == nil || object.Get(name) != nil {
			continue
		}
		member := f.sample(f.member(name), depth-1)
		if member == nil {
			return nil
		}
		object = f.withAll(object.With(name, member), f.dependents(name), depth)
	}
	return object
}

func (f form) dependents(name string) (names []string) {
	for _, table := range f.all("dependentRequired", "dependencies") {
		for _, dependent := range table.Get(name).Items() {
			names = append(names, dependent.Text)
		}
	}
	return names
}

// grow adds properties until an object has that many, or returns nil.
func (f form) grow(object *value.Value, count, depth int) *value.Value {
	if object == nil || len(object.Kids) >= count {
		return object
	}
	for _, name := range append(f.names(), f.freshNames(min(count, maxItems))...) {
		if grown := f.withAll(object, []string{name}, depth); grown != nil {
			if object = grown; len(object.Kids) >= count {
				return object
			}
		}
	}
	return nil
}

// freshNames proposes properties that the form does not declare.
func (f form) freshNames(count int) (names []string) {
	for _, patterned := range f.all("patternProperties") {
		for _, pattern := range patterned.Keys() {
			names = append(names, Matching(pattern)...)
		}
	}
	if rule := place(f.all("propertyNames")); rule != nil {
		for _, name := range f.valuesAt(append(rule, &anyString), 0) {
			names = append(names, name.Text)
		}
	}
	for n := range count {
		names = append(names, "extra_"+strconv.Itoa(n+1))
	}
	declared := f.names()
	return slices.DeleteFunc(names, func(name string) bool { return slices.Contains(declared, name) })
}

var anyString = value.Value{Kind: value.Object, Kids: []value.Value{{Kind: value.String, Key: "type", Text: "string"}}}

// Filled returns a value that fits with as many optional properties added as can be, and two elements in each array.
func (d *Document) Filled(v *value.Value) *value.Value {
	const levels = 4
	budget := maxItems
	return d.fill(place{d.root}, v, levels, &budget)
}

func (d *Document) fill(p place, v *value.Value, levels int, budget *int) *value.Value {
	forms := d.forms(p)
	chosen := slices.IndexFunc(forms, func(f form) bool { return f.fits(v) })
	if chosen < 0 || levels == 0 {
		return v
	}
	f := forms[chosen]
	try := func(fuller *value.Value) {
		if *budget--; fuller != nil && *budget >= 0 && d.faultsAt(p, fuller) == nil {
			v = fuller
		}
	}
	switch {
	case v.Kind == value.Object:
		for _, name := range f.names() {
			if *budget > 0 {
				try(f.withAll(v, []string{name}, maxDepth))
			}
			if member := v.Get(name); *budget > 0 && member != nil && (member.Kind >= value.Array || !member.Given()) {
				try(v.With(name, d.fill(f.member(name), member, levels-1, budget)))
			}
		}
	case v.Kind == value.Array:
		for length := len(v.Kids) + 1; length <= 2; length++ {
			try(f.array(length, maxDepth))
		}
		for i := 0; i < len(v.Kids) && *budget > 0; i++ {
			try(withElement(v, i, d.fill(f.item(i), v.At(i), levels-1, budget)))
		}
	case v.Kind == value.Null:
		if given := slices.DeleteFunc(d.valuesAt(p, maxDepth), func(v *value.Value) bool { return !v.Given() }); len(given) > 0 {
			return d.fill(p, given[0], levels, budget)
		}
	}
	return v
}

func withElement(array *value.Value, index int, element *value.Value) *value.Value {
	changed := &value.Value{Kind: value.Array, Kids: slices.Clone(array.Kids)}
	changed.Kids[index] = element.Named("")
	return changed
}
