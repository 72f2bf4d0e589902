package contract

import (
	"cmp"
	"slices"
	"strings"

	"github.com/callpact/callpact/internal/base/value"
	"github.com/callpact/callpact/internal/contract/expr"
)

var assertKind = kind{
	name:  "assert",
	shape: textShape,
	manual: ManualEntry{
		Topic:   oneCallTopic,
		Forms:   []string{"assert: CEL"},
		Holds:   "The CEL expression is true.",
		Details: "[Asserts](#asserts) lists what it can read.",
	},
	on:    onAnything,
	read:  ruleReader.readAssert,
	check: (*evaluation).assert,
	probe: amid(), // a search reads what matters from the expression itself
}

func (r ruleReader) readAssert(body *value.Value) {
	if r.rule.Name == "" {
		r.Fail(r.entry, "an `assert` needs a `name`, which is its clause in goldens; add one")
	}
	program, err := cmp.Or(r.Contract.env, expr.NewEnv()).Compile(r.Text(body))
	if err != nil {
		r.Fail(body, "this `assert` is not valid CEL: %v%s", err, r.variablesHint(err))
		return
	}
	r.rule.Assert = program
	r.rule.Paths, r.rule.Lets = r.Contract.reads(program)
	for _, path := range r.rule.Paths {
		r.readPath(path, body)
		r.dependsOn(inputsBehind[path[0]]...)
	}
}

// inputsBehind are what each variable of an assert depends on.
var inputsBehind = map[string][]Input{
	"history":  {HistoryInput},
	"last":     {HistoryInput},
	"messages": {MessagesInput, SystemTooInput},
	IntentRoot: {IntentInput},
}

// readPath checks the names in one path that an assert reads, and notes what the rule uses.
func (r ruleReader) readPath(path []string, body *value.Value) {
	rule, c := r.rule, r.Contract
	variable := path[0]
	rest := strings.Join(path[1:], ".")
	switch {
	case (variable == ResultRoot || variable == IntentRoot) && r.on != onResults:
		r.Fail(body, "`%s` is known only in a result contract; move this rule under `result: {rules: ...}`", variable)
	case variable == "catalogs" && rest == "":
		rule.Catalogs = c.Catalogs
	case variable == "catalogs":
		rule.Catalogs = append(slices.Clone(rule.Catalogs), r.Catalog(path[1], body))
	case (variable == "history" || variable == "messages") && rest != "":
		r.Fail(body, "`%s` is a list, and has no field %q; use one of %[1]s.exists(c, ...), size(%[1]s)",
			variable, rest)
	case variable == ArgumentsRoot && rest != "":
		r.need(r.argument(rest, body))
	case variable == ResultRoot && rest != "":
		r.ResultField(r.owner, rest, body)
	case variable == "last" && len(path) > 2:
		r.ResultField(r.Tool(path[1], body), strings.Join(path[2:], "."), body)
	case variable == "last" && rest != "":
		r.Tool(rest, body)
	case variable == "seen" && rest == "":
		for _, entity := range c.Entities {
			r.uses(entity)
		}
	case variable == "seen":
		if entity := r.entity(path[1], body); entity != nil {
			r.uses(entity)
		}
	case c.Entity(variable) != nil:
		r.need(r.naming(c.Entity(variable), body))
		r.entityField(c.Entity(variable), path[1:], body)
	}
}

func (e *evaluation) assert() {
	if !e.applies() {
		return
	}
	e.unseen = nil
	program := e.rule.Assert
	bindings := e.bindings()
	holds, err := program.HoldsWith(bindings)
	if e.unseen != nil {
		e.shared = nil // the next assert must find that out again
		e.shown(e.unseen.Turn, e.unseen.Path, "%s", e.unseen.Message)
		return
	}
	if holds {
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

// bindings lets a call's asserts work each variable out once. Only `catalogs` differs from rule to rule.
func (e *evaluation) bindings() *expr.Bindings {
	if len(e.rule.Catalogs) > 0 {
		return e.rule.Assert.Bind(e)
	}
	if e.shared == nil {
		e.shared = e.rule.Assert.Bind(e)
	}
	return e.shared
}

// neverShown words what an assert last looked for in `seen` or `last` and did not find, if anything.
func neverShown(operands []expr.Operand) string {
	for _, operand := range slices.Backward(operands) {
		switch names := operand.Names; {
		case operand.Value != nil:
		case names[0] == "seen" && len(names) == 3:
			label := names[1] + " " + value.Shorten(names[2], 80)
			return label + " was not seen in any earlier result; look it up first"
		case names[0] == "last" && len(names) == 2:
			return "no call to " + value.Shorten(names[1], 80) + " has succeeded"
		}
	}
	return ""
}

// firstOperand returns the first field of the root that the assert names.
func (e *evaluation) firstOperand() string {
	for _, read := range e.rule.Paths {
		if len(read) > 1 && read[0] == e.rule.Root {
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
		part := strings.TrimPrefix(operand.Path, e.rule.Root+".") + " is " + operand.Value.Brief()
		if operand.Value == nil {
			part = strings.TrimSuffix(part, "null") + "absent"
		} else if call := e.shownBy(operand.Names); call != nil {
			part = part + " " + call.evidence().String()
			turn = max(turn, call.Turn)
		}
		parts = append(parts, part)
	}
	if parts == nil {
		return "", 0
	}
	return ": " + strings.Join(parts, ", "), turn
}
