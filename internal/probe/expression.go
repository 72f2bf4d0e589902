package probe

import (
	"maps"
	"slices"
	"strings"

	"github.com/callpact/callpact/internal/base/value"
	"github.com/callpact/callpact/internal/contract"
	"github.com/callpact/callpact/internal/contract/expr"
	"github.com/callpact/callpact/internal/probe/shape"
)

// surveyExpression notes what a rule's CEL looks at.
func (t *tool) surveyExpression(rule *Rule) {
	rule.literals, rule.onlyCompares = rule.Assert.Literals()
	for _, let := range rule.Lets {
		literals, _ := let.Program.Literals()
		rule.literals = append(rule.literals, literals...)
	}
	rule.literals = shape.Distinct(rule.literals)
	roots := t.surveyPaths(rule)
	add := func(c ...circumstance) { rule.circumstances = append(rule.circumstances, c...) }
	for _, literal := range rule.literals {
		if literal.Kind != value.String {
			continue
		}
		if roots["history"] {
			add(t.callsNamedBy(literal.Text)...)
		}
		if roots["messages"] {
			add(circumstance{act: contract.UserSays, text: literal.Text})
		}
	}
	if roots["history"] {
		add(circumstance{act: contract.Repeated, tool: t})
	}
	if roots["messages"] {
		add(circumstance{act: contract.UserSays}, circumstance{act: contract.Asked, text: "Yes."})
	}
}

// surveyPaths notes the fields and the latest results that an expression reads, and returns their roots.
func (t *tool) surveyPaths(rule *Rule) (roots map[string]bool) {
	roots = map[string]bool{}
	for _, path := range rule.Paths {
		f := field{path[0], path[1:]}
		if len(path) > 1 && path[0] == "seen" {
			f = field{root: path[1]}
		} else if len(path) > 1 && path[0] == "last" {
			f = field{lastOf + path[1], path[2:]}
			if !roots[f.root] {
				rule.circumstances = append(
					rule.circumstances,
					circumstance{act: contract.Shown, tool: t.peer(path[1])},
				)
			}
		}
		roots[f.root] = true
		if t.documents[f.root] != nil {
			t.noteBelow(rule, f, func(name string) bool { return name == expr.AnyText || rule.spells(name) })
		}
	}
	return roots
}

// callsNamedBy returns a call to each tool whose name is, or starts with, a text in an expression.
func (t *tool) callsNamedBy(text string) (calls []circumstance) {
	const shortestPrefix = 4
	for _, name := range slices.Sorted(maps.Keys(t.peers)) {
		if name == text || len(text) >= shortestPrefix && strings.HasPrefix(name, text) {
			calls = append(calls, circumstance{act: contract.Called, tool: t.peers[name]})
		}
	}
	return calls
}
