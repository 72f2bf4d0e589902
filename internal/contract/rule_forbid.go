package contract

var forbidKind = kind{
	name:  "forbid",
	shape: textsShape,
	manual: ManualEntry{
		Topic: oneCallTopic,
		Forms: []string{"forbid: [a]"},
		Holds: "None of these fields is present.",
	},
	on:      onAnything,
	apart:   true,
	absence: absenceIsWanted,
	keyword: "not",
	read:    fieldsOf(1),
	check:   (*evaluation).forbid,
	probe:   seeing(SeesPresence),
}

func (e *evaluation) forbid() {
	for i := range e.rule.Fields {
		e.rows(e.rule.Fields[i:i+1], func(row []cell) {
			if c := row[0]; c.value.Given() {
				e.broken(c.path(), "%s must be left out", c.path())
			}
		})
	}
}
