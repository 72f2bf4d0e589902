package shape

import (
	"slices"

	"github.com/callpact/callpact/internal/base/value"
	"github.com/callpact/callpact/internal/contract/schema"
)

// breaching collects the breaches of one form's own keywords.
type breaching struct {
	form
	place    place
	base     *value.Value
	variants []Variant
}

func (f form) breaches(p place, base *value.Value) []Variant {
	b := breaching{form: f, place: p, base: base}
	for _, part := range f.parts {
		for _, member := range part.Members() {
			if keyword := f.keyword(part, member.Key); keyword != nil {
				b.breakKeyword(part, keyword)
			}
		}
	}
	return b.variants
}

// add keeps the first proposal that breaks the keyword and nothing else, or notes that there is none.
func (b *breaching) add(name string, keyword *value.Value, proposed ...*value.Value) {
	variant := Variant{Name: name, Breaks: true, keyword: keyword}
	for _, v := range proposed {
		if v == nil {
			continue
		}
		if own := b.faults(v); len(own) == 1 && own[0].Keyword == keyword.Key && len(b.faultsAt(b.place, v)) == 1 {
			variant.Value, variant.Field = v, own[0].Field
			break
		}
	}
	b.variants = append(b.variants, variant)
}

// addIfFound is add for a breach that a sound schema may well make impossible.
func (b *breaching) addIfFound(name string, keyword *value.Value, proposed ...*value.Value) {
	b.add(name, keyword, proposed...)
	b.variants[len(b.variants)-1].excused = true
}

// addAt is add for a breach at one property.
func (b *breaching) addAt(property string, keyword *value.Value, proposed *value.Value) {
	b.add(keyword.Key, keyword, proposed)
	b.variants[len(b.variants)-1].Field = []string{property}
}

func (b *breaching) breakKeyword(part, keyword *value.Value) {
	switch name := keyword.Key; name {
	case "type":
		b.breakType(keyword)
	case "enum", "const":
		b.add(name, keyword, b.strangers()...)
	case "not":
		b.add(name, keyword, append(b.valuesAt(append(b.withoutNot(part), keyword), maxDepth), b.strangers()...)...)
	case "anyOf", "oneOf":
		b.breakUnion(keyword)
	}
	switch b.base.Kind {
	case value.Number:
		b.breakNumber(keyword)
	case value.String:
		b.breakString(keyword)
	case value.Array:
		b.breakArray(keyword)
	case value.Object:
		b.breakObject(keyword)
	}
}

// withoutNot returns the form's parts, with one of them rid of its `not`.
func (b *breaching) withoutNot(part *value.Value) place {
	// Kept, because samples are remembered by the addresses of their schemas.
	if b.relaxed[part] == nil {
		b.relaxed[part] = part.Without("not")
	}
	parts := slices.Clone(b.parts)
	parts[slices.Index(parts, part)] = b.relaxed[part]
	return parts
}

func ofEveryKind() []*value.Value {
	return []*value.Value{value.NewString("text"), value.NewInt(7), value.NewBool(true), value.NewArray(), value.NewObject(), value.NewNull()}
}

// strangers proposes values that are like the base, and then ones that are not.
func (b *breaching) strangers() (proposed []*value.Value) {
	if b.base.Kind == value.Number {
		proposed = b.near(exact(b.base))
	}
	return slices.Concat(proposed, NearMisses(b.base.Str()), b.proposals(maxDepth), ofEveryKind())
}

// breakType makes the mistakes that models make: a value in quotes, a null, a fraction.
func (b *breaching) breakType(keyword *value.Value) {
	b.addIfFound("type", keyword, append([]*value.Value{value.NewString(b.base.JSON())}, ofEveryKind()...)...)
	b.addIfFound("type-null", keyword, value.NewNull())
	if b.base.Kind == value.Number {
		b.addIfFound("type-fraction", keyword, b.numbers()...)
	}
}

// breakUnion looks for a value that fits no branch, and for one that fits several.
func (b *breaching) breakUnion(keyword *value.Value) {
	proposed := append(b.strangers(), b.values(maxDepth)...)
	if branches := kids(keyword); keyword.Key == "oneOf" && len(branches) > 1 {
		proposed = append(proposed, b.valuesAt(place{branches[0], branches[1]}, maxDepth)...)
	}
	for _, name := range b.base.Keys() {
		proposed = append(proposed, b.base.Without(name))
	}
	for _, v := range Distinct(proposed) {
		if faults := b.faultsAt(b.place, v); len(faults) == 1 && faults[0].Is(Fault{Keyword: keyword.Key}) {
			r, name := reading{Document: b.Document}, keyword.Key
			if r.countPassed(kids(keyword), v) > 1 {
				name += "-several"
			}
			b.variants = append(b.variants, Variant{Name: name, Value: v, Breaks: true, keyword: keyword})
		}
	}
}

