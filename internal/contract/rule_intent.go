package contract

import "github.com/callpact/callpact/internal/base/value"

var intentKind = kind{
	name: "intent", holds: "These arguments equal the case's intent.", shape: textsShape, only: onResults, reads: "intent", check: (*evaluation).intent,
	read: func(r ruleReader, body *value.Value) {
		r.onResult = false // its fields are arguments
		fieldsOf(1)(r, body)
	},
}

func (e *evaluation) intent() {
	if !e.applies() {
		return
	}
	for _, field := range e.rule.Fields {
		if meant, asked := gather(e.Intent, field), gather(e.Arguments, field); meant == nil {
			e.unevaluated(field.String(), "there is no intent for %s", field)
		} else if !same(meant, asked) {
			e.broken(field.String(), "the call's %s was %s, but the intent is %s", field, asked.Brief(), meant.Brief())
		}
	}
}
