package contract

import "strings"

var exclusiveKind = kind{
	name:  "exclusive",
	shape: textsShape,
	manual: ManualEntry{
		Topic: oneCallTopic,
		Forms: []string{"exclusive: [a, b]"},
		Holds: "At most one of these fields is present.",
	},
	on:      onAnything,
	keyword: "not",
	read:    fieldsOf(2),
	check:   (*evaluation).exclusive,
	probe:   seeing(SeesPresence),
}

func (e *evaluation) exclusive() {
	e.rows(e.rule.Fields, func(row []cell) {
		if countGiven(row) > 1 {
			present, _ := byPresence(row)
			e.broken(present[1], "give only one of %s", strings.Join(present, " and "))
		}
	})
}
