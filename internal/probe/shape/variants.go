package shape

import (
	"slices"
	"strings"

	"github.com/callpact/callpact/internal/base/value"
	"github.com/callpact/callpact/internal/contract/schema"
)

// Variant is a whole value that differs from a base at one field.
type Variant struct {
	// Name says what the value breaks or, if it fits, what it shows.
	Name string
	// Field ends with the property's name, for one that is missing or extra.
	Field []string
	// Value is nil for a keyword that no value was found to break alone.
	Value  *value.Value
	Breaks bool
	// Keyword is the one to blame. It is "" within a union or a condition, where a checker may blame the whole or the
	// branch.
	Keyword string
}

const (
	// maxVisits is the number of fields at which one subschema is varied, which also ends recursion.
	maxVisits   = 4
	maxVariants = 3000
)

// survey gathers the variants of one value.
type survey struct {
	variants []Variant
	visits   map[string]int
	// indexes finds a variant again, since several forms of a place share keywords.
	indexes map[identity]int
}

type identity struct {
	keyword     *value.Value
	name, field string
}

// site is a field of the value that is varied, in one of its forms.
type site struct {
	*survey
	form
	place place
	field []string
	base  *value.Value
	// whole returns the whole value with another at this field.
	whole func(*value.Value) *value.Value
	// inUnion hides which keyword is blamed. excused says that finding no breach is no news.
	inUnion, excused bool
}

// Variants returns values at each boundary and choice of the schema, and values that each break
// one keyword. complete is false if a bound cut the list short.
func (d *Document) Variants(base *value.Value) (variants []Variant, complete bool) {
	all := &survey{visits: map[string]int{}, indexes: map[identity]int{}}
	site{
		survey: all,
		form:   form{Document: d},
		place:  d.top,
		base:   base,
		whole:  func(v *value.Value) *value.Value { return v },
	}.vary()
	return all.variants, len(all.variants) < maxVariants
}

func (outer site) vary() {
	p := outer.place
	outer.visits[p.key()]++
	if p == nil || len(outer.field) > maxDepth || outer.visits[p.key()] > maxVisits {
		return
	}
	for _, f := range outer.forms(p) {
		s := outer
		s.form = f
		s.inUnion = s.inUnion || f.conditional || f.all("anyOf", "oneOf") != nil
		s.excused = s.excused || f.conditional
		if values := f.values(maxDepth); !f.fits(s.base) && len(values) > 0 {
			s.base = values[0]
		}
		if len(s.variants) >= maxVariants {
			return
		} else if !f.fits(s.base) {
			s.add(Variant{Name: "any keyword", Breaks: true}, nil)
			continue
		}
		s.addChoices()
		// A value that breaks a branch breaks its union too, and the branch's keyword is the better name.
		for _, part := range slices.Backward(f.parts) {
			for _, keyword := range kids(part) {
				s.addEdges(keyword)
			}
		}
		if s.base.Kind == value.Object {
			s.varyMembers()
		} else if s.base.Kind == value.Array {
			s.varyElements()
		}
	}
}

func (s site) varyMembers() {
	undeclared := distinctBy(s.freshNames(1), func(name string) string { return s.member(name).key() })
	for _, name := range append(s.names(), undeclared...) {
		if holder := s.withAll(s.base, s.dependents(name), maxDepth); holder != nil {
			inner := s.at(name)
			inner.place = s.member(name)
			inner.base = holder.Get(name)
			inner.whole = func(v *value.Value) *value.Value { return s.whole(holder.With(name, v)) }
			inner.vary()
		}
	}
}

// varyElements varies each positional element, and a later one of the rest, which a lazy check would skip.
func (s site) varyElements() {
	for index := range min(s.positional(), maxChoices) + 1 {
		inner, holder := s, s.base
		if index == s.positional() && s.fits(s.array(index+2, maxDepth)) {
			index++
		}
		if len(holder.Kids) <= index {
			holder = s.array(index+1+s.matchesNeeded(), maxDepth)
		}
		if holder != nil {
			inner.place = s.item(index)
			inner.base = holder.At(index)
			inner.whole = func(v *value.Value) *value.Value { return s.whole(withElement(holder, index, v)) }
			inner.vary()
		}
	}
}

// at returns the site with a property's name added to its field.
func (s site) at(name string) site {
	s.field = append(slices.Clip(s.field), name)
	return s
}

// add keeps the first proposal that the oracle finds to be as the variant says, or notes a breach that there is none
// for.
// A breach in which the built-in checker sees no fault at all is kept, since that is the bug to be found.
func (s site) add(variant Variant, keyword *value.Value, proposed ...*value.Value) (found bool) {
	id := identity{keyword, variant.Name, strings.Join(s.field, "\x00")}
	index, known := s.indexes[id]
	if known && s.variants[index].Value != nil {
		return true
	}
	other := func(f schema.Finding) bool {
		return f.Keyword != keyword.Key && !isUnion(f.Keyword) && !isUnion(keyword.Key)
	}
	for _, v := range Distinct(proposed) {
		own := s.compiled.Faults(s.parts, v)
		if variant.Breaks &&
			(slices.ContainsFunc(own, other) || len(s.Faults(s.whole(v))) > min(1, len(own))) {
			continue
		}
		if s.Fits(s.whole(v)) != variant.Breaks {
			variant.Value, found = s.whole(v), true
			break
		}
	}
	variant.Field = s.field
	if found && variant.Breaks && !s.inUnion && !s.loose {
		variant.Keyword = keyword.Key
	}
	if known {
		s.variants[index] = variant
	} else if found || variant.Breaks && !s.excused {
		s.indexes[id] = len(s.variants)
		s.variants = append(s.variants, variant)
	}
	return found
}

func isUnion(keyword string) bool { return keyword == "anyOf" || keyword == "oneOf" }
