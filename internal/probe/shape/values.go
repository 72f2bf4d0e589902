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
		found = append(found, f.values(depth)...)
	}
	return found[:min(len(found), 2*maxChoices)]
}

func bulk(v *value.Value) int {
	if !v.Given() {
		return 1
	}
	return 2 * len(v.Kids)
}

func (f form) values(depth int) []*value.Value {
	key := f.parts.key() + " " + strconv.Itoa(depth)
	if known, ok := f.sampled[key]; ok || len(f.sampled) >= maxSamples {
		return known
	}
	proposed, closed := f.choices()
	proposed = ends(proposed)
	if !closed {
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

// arrayWith builds an array whose last few elements fit `contains`. As far as can be helped, the others do not, and
// none repeats.
func (f form) arrayWith(length, matches, depth int) *value.Value {
	if length < 0 || length > maxItems {
		return nil
	}
	array := value.NewArray()
	wanted := place(f.all("contains"))
	used := map[string]int{}
	for i := range length {
		p := f.item(i)
		if i >= length-matches {
			p = append(p, wanted...)
		}
		choices := f.valuesAt(p, depth-1)
		if f.forms(p) == nil {
			choices = ofEveryKind // no element may stand here, which is a breach to be had
		} else if len(choices) == 0 {
			return nil
		}
		for _, numbered := range []*value.Value{value.NewString(choices[0].Text + strconv.Itoa(i)), value.NewInt(choices[0].IntOr(0) + i)} {
			if f.all("uniqueItems") != nil && f.holds(p, numbered) {
				choices = append(choices, numbered)
			}
		}
		others := slices.DeleteFunc(slices.Clone(choices), func(v *value.Value) bool {
			return f.holds(wanted, v)
		})
		if len(others) > 0 {
			choices = others
		}
		next := slices.MinFunc(choices, func(a, b *value.Value) int { return used[a.Text] - used[b.Text] })
		if next.Kind >= value.Array {
			next = choices[i%len(choices)]
		}
		array.Kids = append(array.Kids, *next)
		used[next.Text] = used[next.Text] + 1
	}
	return array
}

// objects proposes the least object, and a few that differ from it in one property.
func (f form) objects(depth int) []*value.Value {
	const alternatives = 8
	least := f.grow(f.withAll(value.NewObject(), f.required(), depth), f.least("minProperties"), depth)
	if least == nil {
		return nil
	}
	proposed := []*value.Value{least}
	names := f.names()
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
		values := f.valuesAt(f.member(name), depth-1)
		if len(values) == 0 {
			return nil
		}
		// The smallest, so that recursion ends early, but null only in place of a container.
		member := slices.MinFunc(values, func(a, b *value.Value) int { return bulk(a) - bulk(b) })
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
			object = grown
			if len(object.Kids) >= count {
				return object
			}
		}
	}
	return nil
}

// freshNames proposes properties that the form does not declare.
func (f form) freshNames(count int) (names []string) {
	var proposed []*value.Value
	for _, patterned := range f.all("patternProperties") {
		for _, pattern := range patterned.Keys() {
			proposed = append(proposed, Matching(pattern)...)
		}
	}
	if rule := f.all("propertyNames"); rule != nil {
		proposed = append(proposed, f.valuesAt(rule, 0)...)
	}
	for n := range count {
		proposed = append(proposed, value.NewString("extra_"+strconv.Itoa(n+1)))
	}
	for _, name := range proposed {
		if name.Kind == value.String && !slices.Contains(f.names(), name.Text) {
			names = append(names, name.Text)
		}
	}
	return names
}

func withElement(array *value.Value, index int, element *value.Value) *value.Value {
	changed := &value.Value{Kind: value.Array, Kids: slices.Clone(array.Kids)}
	changed.Kids[index] = element.Named("")
	return changed
}
