package contract

import "slices"

var uniqueKind = kind{
	name: "unique", holds: "No earlier successful call, and no valid one before it in its turn, had the same values.", shape: textsShape, only: onCalls, reads: "history",
	read: fieldsOf(1), check: (*evaluation).unique,
}

func (e *evaluation) unique() {
	fields, key := e.rule.Fields, indexKey{e.rule, e.name()}
	given := func(field Field) bool { return gather(e.Arguments, field).Given() }
	if !slices.ContainsFunc(fields, given) || !e.applies() {
		return
	}
	if first := e.succeeded(key, e.name()); first != nil {
		e.shown(first.Turn, firstPath(fields), "%s has already succeeded%s (%s); do not repeat it", e.name(), e.stated(fields), first.evidence().when())
	} else if twin := ofTurn(e.Turn, key, firstWith(fields, []string{e.name()}))[keyOf(e.Arguments, fields)]; twin != nil {
		e.shown(twin.Turn, firstPath(fields), "%s is already called%s in this turn (%s); do not repeat it", e.name(), e.stated(fields), twin.evidence().when())
	}
}
