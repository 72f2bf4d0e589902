package contract

import "strings"

// presence checks require and forbid.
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

// group checks exclusive, at_least_one and together.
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
