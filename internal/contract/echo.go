package contract

import "github.com/callpact/callpact/internal/base/value"

func (e *evaluation) echo() {
	for i, target := range e.rule.Targets {
		asked, field := gather(e.Arguments, target.Field), e.rule.Fields[i]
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
				e.broken(c.path(), "the result's %s is %s, but the call's %s was %s", c.path(), c.value.Brief(), target.Field, asked.Brief())
			}
		})
	}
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
