package shape

import (
	"slices"
	"strings"

	"github.com/callpact/callpact/internal/base/value"
	"github.com/callpact/callpact/internal/contract/schema"
)

func (s site) breach(keyword *value.Value, proposed ...*value.Value) {
	s.add(Variant{Name: keyword.Key, Breaks: true}, keyword, proposed...)
}

// attempt is for a breach that a sound schema may well make impossible.
func (s site) attempt(name string, keyword *value.Value, proposed ...*value.Value) bool {
	s.excused = true
	return s.add(Variant{Name: name, Breaks: true}, keyword, proposed...)
}

// bound adds the value that just keeps a bound, and one that just breaks it.
func (s site) bound(keyword *value.Value, at, past []*value.Value) {
	s.add(Variant{Name: "at-" + keyword.Key}, keyword, at...)
	if keyword.IntOr(1) != 0 || keyword.Key != "minLength" && keyword.Key != "minItems" {
		s.breach(keyword, past...)
	}
}

// addChoices adds each value of an enum, or else one of each type.
func (s site) addChoices() {
	if choices, closed := s.choices(); closed {
		for _, choice := range ends(choices) {
			s.add(Variant{Name: choice.Brief()}, nil, choice)
		}
	} else if s.all("type") != nil {
		for _, v := range append([]*value.Value{s.base}, s.values(maxDepth)...) {
			if v.Kind == value.Bool {
				s.add(Variant{Name: v.Text}, nil, v)
			} else {
				s.add(Variant{Name: v.Kind.String()}, s.all("type")[0], v)
			}
		}
		if s.base.Kind == value.Number && !strings.ContainsAny(s.base.Text, ".eE") && s.onlyIntegers() {
			s.add(Variant{Name: "whole-fraction"}, nil, value.NewNumber(s.base.Text+".0"))
		}
	}
}

// strangers proposes values that are like the base, and then ones that are not.
func (s site) strangers() (proposed []*value.Value) {
	if s.base.Kind == value.Number {
		proposed = s.near(exact(s.base))
	}
	return slices.Concat(proposed, NearMisses(s.base.Str()), s.proposals(maxDepth), ofEveryKind)
}

var ofEveryKind = kids(value.MustParse(`["text", 7, true, [], {}, null]`))

// addEdges adds the values on each side of one keyword.
func (s site) addEdges(keyword *value.Value) {
	switch name := keyword.Key; {
	case name == "type": // the mistakes that models make: a value in quotes, a null, a fraction
		s.attempt(name, keyword, append([]*value.Value{value.NewString(s.base.JSON())}, ofEveryKind...)...)
		s.attempt("type-null", keyword, value.NewNull())
		if s.base.Kind == value.Number {
			s.attempt("type-fraction", keyword, s.numbers()...)
		}
	case name == "enum", name == "const":
		s.breach(keyword, s.strangers()...)
	case name == "not":
		both := form{Document: s.Document, parts: append(slices.Clip(s.parts), keyword)}
		s.breach(
			keyword,
			slices.Concat(s.valuesAt(place{keyword}, maxDepth), both.proposals(maxDepth), s.strangers())...)
	case isUnion(name):
		s.attempt(name, keyword, slices.Concat(ofEveryKind[2:], s.strangers())...)
		if branches := kids(keyword); name == "oneOf" && len(branches) > 1 {
			s.attempt("oneOf-several", keyword, s.valuesAt(branches[:2], maxDepth)...)
		}
	case s.base.Kind == value.Number && slices.Contains(boundKeywords, name):
		s.bound(keyword, s.near(exact(keyword)), append(s.near(exact(keyword)), s.numbers()...))
	case s.base.Kind == value.Number && name == "multipleOf":
		s.breach(keyword, s.numbers()...)
	case s.base.Kind == value.String:
		s.addStringEdges(keyword)
	case s.base.Kind == value.Array:
		s.addArrayEdges(keyword)
	case s.base.Kind == value.Object:
		s.addObjectEdges(keyword)
	}
}

