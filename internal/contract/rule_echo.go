package contract

import "github.com/callpact/callpact/internal/base/value"

var echoKind = kind{
	name:  "echo",
	shape: pairsShape,
	manual: ManualEntry{
		Topic: resultTopic,
		Forms: []string{"echo: {result field: argument}"},
		Holds: "Each field of the result equals that argument, so it answers the call that was made.",
	},
	on:       onResults,
	operands: echoOperands,
	read:     pairsOf("{result field: argument}", ruleReader.echoTarget),
	check:    (*evaluation).echo,
	probe:    amid(),
}

func (r ruleReader) echoTarget(pair *value.Value) Target {
	return Target{Field: r.Argument(r.owner, r.Text(pair), pair)}
}

func echoOperands(rule *Rule) []Operand {
	operands := rule.ownOperands()
	for _, target := range rule.Targets {
		operands = append(operands, Operand{ArgumentsRoot, target.Field})
	}
	return operands
}

func (e *evaluation) echo() {
	for i, target := range e.rule.Targets {
		asked := gather(e.Arguments, target.Field)
		field := e.rule.Fields[i]
		if !asked.Given() {
			continue
		}
		e.rows(e.rule.Fields[i:i+1], func(row []cell) {
			c := row[0]
			if asked.Is(value.Array) && !c.value.Is(value.Array) {
				// A list of arguments is answered by the list of what the elements hold.
				c = cell{value: gather(e.root, field), field: field}
			}
			if !c.vacuous && !value.Equal(c.value, asked) {
				e.broken(c.path(), "the result's %s is %s, but the call's %s was %s",
					c.path(), c.value.Brief(), target.Field, asked.Brief())
			}
		})
	}
}