func (b *breaching) breakNumber(keyword *value.Value) {
	if slices.Contains(numberKeywords, keyword.Key) {
		b.add(keyword.Key, keyword, append(b.near(exact(keyword)), b.numbers()...)...)
	}
}

func (b *breaching) breakString(keyword *value.Value) {
	switch name, count := keyword.Key, keyword.IntOr(-2); {
	case name == "minLength" && count != 0:
		b.add(name, keyword, b.stringsOf(count-1)...)
	case name == "maxLength":
		b.add(name, keyword, b.stringsOf(count+1)...)
	case name == "pattern" && keyword.Text != "", name == "format" && b.formats && schema.FormatExample(keyword.Text) != "":
		junk := kids(value.NewStrings([]string{"!" + b.base.Text, "not valid!", "\\{%~", ""}))
		b.add(name, keyword, slices.Concat(NearMisses(b.base.Text), junk, b.strings())...)
	}
}

func (b *breaching) breakArray(keyword *value.Value) {
	length := max(b.least("minItems"), 1)
	switch name, count := keyword.Key, keyword.IntOr(-2); {
	case name == "minItems" && count != 0:
		b.add(name, keyword, b.array(count-1, maxDepth))
	case name == "maxItems":
		b.add(name, keyword, b.array(count+1, maxDepth))
	case name == "uniqueItems" && keyword.True():
		var proposed []*value.Value
		for _, n := range []int{max(length, 3), max(length, 2)} {
			if array := b.array(n, maxDepth); array != nil {
				proposed = append(proposed, withElement(array, n-1, array.At(0)), withElement(array, 0, array.At(n-1)))
			}
		}
		b.add(name, keyword, proposed...)
	case name == "contains" && b.matchesNeeded() == 1:
		b.add(name, keyword, b.arrayWith(length, 0, maxDepth), value.NewArray())
	case name == "minContains" && count > 1:
		b.add(name, keyword, b.arrayWith(max(length, count-1), count-1, maxDepth))
	case name == "maxContains":
		b.add(name, keyword, b.arrayWith(max(length, count+1), count+1, maxDepth))
	case (name == "items" || name == "additionalItems" || name == "unevaluatedItems") && isFalse(keyword):
		b.add(name, keyword, b.array(b.positional()+1, maxDepth))
	}
}

func isFalse(s *value.Value) bool { return s.Is(value.Bool) && !s.True() }

func (b *breaching) breakObject(keyword *value.Value) {
	switch name, count := keyword.Key, keyword.IntOr(-2); {
	case name == "required":
		for _, required := range keyword.Items() {
			b.addAt(required.Text, keyword, b.base.Without(required.Text))
		}
	case name == "dependentRequired", name == "dependencies":
		for _, dependency := range keyword.Members() {
			for _, dependent := range dependency.Items() {
				b.addAt(dependent.Text, keyword, b.withAll(b.base, []string{dependency.Key}, maxDepth).Without(dependent.Text))
			}
		}
	case (name == "additionalProperties" || name == "unevaluatedProperties") && isFalse(keyword), name == "propertyNames":
		var proposed []*value.Value
		for _, stray := range append([]string{"unexpected", "Not a name, and far longer than any name would be!", "0", ""}, b.freshNames(0)...) {
			proposed = append(proposed, b.base.With(stray, value.NewBool(true)), b.withAll(b.base, []string{stray}, maxDepth))
		}
		b.add(name, keyword, proposed...)
	case name == "properties":
		for _, property := range kids(keyword) {
			if isFalse(property) {
				b.addAt(property.Key, new(property.Named("false")), b.base.With(property.Key, value.NewBool(true)))
			}
		}
	case name == "minProperties" && count != 0:
		b.add(name, keyword, b.grow(b.withAll(value.NewObject(), b.required(), maxDepth), count-1, maxDepth))
	case name == "maxProperties":
		b.add(name, keyword, b.grow(b.base, count+1, maxDepth))
	}
}
