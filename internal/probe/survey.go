package probe

import (
	"cmp"
	"slices"
	"strings"

	"github.com/callpact/callpact/internal/contract"
	"github.com/callpact/callpact/internal/contract/expr"
	"github.com/callpact/callpact/internal/probe/shape"
)

// survey notes what a rule looks at, as its kind and its expression describe that.
func (t *tool) survey(rule *Rule) {
	rule.fields = nil
	rule.guarded = nil
	rule.circumstances = nil
	rule.literals = rule.probing.Pivots
	for _, operand := range rule.Operands() {
		rule.note(field{operand.Root, operand.Field})
	}
	for _, entity := range rule.Entities {
		rule.circumstances = append(rule.circumstances, t.sightingOf(entity))
	}
	for _, described := range rule.probing.Circumstances {
		rule.circumstances = append(rule.circumstances, t.circumstanceOf(described, rule.on))
	}
	if rule.EveryField {
		t.noteBelow(rule, field{root: rule.on}, func(string) bool { return true })
	}
	if rule.Assert != nil {
		t.surveyExpression(rule)
	}
	rule.checked = len(rule.fields)
	for _, guard := range rule.Guards() {
		rule.guarded = append(rule.guarded, field{rule.on, guard.Field})
		rule.note(field{rule.on, guard.Field})
	}
}

// sightingOf returns a look-up of the entity that the scene's call names.
func (t *tool) sightingOf(entity *contract.Entity) circumstance {
	viewer := "look_up_" + entity.Name
	if len(entity.From) > 0 {
		viewer = entity.From[0]
	}
	return circumstance{act: contract.Shown, tool: t.peer(viewer), entity: entity, source: field{arguments, entity.By}}
}

// circumstanceOf fits what a kind describes to this tool and its peers.
func (t *tool) circumstanceOf(described contract.Circumstance, on string) circumstance {
	c := circumstance{act: described.Act, text: described.Text, shares: described.Shares}
	if described.Matches != nil {
		c.text = cmp.Or(shape.Spelt(described.Matches.String()), c.text)
	}
	switch c.act {
	case contract.Called, contract.Shown, contract.CalledAfter:
		c.tool = t.peer(described.Tool)
	case contract.Repeated, contract.CalledBeside:
		c.tool = t
	}
	if described.Source != nil {
		c.source = field{on, described.Source}
	}
	for _, name := range described.Gives {
		if name != "*" || !c.tool.shape(payload).At(c.gives).IsList() {
			c.gives = append(c.gives, strings.Replace(name, "*", expr.AnyText, 1))
		}
	}
	return c
}

// noteBelow notes a field after those below it that have a wanted name, since an assert may reach them by a loop.
func (t *tool) noteBelow(rule *Rule, f field, wanted func(name string) bool) {
	const deepest, most = 5, 40
	for _, name := range t.shape(f.root).At(f.path).Names() {
		if len(f.path) < deepest && len(rule.fields) < most && wanted(name) {
			t.noteBelow(rule, field{f.root, append(slices.Clip(f.path), name)}, wanted)
		}
	}
	rule.note(f)
}
