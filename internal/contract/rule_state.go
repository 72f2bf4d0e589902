package contract

import (
	"cmp"
	"slices"
	"strings"

	"github.com/callpact/callpact/internal/base/value"
)

var stateKind = kind{
	name:  "state",
	shape: `{"type": "object"}`,
	manual: ManualEntry{
		Topic:   sequenceTopic,
		Forms:   []string{"state: {entity.path: value}"},
		Holds:   "The entity that the call names was seen, and has that value now, or one in a list.",
		Details: "See [entities](#entities).",
	},
	on:       onCalls | onAnswers,
	reads:    []Input{HistoryInput},
	operands: stateOperands,
	apart:    true,
	read:     ruleReader.readState,
	check:    (*evaluation).state,
	probe:    probeState,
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
		paths = append(paths, pair.Key)
		if entity == nil {
			continue
		}
		target := Target{Entity: entity, Field: path[1:], Values: guardValues(&pair)}
		if len(path) == 1 {
			r.Fail(&pair, "%q is an entity; name one of its fields, as in {%s.status: open}", pair.Key, pair.Key)
		} else if len(target.Values) == 0 {
			r.Fail(&pair, "%q has no value to take, so this rule can never hold; list some", pair.Key)
		}
		r.entityField(entity, target.Field, &pair)
		rule.Fields = append(rule.Fields, r.naming(entity, &pair))
		rule.Targets = append(rule.Targets, target)
	}
	rule.Name = cmp.Or(rule.Name, "state:"+strings.Join(paths, ","))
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
	entity := target.Entity
	field := target.Field
	known := e.Past.recall(entity, keyText(key.value))
	if known == nil {
		words, place := e.Past.unseen(entity, key.value)
		e.shown(place.turn, key.path(), "%s; %s needs its %s to be %s", words, e.name(), field, oneOf(target.Values))
		return
	}
	eachEnd(known.field(field[0]), field[1:], func(found *value.Value) {
		if offersAny(found, target.Values) {
			return
		}
		source := known.source(field)
		e.shown(source.Turn, key.path(), "%s %s %s; %s needs %s",
			entity.label(key.value), stateWords(field, found), source.evidence(), e.name(), oneOf(target.Values))
	})
}

func stateWords(field Field, found *value.Value) string {
	name := field.String()
	switch {
	case !found.Given():
		return "has no " + name
	case name == "status" || name == "state":
		return "is " + found.Brief()
	}
	return "has " + name + " " + found.Brief()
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

// stateOperands puts the entities' fields first, since a change to one of those shows most.
func stateOperands(rule *Rule) (operands []Operand) {
	for _, target := range slices.Backward(rule.Targets) {
		operands = append(operands, Operand{target.Entity.Name, target.Field})
	}
	return append(operands, rule.ownOperands()...)
}

func probeState(rule *Rule) (probing Probing) {
	for _, target := range rule.Targets {
		wanted := cell{value: &value.Value{Kind: value.Array, Kids: target.Values}}
		wanted.leaves(func(c cell) { probing.Pivots = append(probing.Pivots, c.value) })
		example := Example{Operand{target.Entity.Name, target.Field}, &target.Values[0]}
		probing.Examples = append(probing.Examples, example)
	}
	return probing
}
