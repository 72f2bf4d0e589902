package probe

import (
	"slices"
	"strings"
	"time"

	"github.com/callpact/callpact/cmd/callpact/internal/probe/shape"
	"github.com/callpact/callpact/internal/base/value"
	"github.com/callpact/callpact/internal/contract"
)

// maxCandidates bounds the values that are tried for one field.
const maxCandidates = 48

// fieldsOf returns the fields that a rule's answer depends on, the guards' last.
func (t *tool) fieldsOf(rule *Rule) (fields []field) {
	add := func(on side, paths ...contract.Field) {
		for _, path := range paths {
			same := func(f field) bool { return f.side == on && slices.Equal(f.path, path) }
			if len(path) > 0 && !slices.ContainsFunc(fields, same) {
				fields = append(fields, field{on, path})
			}
		}
	}
	if rule.Kind == "intent" {
		add(arguments, rule.Fields...)
	} else {
		add(rule.side, rule.Fields...)
	}
	for _, target := range rule.Targets {
		if rule.Kind == "echo" {
			add(arguments, target.Field)
		}
	}
	if rule.Assert != nil {
		for _, read := range rule.Assert.Reads {
			if on := slices.Index([]string{"args", "result"}, read[0]); on >= 0 {
				add(side(on), t.namedBelow(field{side(on), read[1:]}, rule.Assert.Source, 2)...)
			}
		}
	}
	add(rule.side, rule.guardFields()...)
	return fields
}

// namedBelow returns a field after those below it whose names occur in an assert, which may reach them by a loop.
func (t *tool) namedBelow(f field, source string, levels int) (paths []contract.Field) {
	for _, name := range t.root(f.side).At(f.path).Names() {
		if levels > 0 && strings.Contains(source, name) {
			paths = append(paths, t.namedBelow(field{f.side, append(slices.Clip(f.path), name)}, source, levels-1)...)
		}
	}
	return append(paths, f.path)
}

// candidates returns the values worth trying at a field, with nil for none. Those that bear on the given rule come first.
func (t *tool) candidates(s scene, f field, first *Rule) []*value.Value {
	at := t.root(f.side).At(f.path)
	var values []*value.Value
	if first != nil {
		values = t.hints(s, f, first)
	}
	values = values[:min(len(values), maxCandidates*2/3)]
	for _, rule := range t.rules {
		if rule != first && s.roots[rule.side] != nil && slices.ContainsFunc(t.fieldsOf(rule), f.overlaps) {
			values = append(values, t.hints(s, f, rule)...)
		}
	}
	values = shape.Distinct(slices.Concat(values[:min(len(values), maxCandidates)], at.Values()))
	return append(values[:min(len(values), maxCandidates)], nil)
}

// hints returns the values of a field at which a rule's answer may turn. The schema allows them all.
func (t *tool) hints(s scene, f field, rule *Rule) []*value.Value {
	at := t.root(f.side).At(f.path)
	leaf := at
	if at.IsList() {
		leaf = at.Element()
	}
	values := rule.guardValues(f)
	switch index := slices.IndexFunc(rule.Fields, func(path contract.Field) bool { return slices.Equal(path, f.path) }); {
	case rule.Assert != nil:
		values = append(values, t.assertHints(s, f, rule, at, leaf)...)
	case index < 0 || f.side != rule.side:
	case rule.Kind == "catalog":
		values = append(values, catalogHints(rule.Targets[index].Catalog, leaf)...)
	case rule.Kind == "echo":
		asked := collect(s.roots[arguments], rule.Targets[index].Field)
		values = slices.Concat(values, []*value.Value{asked}, flatten(asked), []*value.Value{another(leaf, asked)})
	case rule.Kind == "ordered":
		values = slices.Concat(values, around(leaf, t.neighbours(s, f, rule)), moments())
	}
	values = shape.Distinct(values)
	if at.IsList() {
		values = append(values, inLists(s, f, at, values)...)
	}
	return slices.DeleteFunc(values, func(v *value.Value) bool { return !at.Admits(v) })
}

