package contract

var (
	requireKind = kind{name: "require", holds: "All are present.", shape: textsShape, apart: true, onAbsence: true, read: fieldsOf(1), check: (*evaluation).presence}
	forbidKind  = kind{name: "forbid", holds: "None is present.", shape: textsShape, apart: true, read: fieldsOf(1), check: (*evaluation).presence}
)

func (e *evaluation) presence() {
	for i := range e.rule.Fields {
		e.rows(e.rule.Fields[i:i+1], func(row []cell) {
			switch c := row[0]; {
			case e.rule.Kind == "require" && !c.value.Given() && !c.vacuous:
				e.broken(c.path(), "%s is required", c.path())
			case e.rule.Kind == "forbid" && c.value.Given():
				e.broken(c.path(), "%s must be left out", c.path())
			}
		})
	}
}
