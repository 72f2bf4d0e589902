package contract

import (
	"strings"

	"github.com/callpact/callpact/internal/base/value"
)

func (e *evaluation) assert() {
	if !e.applies() {
		return
	}
	holds, err := e.rule.Assert.Holds(e)
	if holds {
		return
	}
	path, values := e.operands()
	if err != nil {
		e.unevaluated(path, "%v in %s", err, e.rule.Assert.Source)
	} else {
		e.broken(path, "%s must hold%s", strings.TrimSpace(e.rule.Assert.Source), values)
	}
}

// operands returns the first field of the root that the assert reads, and words what all of them hold.
func (e *evaluation) operands() (path, values string) {
	rootName := "args"
	if e.payload != nil {
		rootName = "result"
	}
	for _, read := range e.rule.Assert.Reads {
		if len(read) < 2 || read[0] != "args" && read[0] != "result" {
			continue
		}
		field := strings.Join(read[1:], ".")
		if path == "" && read[0] == rootName {
			path = field
		}
		if operand := gather(e.Variable(read[0]), read[1:]); operand.Given() && !strings.Contains(values, " "+field+" is ") {
			values += ", " + field + " is " + operand.Brief()
		}
	}
	return path, strings.Replace(values, ", ", ", but ", 1)
}

// Variable gives an assert its values.
func (e *evaluation) Variable(name string) *value.Value {
	switch name {
	case "args":
		return e.Arguments
	case "result":
		return e.payload
	case "intent":
		return e.Intent
	case "catalogs":
		catalogs := value.NewObject()
		for _, catalog := range e.rule.Catalogs {
			if e.Lookups[catalog.Name] == nil {
				catalogs = catalogs.With(catalog.Name, catalog.List())
			}
		}
		return catalogs
	case "history":
		history := value.NewArray()
		for _, earlier := range e.History {
			history.Kids = append(history.Kids, *value.NewObject("tool", earlier.Tool, "arguments", earlier.Arguments, "result", earlier.Result.Value()))
		}
		return history
	}
	return nil
}
