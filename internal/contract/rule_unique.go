package contract

import "slices"

var uniqueKind = kind{
	name: "unique", holds: "No earlier successful call had the same values.", shape: textsShape, only: onCalls, reads: "history",
	read: fieldsOf(1), check: (*evaluation).unique,
}

func (e *evaluation) unique() {
	given := func(field Field) bool { return gather(e.Arguments, field).Given() }
	if slices.ContainsFunc(e.rule.Fields, given) && e.applies() && e.repeats(e.Tool.Name) {
		e.broken(e.rule.Fields[0].String(), "%s has already succeeded with %s; do not repeat it", e.Tool.Name, e.stated())
	}
}
