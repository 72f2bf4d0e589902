package contract

import "strings"

var togetherKind = kind{
	name:  "together",
	shape: textsShape,
	manual: ManualEntry{
		Topic: oneCallTopic,
		Forms: []string{"together: [a, b]"},
		Holds: "All of these fields are present, or none.",
	},
	on:      onAnything,
	absence: absenceMayBreak,
	keyword: "dependentRequired",
	read:    fieldsOf(2),
	check:   (*evaluation).together,
	probe:   seeing(SeesPresence),
}

func (e *evaluation) together() {
	e.rows(e.rule.Fields, func(row []cell) {
		if present, absent := byPresence(row); len(present) > 0 && len(absent) > 0 {
			e.broken(absent[0], "%s must be given together with %s",
				strings.Join(absent, " and "), strings.Join(present, " and "))
		}
	})
}
