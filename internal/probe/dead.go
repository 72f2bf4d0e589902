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
	breaks := func(row *value.Value) bool { return t.breaks(row, rule) }
	switch {
	case rule.on == payload && !t.shape(payload).Only(value.Object) && !t.shape(payload).Only(value.Array):
	case rule.guarded != nil && t.never(rule, rule.guarded, rule.appliesTo):
		return "its guard can never hold"
	case rule.readsOnlyItsFields() && t.never(rule, rule.fields, breaks):
		return "the schema already excludes every breach"
	}
	return ""
}

// appliesTo reports whether the rule's guards let it apply to a row.
func (r *Rule) appliesTo(row *value.Value) bool {
	fails := func(guard contract.Guard) bool {
		held := cmp.Or(collect(row, guard.Field), value.NewNull())
		return !slices.ContainsFunc(guard.Values, func(wanted value.Value) bool {
			isWanted := func(v value.Value) bool { return value.Equal(&v, &wanted) }
			return isWanted(*held) || slices.ContainsFunc(held.Items(), isWanted)
		})
	}
	return !slices.ContainsFunc(r.When, fails) && (r.Unless == nil || slices.ContainsFunc(r.Unless, fails))
}

// breaks reports whether a row breaks a rule. It has only the rule's fields, so it goes past the schema.
func (t *tool) breaks(row *value.Value, rule *Rule) bool {
	alone := []*contract.Rule{rule.Rule}
	subject := contract.Subject{
		Contract:  t.set.Suite.Declared(),
		Tool:      &contract.Tool{Name: t.name, Rules: alone, Result: &contract.ResultContract{Rules: alone}},
		Schema:    t.documents[arguments].Schema(),
		Arguments: row,
	}
	if rule.on == payload {
		return subject.Dispose(happening{payload: row}.result(), nil).Findings != nil
	}
	return slices.ContainsFunc(subject.Check(), rule.gave)
}

// readsOnlyItsFields is true only where that is known, so that no rule is called dead by mistake.
func (r *Rule) readsOnlyItsFields() bool {
	if r.Assert == nil {
		return r.probing.Sees != contract.SeesAnything
	}
	isBeyond := func(read []string) bool { return read[0] != "catalogs" && (read[0] != r.on || len(read) == 1) }
	return !slices.ContainsFunc(r.Assert.Reads, isBeyond)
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
			nested := func(other field) bool { return other.overlaps(f) && !other.is(f) }
			if !known || slices.ContainsFunc(fields, nested) || len(rows)*len(values) > maxRows {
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

// mayLack is asked of one element where all the fields lie under one array, since a row without an element breaks
// nothing.
func mayLack(rule *Rule, f field, fields []field, root *shape.Shape) bool {
	for depth := len(f.path) - 1; depth >= 0 && rule.Assert == nil && len(fields) > len(rule.guarded); depth-- {
		outside := func(other field) bool {
			return len(other.path) <= depth || !slices.Equal(other.path[:depth], f.path[:depth])
		}
		at := root.At(f.path[:depth])
		if at.IsList() && at.Only(value.Array) && !slices.ContainsFunc(fields, outside) {
			element := at.Element()
			return !element.Only(value.Object) || element.Admits(value.NewNull()) || element.MayLack(f.path[depth:])
		}
	}
	return root.MayLack(f.path)
}

// standIns returns values that stand for all that a field can hold, as far as the rule can tell them apart.
func standIns(rule *Rule, f field, root *shape.Shape) (values []*value.Value, known bool) {
	// To an assert, a field under an array or an absent object is an error, which nest would hide.
	holder := f.path[:len(f.path)-1]
	if rule.Assert != nil && len(holder) > 0 && (root.MayLack(holder) || !root.At(holder).Only(value.Object)) {
		return nil, false
	}
	sees := rule.probing.Sees
	at := root.At(f.path)
	named := rule.guardValues(f)
	if sees == contract.SeesEachValue && named == nil && at.IsList() && at.Only(value.Array) {
		at = at.Element()
	}
	pivots := slices.Clone(rule.literals)
	for _, other := range rule.fields {
		pivots = append(pivots, root.At(other.path).Bounds()...)
	}
	values, all := at.StandIns(append(pivots, named...))
	isChecked := slices.ContainsFunc(rule.fields[:rule.checked], f.is)
	seesValues := rule.Assert != nil || sees == contract.SeesOrder || sees == contract.SeesEachValue
	switch {
	case all:
		return values, true
	case isChecked && seesValues:
		onlyCompares := rule.onlyCompares || sees == contract.SeesOrder && len(rule.Fields) == 2
		return values, onlyCompares && at.Only(value.Number)
	}
	return guardStandIns(at, named)
}

// guardStandIns is standIns for a field of which a rule sees only whether it is there, and which of its guards'
// values it is or lists.
func guardStandIns(at *shape.Shape, named []*value.Value) (values []*value.Value, known bool) {
	values = slices.DeleteFunc(slices.Clone(named), func(v *value.Value) bool { return !at.Admits(v) })
	direct := len(values)
	for _, v := range named {
		if at.Allows(value.Array) && (!at.IsList() || !at.Only(value.Array) || at.Element().Admits(v)) {
			values = append(values, value.NewArray(v))
		}
	}
	known = len(values) == direct || len(named) == 1
	return append(values, value.NewString("\x00none of them")), known
}
