package contract

import (
	"cmp"
	"slices"
	"strings"

	"github.com/callpact/callpact/internal/base/value"
)

var stateKind = kind{
	name: "state", holds: "The entity that the call names was seen, and entity.path has that value, or one of those.", shape: `{"type": "object"}`,
	only: onCalls, reads: "history", apart: true, read: ruleReader.readState, check: (*evaluation).state,
}

func (r ruleReader) readState(body *value.Value) {
	rule := r.rule
	if len(body.Members()) == 0 {
		r.WrongType(body, "a mapping such as {order.status: pending}")
	}
	var paths []string
	for _, pair := range body.SortedMembers() {
		path := r.field(pair.Key, &pair).field
		entity := r.entity(path[0], &pair)
		if paths = append(paths, pair.Key); entity == nil {
			continue
		}
		target := Target{Entity: entity, Field: path[1:], Values: guardValues(&pair)}
		if len(path) == 1 {
			r.Fail(&pair, "%q is an entity; name one of its fields, as in {%s.status: open}", pair.Key, pair.Key)
		} else if len(target.Values) == 0 {
			r.Fail(&pair, "%q has no value to take, so this rule can never hold; list some", pair.Key)
		}
		r.entityField(entity, target.Field, &pair)
		rule.Fields, rule.Targets = append(rule.Fields, r.naming(entity, &pair)), append(rule.Targets, target)
	}
	rule.Name = cmp.Or(rule.Name, "state:"+strings.Join(paths, ","))
}

// naming returns the argument by which the rule's calls name an entity.
func (r ruleReader) naming(entity *Entity, at *value.Value) Field {
	r.uses(entity)
	if entity.By == nil { // its own fault has been reported
		return nil
	}
	if r.owner != nil && r.owner.Schema != nil && !r.owner.Schema.Lookup(entity.By).Declared {
		r.Fail(at, "%s has no argument %q, and so names no %s; give the entity a `by` with the argument that does", r.owner.Name, entity.By.String(), entity.Name)
		return entity.By
	}
	return r.argument(entity.By.String(), at)
}

func (r ruleReader) uses(entity *Entity) {
	if !slices.Contains(r.rule.Entities, entity) {
		r.rule.Entities = append(r.rule.Entities, entity)
	}
}

func (e *evaluation) state() {
	for i, target := range e.rule.Targets {
		e.rows(e.rule.Fields[i:i+1], func(row []cell) {
			row[0].leaves(func(c cell) { e.checkState(c, target) })
		})
	}
}

func (e *evaluation) checkState(key cell, target Target) {
	if e.full() {
		return
	}
	entity, s := target.Entity, e.Past.recall(target.Entity, keyText(key.value))
	if s == nil {
		words, place := e.Past.unseen(entity, key.value)
		e.shown(place.turn, key.path(), "%s; %s needs its %s to be %s", words, e.name(), target.Field, oneOf(target.Values))
		return
	}
	eachEnd(s.fields.JSON, target.Field, func(found *value.Value) {
		if slices.ContainsFunc(target.Values, func(wanted value.Value) bool { return offers(found, &wanted) }) {
			return
		}
		is, source := "has "+target.Field.String()+" "+found.Brief(), s.source(target.Field)
		if name := target.Field.String(); !found.Given() {
			is = "has no " + name
		} else if name == "status" || name == "state" {
			is = "is " + found.Brief()
		}
		e.shown(source.Turn, key.path(), "%s %s %s; %s needs %s", entity.label(key.value), is, source.evidence(), e.name(), oneOf(target.Values))
	})
}

// eachEnd visits what a field holds in each element of the arrays on its way. That may be nil.
func eachEnd(v *value.Value, field Field, visit func(*value.Value)) {
	switch {
	case len(field) == 0:
		visit(v)
	case v.Is(value.Array):
		for i := range v.Kids {
			eachEnd(&v.Kids[i], field, visit)
		}
	default:
		eachEnd(v.Get(field[0]), field[1:], visit)
	}
}
