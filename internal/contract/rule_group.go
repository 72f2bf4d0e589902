package contract

import "strings"

var (
	exclusiveKind  = kind{name: "exclusive", holds: "At most one is present.", shape: textsShape, read: fieldsOf(2), check: (*evaluation).group}
	atLeastOneKind = kind{name: "at_least_one", holds: "At least one is present.", shape: textsShape, onAbsence: true, read: fieldsOf(1), check: (*evaluation).group}
	togetherKind   = kind{name: "together", holds: "All or none are present.", shape: textsShape, onAbsence: true, read: fieldsOf(2), check: (*evaluation).group}
)

func (e *evaluation) group() {
	e.rows(e.rule.Fields, func(row []cell) {
		var present, absent []string
		for _, c := range row {
			if c.value.Given() {
				present = append(present, c.path())
			} else if !c.vacuous {
				absent = append(absent, c.path())
			}
		}
		switch kind := e.rule.Kind; {
		case kind == "exclusive" && len(present) > 1:
			e.broken(present[1], "give only one of %s", strings.Join(present, " and "))
		case kind == "at_least_one" && len(present) == 0 && len(absent) > 0:
			e.broken(absent[0], "give at least one of %s", strings.Join(absent, " or "))
		case kind == "together" && len(present) > 0 && len(absent) > 0:
			e.broken(absent[0], "%s must be given together with %s", strings.Join(absent, " and "), strings.Join(present, " and "))
		}
	})
}
