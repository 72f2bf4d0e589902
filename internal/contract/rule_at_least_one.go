package contract

import "strings"

var atLeastOneKind = kind{
	name:  "at_least_one",
	shape: textsShape,
	manual: ManualEntry{
		Topic: oneCallTopic,
		Forms: []string{"at_least_one: [a, b]"},
		Holds: "At least one of these fields is present.",
	},
	on:      onAnything,
	absence: absenceMayBreak,
	keyword: "anyOf",
	read:    fieldsOf(1),
	check:   (*evaluation).atLeastOne,
	probe:   seeing(SeesPresence),
}

func (e *evaluation) atLeastOne() {
	e.rows(e.rule.Fields, func(row []cell) {
		if countGiven(row) > 0 {
			return
		}
		if _, absent := byPresence(row); len(absent) > 0 {
			e.broken(absent[0], "give at least one of %s", strings.Join(absent, " or "))
		}
	})
}
