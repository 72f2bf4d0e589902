package contract

import (
	"slices"
	"strings"

	"github.com/callpact/callpact/internal/base/suggest"
	"github.com/callpact/callpact/internal/base/value"
	"github.com/callpact/callpact/internal/contract/expr"
)

var assertKind = kind{name: "assert", holds: "A CEL expression that must be true.", shape: textShape, read: ruleReader.readAssert, check: (*evaluation).assert}

func (r ruleReader) readAssert(body *value.Value) {
	if r.rule.Name == "" {
		r.Fail(r.entry, "an `assert` needs a `name`, which is its clause in goldens; add one")
	}
	program, err := expr.Compile(r.Text(body))
	if err != nil {
		r.Fail(body, "this `assert` is not valid CEL: %v; its variables are %s", err, strings.Join(expr.Variables, ", "))
		return
	}
	r.rule.Assert = program
	for _, read := range program.Reads {
		switch variable, rest := read[0], strings.Join(read[1:], "."); {
		case (variable == "result" || variable == "intent") && !r.onResult:
			r.Fail(body, "`%s` is known only in a result contract; move this rule under `result: {rules: ...}`", variable)
		case variable == "catalogs" && rest == "":
			r.rule.Catalogs = r.Contract.Catalogs
		case variable == "catalogs":
			r.rule.Catalogs = append(slices.Clone(r.rule.Catalogs), r.Catalog(read[1], body))
		case variable == "history" && rest != "":
			r.Fail(body, "`history` is a list, and has no field %q%s", rest, suggest.HintOrList("", []string{"history.exists(c, ...)", "size(history)"}))
		case variable == "args" && rest != "":
			r.Argument(r.owner, rest, body)
		case variable == "result" && rest != "":
			r.ResultField(r.owner, rest, body)
		}
	}
}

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
	}
	return nil
}

// History gives an assert the earlier calls.
func (e *evaluation) History() (any, func(any) *expr.Converted) {
	return e.Past.calls, func(call any) *expr.Converted { return e.Past.entry(call.(*Earlier)) }
}
