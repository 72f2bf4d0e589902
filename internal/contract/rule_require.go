package contract

var requireKind = kind{
	name:  "require",
	shape: textsShape,
	manual: ManualEntry{
		Topic:   oneCallTopic,
		Forms:   []string{"require: [a]"},
		Holds:   "Each of these fields is present.",
		Details: "With `when` or `unless`, it makes a field required in some calls only.",
	},
	on:      onAnything,
	apart:   true,
	absence: absenceMayBreak,
	keyword: "required",
	read:    fieldsOf(1),
	check:   (*evaluation).require,
	probe:   seeing(SeesPresence),
}

func (e *evaluation) require() {
	for i := range e.rule.Fields {
		e.rows(e.rule.Fields[i:i+1], func(row []cell) {
			if c := row[0]; !c.value.Given() && !c.vacuous {
				e.broken(c.path(), "%s is required", c.path())
			}
		})
	}
}