// inLists makes arrays of elements: each after what the field holds now, and each by itself.
func inLists(s scene, f field, at shape.Shape, elements []*value.Value) (lists []*value.Value) {
	held := flatten(collect(s.roots[f.side], f.path))
	for i, element := range elements {
		if len(held) > 0 {
			lists = append(lists, value.NewArray(held[0], element))
		}
		lists = append(lists, value.NewArray(element))
		for length := 2; !at.Admits(value.NewArray(element)) && length <= 4; length++ {
			lists = append(lists, value.NewArray(elements[i:min(i+length, len(elements))]...), value.NewArray(slices.Repeat(elements[i:i+1], length)...))
		}
	}
	return shape.Distinct(lists)
}

// catalogHints returns the first and last entries that the schema allows, and then near misses.
func catalogHints(catalog *contract.Catalog, at shape.Shape) (values []*value.Value) {
	const fromEachEnd, looked = 3, 5000
	for _, entries := range []func(func(int, string) bool){slices.All(catalog.Entries), slices.Backward(catalog.Entries)} {
		taken, seen := 0, 0
		for _, entry := range entries {
			literal, _ := value.Parse(entry)
			for _, v := range []*value.Value{literal, value.NewString(entry)} {
				if v.Given() && v.Kind < value.Array && at.Admits(v) && (catalog.Has(v) || at.Only(value.String)) {
					values, taken = append(values, v), taken+1
					break
				}
			}
			if seen++; taken == fromEachEnd || seen == looked {
				break
			}
		}
	}
	if len(values) > 0 {
		values = slices.Concat(values, shape.NearMisses(values[0].Str()), around(at, values))
	}
	return values
}

// neighbours returns what the rule's other fields hold, and then what this one does.
func (t *tool) neighbours(s scene, f field, rule *Rule) (values []*value.Value) {
	for _, other := range t.fieldsOf(rule) {
		if !f.overlaps(other) {
			values = append(values, flatten(collect(s.roots[other.side], other.path))...)
		}
	}
	values = shape.Distinct(append(values, flatten(collect(s.roots[f.side], f.path))...))
	return values[:min(len(values), 8)]
}

// around returns each pivot with the values next to it.
func around(at shape.Shape, pivots []*value.Value) (values []*value.Value) {
	for _, pivot := range pivots {
		if values = append(values, pivot); pivot.Kind == value.Number {
			values = append(values, at.Near(pivot)...)
		}
		for _, layout := range timeLayouts {
			if moment, err := time.Parse(layout, pivot.Str()); err == nil {
				for _, shift := range []time.Duration{time.Minute, 24 * time.Hour, 400 * 24 * time.Hour} {
					values = append(values, value.NewString(moment.Add(shift).Format(layout)), value.NewString(moment.Add(-shift).Format(layout)))
				}
			}
		}
	}
	return values
}

// moments returns one in each layout, and a timestamp that is earlier than it reads.
func moments() (values []*value.Value) {
	moment := time.Date(2030, time.January, 31, 9, 30, 0, 0, time.UTC)
	for _, layout := range timeLayouts {
		values = append(values, value.NewString(moment.Format(layout)))
	}
	return append(values, value.NewString("2030-01-31T10:30:00+02:00"))
}

// assertHints builds on an assert's literals, its other fields' values, and what arithmetic makes of the two.
func (t *tool) assertHints(s scene, f field, rule *Rule, at, leaf shape.Shape) []*value.Value {
	neighbours := t.neighbours(s, f, rule)
	values := around(leaf, rule.literals)
	for _, literal := range rule.literals {
		if count, whole := literal.Int(); whole {
			values = slices.Concat(values, at.Sized(count), at.Sized(count+1), at.Sized(count-1))
		} else if literal.Kind == value.String && strings.Contains(rule.Assert.Source, "matches") {
			for _, text := range shape.Matching(literal.Text) {
				values = append(values, value.NewString(text))
			}
		}
		for _, neighbour := range neighbours {
			if literal.Kind == value.Number && neighbour.Kind == value.Number {
				values = append(values, around(leaf, shape.Combine(literal, neighbour))...)
			} else if literal.Kind == value.String && neighbour.Kind == value.String {
				values = append(values, value.NewString(literal.Text+neighbour.Text), value.NewString(neighbour.Text+literal.Text))
			}
		}
	}
	values = append(values, around(leaf, neighbours)...)
	for _, catalog := range rule.Catalogs {
		values = append(values, catalogHints(catalog, leaf)...)
	}
	if strings.Contains(rule.Assert.Source, "timestamp") {
		values = append(values, moments()[0])
	}
	return values
}
