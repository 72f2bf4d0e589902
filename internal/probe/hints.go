package probe

import (
	"iter"
	"slices"
	"time"

	"github.com/callpact/callpact/internal/base/value"
	"github.com/callpact/callpact/internal/contract"
	"github.com/callpact/callpact/internal/probe/shape"
)

// maxCandidates bounds the values that are tried for one field.
const maxCandidates = 48

// candidates returns the values worth trying at a field, with nil for none. Those that bear on the given rule come
// first.
func (t *tool) candidates(s scene, f field, first *Rule) []*value.Value {
	values := t.hints(s, f, first)
	values = values[:min(len(values), maxCandidates*2/3)]
	for _, rule := range t.rules {
		if rule != first && slices.ContainsFunc(rule.fields, f.overlaps) {
			values = append(values, t.hints(s, f, rule)...)
		}
	}
	values = shape.Distinct(
		slices.Concat(values[:min(len(values), maxCandidates)], t.shape(f.root).At(f.path).Values()),
	)
	return append(values[:min(len(values), maxCandidates)], nil)
}

// hints returns the values of a field at which a rule's answer may turn: what the rule spells out, what its
// other fields hold, and what arithmetic makes of the two. The schema allows them all.
func (t *tool) hints(s scene, f field, rule *Rule) []*value.Value {
	at := t.shape(f.root).At(f.path)
	leaf, held := at, flatten(s.get(f))
	if at.IsList() {
		leaf = at.Element()
	}
	var neighbours []*value.Value
	for _, other := range rule.fields {
		if !f.overlaps(other) {
			neighbours = append(neighbours, s.get(other))
		}
	}
	leaves := shape.Distinct(append(flatten(value.NewArray(neighbours...)), held...))
	leaves = leaves[:min(len(leaves), 8)]
	values := append(rule.guardValues(f), around(leaf, rule.literals)...)
	for _, catalog := range rule.Catalogs {
		values = append(values, catalogHints(catalog, leaf)...)
	}
	calculates := rule.probing.Sums || slices.ContainsFunc([]string{"+", "-", "*", "/"}, rule.spells)
	for _, literal := range rule.literals {
		if count, whole := literal.Int(); whole && rule.spells("size") {
			values = slices.Concat(values, at.Sized(count), at.Sized(count+1), at.Sized(count-1))
		} else if rule.spells("matches") {
			values = append(values, shape.Matching(literal.Text)...)
		}
		for _, neighbour := range leaves {
			if calculates {
				values = append(values, around(leaf, shape.Combine(literal, neighbour))...)
			}
		}
	}
	values = slices.Concat(values, neighbours, around(leaf, leaves))
	if rule.probing.Sees == contract.SeesOrder || rule.spells("timestamp") {
		values = append(values, moments()...)
	}
	values = shape.Distinct(values)
	if at.IsList() {
		values = append(values, inLists(at, held, values)...)
	}
	return slices.DeleteFunc(values, func(v *value.Value) bool { return !at.Admits(v) })
}

// inLists makes arrays of elements: each after one that is held, and each by itself.
func inLists(at *shape.Shape, held, elements []*value.Value) (lists []*value.Value) {
	for i, element := range elements {
		if len(held) > 0 {
			lists = append(lists, value.NewArray(held[0], element))
		}
		lists = append(lists, value.NewArray(element))
		for length := 2; length <= 4 && !at.Admits(value.NewArray(element)); length++ {
			run := value.NewArray(elements[i:min(i+length, len(elements))]...)
			copies := value.NewArray(slices.Repeat(elements[i:i+1], length)...)
			lists = append(lists, run, copies)
		}
	}
	return shape.Distinct(lists)
}

// catalogHints returns the first and last entries that the schema allows, and then near misses.
func catalogHints(catalog *contract.Catalog, at *shape.Shape) (values []*value.Value) {
	const fromEachEnd, looked = 3, 5000
	ends := []iter.Seq2[int, string]{slices.All(catalog.Entries), slices.Backward(catalog.Entries)}
	for _, entries := range ends {
		wanted := len(values) + fromEachEnd
		seen := 0
		for _, entry := range entries {
			if literal, _ := value.Parse(entry); literal.Given() && catalog.Has(literal) && at.Admits(literal) {
				values = append(values, literal)
			} else if at.Admits(value.NewString(entry)) {
				values = append(values, value.NewString(entry))
			}
			seen++
			if len(values) == wanted || seen == looked {
				break
			}
		}
	}
	if len(values) > 0 {
		values = slices.Concat(values, shape.NearMisses(values[0].Str()), around(at, values))
	}
	return values
}

var timeLayouts = []string{
	time.RFC3339,
	time.DateOnly,
	"15:04:05Z07:00",
	time.TimeOnly,
	"15:04",
	"2006-01-02T15:04:05",
	"2006-01-02T15:04",
	"2006-01",
}

// around returns each pivot with the values next to it.
func around(at *shape.Shape, pivots []*value.Value) (values []*value.Value) {
	for _, pivot := range pivots {
		values = append(values, pivot)
		if pivot.Kind == value.Number {
			values = append(values, at.Near(pivot)...)
		}
		for _, layout := range timeLayouts {
			values = append(values, shifted(pivot.Str(), layout)...)
		}
	}
	return values
}

// shifted returns times before and after one, if the text is one in that layout.
func shifted(text, layout string) (values []*value.Value) {
	moment, err := time.Parse(layout, text)
	if err != nil {
		return nil
	}
	for _, shift := range []time.Duration{time.Minute, 24 * time.Hour, 400 * 24 * time.Hour} {
		later := value.NewString(moment.Add(shift).Format(layout))
		earlier := value.NewString(moment.Add(-shift).Format(layout))
		values = append(values, later, earlier)
	}
	return values
}

// moments returns one in each layout, and a timestamp that is earlier than it reads.
func moments() (values []*value.Value) {
	for _, layout := range timeLayouts {
		values = append(
			values,
			value.NewString(time.Date(2030, time.January, 31, 9, 30, 0, 0, time.UTC).Format(layout)),
		)
	}
	return append(values, value.NewString("2030-01-31T10:30:00+02:00"))
}
