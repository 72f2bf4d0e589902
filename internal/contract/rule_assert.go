package contract

import (
	"cmp"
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
	rule, c := r.rule, r.Contract
	program, err := cmp.Or(c.env, expr.NewEnv()).Compile(r.Text(body))
	if err != nil {
		r.Fail(body, "this `assert` is not valid CEL: %v%s", err, r.variablesHint(err))
		return
	}
	rule.Assert = program
	rule.Paths, rule.Lets = c.reads(program)
	for _, read := range rule.Paths {
		switch variable, rest := read[0], strings.Join(read[1:], "."); {
		case (variable == "result" || variable == "intent") && !r.onResult:
			r.Fail(body, "`%s` is known only in a result contract; move this rule under `result: {rules: ...}`", variable)
		case variable == "catalogs" && rest == "":
			rule.Catalogs = c.Catalogs
		case variable == "catalogs":
			rule.Catalogs = append(slices.Clone(rule.Catalogs), r.Catalog(read[1], body))
		case (variable == "history" || variable == "messages") && rest != "":
			r.Fail(body, "`%s` is a list, and has no field %q; use one of %[1]s.exists(c, ...), size(%[1]s)", variable, rest)
		case variable == "args" && rest != "":
			r.need(r.argument(rest, body))
		case variable == "result" && rest != "":
			r.ResultField(r.owner, rest, body)
		case variable == "last" && len(read) > 2:
			r.ResultField(r.Tool(read[1], body), strings.Join(read[2:], "."), body)
		case variable == "last" && rest != "":
			r.Tool(rest, body)
		case variable == "seen" && rest == "":
			rule.Entities = slices.Clip(c.Entities)
		case variable == "seen":
			if entity := r.entity(read[1], body); entity != nil {
				r.uses(entity)
			}
		case c.Entity(variable) != nil:
			r.need(r.naming(c.Entity(variable), body))
			r.entityField(c.Entity(variable), read[1:], body)
		}
	}
}

// variablesHint follows an error in an expression.
func (r *Reader) variablesHint(err error) string {
	_, rest, _ := strings.Cut(err.Error(), "undeclared reference to '")
	name, _, _ := strings.Cut(rest, "'")
	return cmp.Or(suggest.Hint(name, r.variables()), "; its variables are "+strings.Join(r.variables(), ", "))
}

func (e *evaluation) assert() {
	if !e.applies() {
		return
	}
	e.unseen = nil
	program := e.rule.Assert
	bindings := program.Bind(e)
	holds, err := program.HoldsWith(bindings)
	if e.unseen != nil {
		e.shown(e.unseen.Turn, e.unseen.Path, "%s", e.unseen.Message)
		return
	} else if holds {
		return
	}
	operands := program.Operands(bindings)
	values, turn := e.worded(operands)
	if lacking := neverShown(operands); err != nil && lacking != "" {
		e.broken(e.firstOperand(), "%s cannot hold, since %s", e.rule.Name, lacking)
	} else if err != nil {
		e.unevaluated(e.firstOperand(), "%v%s", err, strings.Replace(values, ":", ";", 1))
	} else {
		e.shown(turn, e.firstOperand(), "%s does not hold%s", e.rule.Name, values)
	}
}

// neverShown words what an assert last looked for in `seen` or `last` and did not find, if anything.
func neverShown(operands []expr.Operand) string {
	for _, operand := range slices.Backward(operands) {
		switch names := operand.Names; {
		case operand.Value != nil:
		case names[0] == "seen" && len(names) == 3:
			return names[1] + " " + value.Shorten(names[2], 80) + " was not seen in any earlier result; look it up first"
		case names[0] == "last" && len(names) == 2:
			return "no call to " + value.Shorten(names[1], 80) + " has succeeded"
		}
	}
	return ""
}

func (e *evaluation) rootName() string {
	if e.payload != nil {
		return "result"
	}
	return "args"
}

// firstOperand returns the first field of the root that the assert names.
func (e *evaluation) firstOperand() string {
	for _, read := range e.rule.Paths {
		if len(read) > 1 && read[0] == e.rootName() {
			return strings.Join(read[1:], ".")
		}
	}
	return ""
}

// worded lists what an assert read, and returns the latest turn that showed some of it.
func (e *evaluation) worded(operands []expr.Operand) (values string, turn int) {
	// An evaluation stops where it fails, so the last that it read say most.
	const first, last = 3, 5
	var parts []string
	for i, operand := range operands {
		if i >= first && i < len(operands)-last {
			continue
		}
		part := strings.TrimPrefix(operand.Path, e.rootName()+".") + " is " + operand.Value.Brief()
		if operand.Value == nil {
			part = strings.TrimSuffix(part, "null") + "absent"
		} else if call := e.shownBy(operand.Names); call != nil {
			part, turn = part+" "+call.evidence().String(), max(turn, call.Turn)
		}
		parts = append(parts, part)
	}
	if parts == nil {
		return "", 0
	}
	return ": " + strings.Join(parts, ", "), turn
}
