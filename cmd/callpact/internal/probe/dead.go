package probe

import (
	"slices"

	"github.com/callpact/callpact/cmd/callpact/internal/probe/shape"
	"github.com/callpact/callpact/internal/base/value"
	"github.com/callpact/callpact/internal/contract"
)

// These bound the work of one proof: the values of one field, and of all together.
const (
	maxValues       = 1000
	maxCombinations = 20_000
)

// proveDead returns why a rule cannot be broken, or "" if that is not shown. A proof goes through
// every combination of values for the rule's fields, with one value standing for all that the rule
// cannot tell apart. It ignores how the schema ties fields together, and so errs towards "".
func (t *tool) proveDead(rule *Rule) string {
	var guards []field
	for _, path := range rule.guardFields() {
		guards = append(guards, field{rule.side, path})
	}
	applies := func(s scene) bool { return (&reading{tool: t, rule: rule, scene: s}).applies() }
	breaks := func(s scene) bool {
		r := t.read(rule, s, nil)
		return r.breaches > 0 || r.unsure
	}
	switch {
	case guards != nil && t.never(rule, guards, applies):
		return "its guard can never hold"
	case readsOnlyItsFields(rule) && t.never(rule, t.fieldsOf(rule), breaks):
		return "the schema already excludes every breach"
	}
	return ""
}

func readsOnlyItsFields(rule *Rule) bool {
	if rule.Assert == nil {
		return twistsOf(rule) == nil && rule.Kind != "echo"
	}
	own := [...]string{"args", "result"}[rule.side]
	return !slices.ContainsFunc(rule.Assert.Reads, func(read []string) bool { return read[0] != "catalogs" && (read[0] != own || len(read) == 1) })
}

// never reports whether it is shown that no values of the fields make something happen.
func (t *tool) never(rule *Rule, fields []field, happens func(scene) bool) bool {
	if rule.side == payload && !t.root(payload).Only(value.Object) && !t.root(payload).Only(value.Array) {
		return false
	}
	for _, branch := range t.root(rule.side).Branches() {
		domains, combinations := make([][]*value.Value, len(fields)), 1
		for i, f := range fields {
			nested := func(other field) bool { return other.overlaps(f) && len(other.path) != len(f.path) }
			values, known := standIns(rule, f, branch)
			if !known || slices.ContainsFunc(fields, nested) {
				return false
			}
			if mayLack(rule, f, fields, branch) {
				values = append(values, nil)
			}
			if domains[i], combinations = values, combinations*len(values); combinations > maxCombinations {
				return false
			}
		}
		for n := range combinations {
			root := value.NewObject()
			for i, f := range fields {
				root, n = nest(root, f.path, domains[i][n%len(domains[i])]), n/len(domains[i])
			}
			if happens(scene{}.with(rule.side, root)) {
				return false
			}
		}
	}
	return t.documents[rule.side].Complete()
}

// nest sets a field, and makes an object of every step to it, so that no row is moot.
func nest(v *value.Value, path contract.Field, leaf *value.Value) *value.Value {
	if len(path) == 0 {
		return leaf
	}
	return v.With(path[0], nest(v.Get(path[0]), path[1:], leaf))
}

// mayLack is asked of one element where all the fields lie under one array, since a row without an element breaks nothing.
func mayLack(rule *Rule, f field, fields []field, root shape.Shape) bool {
	for depth := len(f.path) - 1; depth >= 0 && rule.Assert == nil && len(fields) > len(rule.guards()); depth-- {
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
func standIns(rule *Rule, f field, root shape.Shape) (values []*value.Value, known bool) {
	at, named := root.At(f.path), rule.guardValues(f)
	checked := slices.ContainsFunc(rule.Fields, func(path contract.Field) bool { return slices.Equal(path, f.path) })
	if rule.Assert != nil {
		checked = slices.ContainsFunc(rule.Assert.Reads, func(read []string) bool { return slices.Equal(read[1:], f.path) })
		// To an assert, a field under an array or an absent object is an error, which nest would hide.
		for depth := 1; depth < len(f.path); depth++ {
			if !root.At(f.path[:depth]).Only(value.Object) || root.MayLack(f.path[:depth]) {
				return nil, false
			}
		}
	}
	if rule.Kind == "catalog" && named == nil && at.IsList() && at.Only(value.Array) {
		at = at.Element()
	}
	if values, finite := at.Every(maxValues); finite {
		return values, true
	}
	switch numeric := at.Only(value.Number); {
	case checked && rule.Assert != nil:
		pivots := slices.DeleteFunc(slices.Concat(rule.literals, named), func(v *value.Value) bool { return v.Kind != value.Number })
		return at.Between(pivots), numeric && rule.onlyCompares
	case checked && rule.Kind == "ordered":
		return at.Extremes(), numeric && named == nil
	case checked && rule.Kind == "catalog":
		return nil, false
	}
	return guardStandIns(at, named)
}

// guardStandIns returns the values that guards name, as far as the schema allows them, and one that they do not.
func guardStandIns(at shape.Shape, named []*value.Value) (values []*value.Value, known bool) {
	values = []*value.Value{value.NewString("\x00none of them")}
	var listed []*value.Value
	for _, v := range named {
		if at.Admits(v) {
			values = append(values, v)
		}
		if at.Allows(value.Array) && (!at.IsList() || !at.Only(value.Array) || at.Element().Admits(v)) {
			listed, values = append(listed, v), append(values, value.NewArray(v))
		}
	}
	return values, len(listed) == 0 || len(named) == 1
}
