package shape

import (
	"slices"
	"strings"

	"github.com/callpact/callpact/internal/base/value"
)

// Variant is a whole value that differs from a base at one field.
type Variant struct {
	// Name says what the value breaks or, if it fits, what it shows.
	Name  string
	Field []string
	// Value is nil for a keyword that no value was found to break alone.
	Value *value.Value
	// Breaks says that it breaks one keyword, and Fault is how the whole document sees that.
	Breaks bool
	Fault  Fault

	keyword *value.Value // tells apart the branches of a union
	// excused is set where finding no breach is no news.
	excused bool
}

// Exact reports whether a breach has one plain name. Within a union, a checker may blame the union or the branch.
func (d *Document) Exact(v Variant) bool {
	return !d.loose && v.Fault.Keyword != "anyOf" && v.Fault.Keyword != "oneOf"
}

// Each subschema is varied at this many fields at most, which also ends recursion.
const maxVisits = 4

// maxVariants bounds the variants of one value.
const maxVariants = 3000

type varying struct {
	*Document
	visits map[string]int
	count  int
}

// Variants returns values at each boundary and choice of the schema, and values that each break
// one keyword. All have the oracle's confirmation. whole is false if a bound cut the list short.
func (d *Document) Variants(base *value.Value) (variants []Variant, whole bool) {
	type identity struct {
		keyword     *value.Value
		name, field string
	}
	w := varying{Document: d, visits: map[string]int{}}
	indexes := map[identity]int{}
	for _, v := range w.vary(place{d.root}, base, maxDepth) {
		id := identity{v.keyword, v.Name, strings.Join(v.Field, "\x00")}
		if _, known := indexes[id]; !known {
			indexes[id], variants = len(variants), append(variants, v)
			variants[len(variants)-1].Value = nil
		}
		if kept := &variants[indexes[id]]; kept.Value == nil && d.confirmVariant(&v) {
			*kept = v
		}
	}
	// A value that breaks a branch breaks its union too, and the branch's keyword is the better name.
	slices.SortStableFunc(variants, func(a, b Variant) int { return a.vagueness() - b.vagueness() })
	return slices.DeleteFunc(variants, func(v Variant) bool { return v.Value == nil && (!v.Breaks || v.excused) }), w.count < maxVariants
}

func (v Variant) vagueness() int {
	if v.Name == "anyOf" || v.Name == "oneOf" {
		return 1
	}
	return 0
}

func (d *Document) confirmVariant(v *Variant) bool {
	if v.Value == nil {
		return false
	}
	faults := d.Faults(v.Value)
	if v.Breaks && (len(faults) != 1 || faults[0].Keyword == tooLarge) || !v.Breaks && faults != nil {
		return false
	}
	if v.Breaks {
		v.Fault = faults[0]
	}
	stands, _ := d.Confirm(v.Value, !v.Breaks)
	return stands
}

// vary returns replacements for the value at a place, which may be absent.
func (w *varying) vary(p place, current *value.Value, depth int) (variants []Variant) {
	if w.visits[p.key()]++; p == nil || depth == 0 || w.visits[p.key()] > maxVisits {
		return nil
	}
	for _, f := range w.forms(p) {
		if w.count >= maxVariants {
			break
		}
		base := current
		if values := f.values(maxDepth); !f.fits(base) && len(values) > 0 {
			base = values[max(0, slices.IndexFunc(values, func(v *value.Value) bool { return w.faultsAt(p, v) == nil }))]
		} else if !f.fits(base) {
			variants = append(variants, Variant{Name: "any keyword", Breaks: true, excused: f.conditional})
			continue
		}
		own := slices.Concat(f.boundaries(base), f.breaches(p, base))
		w.count += len(own)
		if base.Kind == value.Object {
			own = append(own, w.varyMembers(f, base, depth)...)
		} else if base.Kind == value.Array {
			own = append(own, w.varyElements(f, base, depth)...)
		}
		for _, v := range own {
			v.excused = v.excused || f.conditional
			variants = append(variants, v)
		}
	}
	return variants
}

func (w *varying) varyMembers(f form, base *value.Value, depth int) (variants []Variant) {
	undeclared := distinctBy(f.freshNames(1), func(name string) string { return f.member(name).key() })
	for _, name := range append(f.names(), undeclared...) {
		if w.count >= maxVariants {
			break
		}
		holder := base
		if completed := f.withAll(base, f.dependents(name), maxDepth); completed != nil {
			holder = completed
		}
		for _, v := range w.vary(f.member(name), base.Get(name), depth-1) {
			if v.Field = append([]string{name}, v.Field...); v.Value != nil {
				v.Value = holder.With(name, v.Value)
			}
			variants = append(variants, v)
		}
	}
	return variants
}

// varyElements varies each positional element, and a later one of the rest, which a lazy check would skip.
func (w *varying) varyElements(f form, base *value.Value, depth int) (variants []Variant) {
	positional := f.positional()
	for index := 0; index <= min(positional, maxChoices); index++ {
		at, holder := index, base
		if index == positional && f.most("maxItems", maxItems) > index+1 && f.array(index+2, maxDepth) != nil {
			at++
		}
		if len(holder.Kids) <= at {
			holder = f.array(at+1+f.matchesNeeded(), maxDepth)
		}
		if holder == nil {
			continue
		}
		for _, v := range w.vary(f.item(at), holder.At(at), depth-1) {
			if v.Value != nil {
				v.Value = withElement(holder, at, v.Value)
			}
			variants = append(variants, v)
		}
	}
	return variants
}

// boundaries returns values that fit: the base, each choice, and the nearest to each bound.
func (f form) boundaries(base *value.Value) (variants []Variant) {
	add := func(name string, keyword *value.Value, proposed ...*value.Value) {
		if i := slices.IndexFunc(proposed, f.fits); i >= 0 {
			variants = append(variants, Variant{Name: name, Value: proposed[i], keyword: keyword})
		}
	}
	if choices, closed := f.choices(); closed {
		for _, choice := range ends(choices) {
			add(choice.Brief(), nil, choice)
		}
		return variants
	}
	for _, bound := range f.all(numberKeywords[:4]...) {
		add("at-"+bound.Key, bound, f.near(exact(bound))...)
	}
	for _, count := range f.all("minLength", "maxLength") {
		proposed := f.stringsOf(count.IntOr(-1))
		slices.Reverse(proposed) // for the text of wide characters
		add("at-"+count.Key, count, proposed...)
	}
	for _, count := range f.all("minItems", "maxItems") {
		add("at-"+count.Key, count, f.array(count.IntOr(-1), maxDepth))
	}
	for _, types := range f.all("type") {
		for _, v := range distinctBy(append([]*value.Value{base}, f.values(maxDepth)...), kindOrTruth) {
			add(kindOrTruth(v), types, v)
		}
		if base.Kind == value.Number && !strings.ContainsAny(base.Text, ".eE") && f.onlyIntegers() {
			add("whole-fraction", types, value.NewNumber(base.Text+".0"))
		}
	}
	return variants
}

func kindOrTruth(v *value.Value) string {
	if v.Kind == value.Bool {
		return v.Text
	}
	return v.Kind.String()
}