// past returns the nearest count that a keyword such as minItems or maxLength refuses.
func past(keyword *value.Value) int {
	if strings.HasPrefix(keyword.Key, "min") {
		return keyword.IntOr(-1) - 1
	}
	return keyword.IntOr(-2) + 1
}

func (s site) addStringEdges(keyword *value.Value) {
	switch name := keyword.Key; {
	case name == "minLength", name == "maxLength":
		at := s.stringsOf(keyword.IntOr(-1))
		slices.Reverse(at) // for the text of wide characters
		s.bound(keyword, at, s.stringsOf(past(keyword)))
	case name == "pattern" && keyword.Text != "",
		name == "format" && s.formats && schema.FormatExample(keyword.Text) != "":
		junk := kids(value.NewStrings([]string{"!" + s.base.Text, "not valid!", "\\{%~", ""}))
		s.breach(keyword, slices.Concat(NearMisses(s.base.Text), junk, s.strings())...)
	}
}

func (s site) addArrayEdges(keyword *value.Value) {
	length := max(s.least("minItems"), 1)
	switch name, count := keyword.Key, past(keyword); {
	case name == "minItems", name == "maxItems":
		s.bound(keyword, []*value.Value{s.array(keyword.IntOr(-1), maxDepth)}, []*value.Value{s.array(count, maxDepth)})
	case name == "uniqueItems" && keyword.True():
		var proposed []*value.Value
		for _, n := range []int{max(length, 3), max(length, 2)} {
			if array := s.array(n, maxDepth); array != nil {
				proposed = append(proposed, withElement(array, n-1, array.At(0)), withElement(array, 0, array.At(n-1)))
			}
		}
		s.breach(keyword, proposed...)
	case name == "contains" && s.matchesNeeded() == 1:
		s.breach(keyword, s.arrayWith(length, 0, maxDepth), value.NewArray())
	case name == "minContains" && count > 0, name == "maxContains":
		s.breach(keyword, s.arrayWith(max(length, count), count, maxDepth))
	case (name == "items" || name == "additionalItems" || name == "unevaluatedItems") && isFalse(keyword):
		s.breach(keyword, s.array(s.positional()+1, maxDepth))
	}
}

func isFalse(s *value.Value) bool { return s.Is(value.Bool) && !s.True() }

func (s site) addObjectEdges(keyword *value.Value) {
	switch name := keyword.Key; {
	case name == "required":
		for _, required := range keyword.Items() {
			s.at(required.Text).breach(keyword, s.base.Without(required.Text))
		}
	case name == "dependentRequired", name == "dependencies":
		for _, dependency := range keyword.Members() {
			for _, dependent := range dependency.Items() {
				s.at(dependent.Text).
					breach(keyword, s.withAll(s.base, []string{dependency.Key}, maxDepth).Without(dependent.Text))
			}
		}
	case (name == "additionalProperties" || name == "unevaluatedProperties") && isFalse(keyword),
		name == "propertyNames":
		added := func(stray string) bool {
			return s.at(stray).
				attempt(name, keyword, s.base.With(stray, value.NewBool(true)), s.withAll(s.base, []string{stray}, maxDepth))
		}
		if !slices.ContainsFunc(
			append(
				[]string{"unexpected", "Not a name, and far longer than any name would be!", "0", ""},
				s.freshNames(0)...),
			added,
		) {
			s.breach(keyword)
		}
	case name == "properties":
		for _, property := range kids(keyword) {
			if isFalse(property) {
				s.at(property.Key).breach(new(property.Named("false")), s.base.With(property.Key, value.NewBool(true)))
			}
		}
	case name == "minProperties" && past(keyword) >= 0, name == "maxProperties":
		s.breach(keyword, s.grow(s.withAll(value.NewObject(), s.required(), maxDepth), past(keyword), maxDepth))
	}
}
