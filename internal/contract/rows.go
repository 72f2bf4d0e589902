package contract

import (
	"slices"
	"strconv"
	"strings"

	"github.com/callpact/callpact/internal/base/limits"
	"github.com/callpact/callpact/internal/base/value"
)

// cell is a field's value in one row. A row takes one element from each array on the way,
// and fields under the same array share that element.
type cell struct {
	value *value.Value
	field Field
	// depth counts the names of field that have been followed, and written counts those in prefix.
	depth, written int
	prefix         string
	// vacuous is set when the field lies under an array that has no elements.
	vacuous bool
}

func (c cell) path() string { return c.pathTo(len(c.field)) }

func (c cell) pathTo(depth int) string {
	return strings.Trim(c.prefix+"."+c.field[c.written:depth].String(), ".")
}

// leaves calls visit for the cell's value, or for each element if it is an array, unless null.
func (c cell) leaves(visit func(cell)) {
	if !c.value.Is(value.Array) {
		if c.value.Given() {
			visit(c)
		}
		return
	}
	for i := range c.value.Kids {
		c.element(i).leaves(visit)
	}
}

func (c cell) element(index int) cell {
	c.prefix = c.pathTo(c.depth) + "[" + strconv.Itoa(index) + "]"
	c.written = c.depth
	c.value = c.value.At(index)
	return c
}

// rows calls visit with the fields' cells in each row where the rule's guards let it apply.
func (e *evaluation) rows(fields []Field, visit func([]cell)) {
	rule := e.rule
	if rule.kind.apart && len(fields) == 1 && !rule.finds(fields[0], e.name(), e.rootSchema, e.root) {
		return
	}
	row := make([]cell, 0, len(fields)+len(rule.When)+len(rule.Unless))
	for _, field := range fields {
		row = append(row, cell{value: e.root, field: field})
	}
	for _, guard := range rule.Guards() {
		row = append(row, cell{value: e.root, field: guard.Field})
	}
	e.expand(row, func(row []cell) {
		own := row[:len(fields)]
		guarded := row[len(fields):]
		when := guarded[:len(rule.When)]
		unless := guarded[len(rule.When):]
		if allHold(rule.When, when) && (len(unless) == 0 || !allHold(rule.Unless, unless)) {
			e.noteApplied(own)
			visit(own)
		}
	})
	if e.steps > limits.RuleCost {
		e.unevaluated("", "it takes more than the limit of %d steps", limits.RuleCost)
	}
}

// noteApplied notes that the rule was put to use, unless the row gave it nothing to check.
func (e *evaluation) noteApplied(row []cell) {
	if e.Applied == nil {
		return
	}
	if len(row) == 0 || e.rule.kind.absence != absenceSkips || countGiven(row) > 0 {
		e.Applied.Add(e.rule)
	}
}

func countGiven(row []cell) (count int) {
	for i := range row {
		if row[i].value.Given() {
			count++
		}
	}
	return count
}

// byPresence returns the paths of the cells that have a value, and of those that could have one and do not.
func byPresence(row []cell) (present, absent []string) {
	for _, c := range row {
		if c.value.Given() {
			present = append(present, c.path())
		} else if !c.vacuous {
			absent = append(absent, c.path())
		}
	}
	return present, absent
}

// applies reports whether the guards let the rule apply in some row.
func (e *evaluation) applies() (found bool) {
	if len(e.rule.When)+len(e.rule.Unless) == 0 {
		e.noteApplied(nil)
		return true
	}
	e.rows(nil, func([]cell) { found = true })
	return found
}

func (e *evaluation) expand(row []cell, visit func([]cell)) {
	var array *value.Value
	for i := range row {
		e.advance(&row[i])
		if array == nil && row[i].depth < len(row[i].field) {
			array = row[i].value
		}
	}
	if array == nil {
		visit(row)
		return
	}
	next := make([]cell, len(row))
	for index := range array.Kids {
		e.steps++
		if e.steps > limits.RuleCost || e.full() {
			return
		}
		for i, c := range row {
			next[i] = c
			if c.value == array && c.depth < len(c.field) {
				next[i] = c.element(index)
			}
		}
		e.expand(next, visit)
	}
}

// advance follows a cell's field until it ends or meets an array with elements.
func (e *evaluation) advance(c *cell) {
	for c.depth < len(c.field) && len(c.value.Items()) == 0 {
		// Only the schema can tell an array that was left out from an object that was.
		omitted := !c.value.Given() && c.depth > c.written && e.rootSchema.DeclaresArray(c.field[:c.depth])
		c.vacuous = c.vacuous || c.value.Is(value.Array) || omitted
		c.value = c.value.Get(c.field[c.depth])
		c.depth++
	}
}

func allHold(guards []Guard, cells []cell) bool {
	for i, guard := range guards {
		if !offersAny(cells[i].value, guard.Values) {
			return false
		}
	}
	return true
}

// offersAny reports whether v is one of the wanted values, or an array that holds one.
func offersAny(v *value.Value, wanted []value.Value) bool {
	return slices.ContainsFunc(wanted, func(each value.Value) bool {
		isWanted := func(item value.Value) bool { return value.Equal(&item, &each) }
		return same(v, &each) || slices.ContainsFunc(v.Items(), isWanted)
	})
}

// same is value.Equal with null counted as absent.
func same(a, b *value.Value) bool { return value.Equal(a, b) || !a.Given() && !b.Given() }

// gather returns what a field holds in v. Through an array, that is an array of what each element holds.
func gather(v *value.Value, field Field) *value.Value {
	switch {
	case len(field) == 0:
		return v
	case v.Is(value.Array):
		gathered := value.NewArray()
		for i := range v.Kids {
			if found := gather(&v.Kids[i], field); found.Given() {
				gathered.Kids = append(gathered.Kids, *found)
			}
		}
		return gathered
	}
	return gather(v.Get(field[0]), field[1:])
}
