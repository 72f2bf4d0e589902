package contract

import "github.com/callpact/callpact/internal/base/value"

var intentKind = kind{
	name:  "intent",
	shape: textsShape,
	manual: ManualEntry{
		Topic:   resultTopic,
		Forms:   []string{"intent: [argument]"},
		Holds:   "These arguments equal the case's intent.",
		Details: "This catches swapped arguments.",
	},
	on:       onResults,
	reads:    []Input{IntentInput},
	operands: intentOperands,
	read:     ruleReader.readIntent,
	check:    (*evaluation).intent,
	probe:    amid(),
}

func (r ruleReader) readIntent(body *value.Value) {
	r.on = onCalls // its fields are arguments
	fieldsOf(1)(r, body)
}

func intentOperands(rule *Rule) (operands []Operand) {
	for _, field := range rule.Fields {
		operands = append(operands, Operand{IntentRoot, field}, Operand{ArgumentsRoot, field})
	}
	return operands
}

func (e *evaluation) intent() {
	if !e.applies() {
		return
	}
	for _, field := range e.rule.Fields {
		meant := gather(e.Intent, field)
		asked := gather(e.Arguments, field)
		if meant == nil {
			e.unevaluated(field.String(), "there is no intent for %s", field)
		} else if !same(meant, asked) {
			e.broken(field.String(), "the call's %s was %s, but the intent is %s", field, asked.Brief(), meant.Brief())
		}
	}
}
