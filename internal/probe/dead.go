package probe

import (
	"cmp"
	"slices"

	"github.com/callpact/callpact/internal/base/value"
	"github.com/callpact/callpact/internal/contract"
	"github.com/callpact/callpact/internal/probe/shape"
)

// maxRows bounds the work of one proof.
const maxRows = 20_000

// proveDead returns why a rule cannot be broken, or "" if that is not shown. A proof goes through
// every combination of values for the rule's fields, with one value standing for all that the rule
// cannot tell apart. It ignores how the schema ties fields together, and so errs towards "".
func (t *tool) proveDead(rule *Rule) string {
	applies := func(row *value.Value) bool {
		fails := func(guard contract.Guard) bool {
			held := cmp.Or(collect(row, guard.Field), value.NewNull())
			return !slices.ContainsFunc(guard.Values, func(wanted value.Value) bool {
				return value.Equal(held, &wanted) || slices.ContainsFunc(held.Items(), func(v value.Value) bool { return value.Equal(&v, &wanted) })
			})
		}
		return !slices.ContainsFunc(rule.When, fails) && (rule.Unless == nil || slices.ContainsFunc(rule.Unless, fails))
	}
	// A row has only the rule's fields, so it goes past the schema and straight to the rule.
	breaks := func(row *value.Value) bool {
		alone := &contract.Tool{Name: t.name, Rules: []*contract.Rule{rule.Rule}, Result: &contract.ResultContract{Rules: []*contract.Rule{rule.Rule}}}
		subject := contract.Subject{Contract: t.set.Suite.Declared(), Tool: alone, Schema: t.documents[arguments].Schema(), Arguments: row}
		if rule.on == payload {
			return subject.Dispose(happening{payload: row}.result(), nil).Findings != nil
		}
		return slices.ContainsFunc(subject.Check(), rule.gave)
	}
	switch {
	case rule.on == payload && !t.shape(payload).Only(value.Object) && !t.shape(payload).Only(value.Array):
	case rule.guarded != nil && t.never(rule, rule.guarded, applies):
		return "its guard can never hold"
	case readsOnlyItsFields(rule) && t.never(rule, rule.fields, breaks):
		return "the schema already excludes every breach"
	}
	return ""
}

// readsOnlyItsFields lists the kinds for which that is known, so that no other is called dead by mistake.
func readsOnlyItsFields(rule *Rule) bool {
	if rule.Assert == nil {
		return slices.Contains([]string{"exclusive", "at_least_one", "together", "require", "forbid", "ordered", "catalog"}, rule.Kind)
	}
	return !slices.ContainsFunc(rule.Assert.Reads, func(read []string) bool { return read[0] != "catalogs" && (read[0] != rule.on || len(read) == 1) })
}

// never reports whether it is shown that no values of the fields make something happen.
func (t *tool) never(rule *Rule, fields []field, happens func(row *value.Value) bool) bool {
	for _, branch := range t.shape(rule.on).Branches() {
		rows := []*value.Value{value.NewObject()}
		for _, f := range fields {
			values, known := standIns(rule, f, branch)
			if mayLack(rule, f, fields, branch) {
				values = append(values, nil)
			}
			if nested := func(other field) bool { return other.overlaps(f) && !other.is(f) }; !known || slices.ContainsFunc(fields, nested) || len(rows)*len(values) > maxRows {
				return false
			}
			var longer []*value.Value
			for i := range len(rows) * len(values) {
				longer = append(longer, nest(rows[i/len(values)], f.path, values[i%len(values)]))
			}
			rows = longer
		}
		if slices.ContainsFunc(rows, happens) {
			return false
		}
	}
	return t.documents[rule.on].Complete()
}

// nest sets a field, and makes an object of every step to it, so that no row is moot.
func nest(v *value.Value, path contract.Field, leaf *value.Value) *value.Value {
	if len(path) == 0 {
		return leaf
	}
	return cmp.Or(v, value.NewObject()).With(path[0], nest(v.Get(path[0]), path[1:], leaf))
}

// mayLack is asked of one element where all the fields lie under one array, since a row without an element breaks nothing.
func mayLack(rule *Rule, f field, fields []field, root *shape.Shape) bool {
	for depth := len(f.path) - 1; depth >= 0 && rule.Assert == nil && len(fields) > len(rule.guarded); depth-- {
		outside := func(other field) bool {
			return len(other.path) <= depth || !slices.Equal(other.path[:depth], f.path[:depth])
		}
		if at := root.At(f.path[:depth]); at.IsList() && at.Only(value.Array) && !slices.ContainsFunc(fields, outside) {
			return !at.Element().Only(value.Object) || at.Element().Admits(value.NewNull()) || at.Element().MayLack(f.path[depth:])
		}
	}
	return root.MayLack(f.path)
}

// standIns returns values that stand for all that a field can hold, as far as the rule can tell them apart.
func standIns(rule *Rule, f field, root *shape.Shape) (values []*value.Value, known bool) {
	at, named, pivots := root.At(f.path), rule.guardValues(f), rule.literals
	checked := slices.ContainsFunc(rule.fields[:rule.checked], f.is)
	// To an assert, a field under an array or an absent object is an error, which nest would hide.
	if holder := f.path[:len(f.path)-1]; rule.Assert != nil && len(holder) > 0 && (root.MayLack(holder) || !root.At(holder).Only(value.Object)) {
		return nil, false
	}
	if rule.Kind == "catalog" && named == nil && at.IsList() && at.Only(value.Array) {
		at = at.Element()
	}
	for _, other := range rule.fields {
		pivots = slices.Concat(pivots, root.At(other.path).Bounds())
	}
	values, all := at.StandIns(append(pivots, named...))
	if checked && (rule.Assert != nil || rule.Kind == "ordered" || rule.Kind == "catalog") || all {
		return values, all || at.Only(value.Number) && (rule.onlyCompares || rule.Kind == "ordered" && len(rule.Fields) == 2)
	}
	// The rule sees only whether the field is there, and which of the guards' values it is or lists.
	values = slices.DeleteFunc(slices.Clone(named), func(v *value.Value) bool { return !at.Admits(v) })
	direct := len(values)
	for _, v := range named {
		if at.Allows(value.Array) && (!at.IsList() || !at.Only(value.Array) || at.Element().Admits(v)) {
			values = append(values, value.NewArray(v))
		}
	}
	return append(values, value.NewString("\x00none of them")), len(values) == direct || len(named) == 1
}
