package probe

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/callpact/callpact/internal/base/value"
	"github.com/callpact/callpact/internal/contract"
	"github.com/callpact/callpact/internal/contract/expr"
	"github.com/callpact/callpact/internal/probe/shape"
)

// survey notes what a rule looks at: all that a search knows of its kind. A kind of which it knows nothing has its fields varied.
func (t *tool) survey(rule *Rule) {
	rule.fields, rule.guarded, rule.steps, rule.literals = nil, nil, nil, nil
	for _, path := range slices.Concat(rule.Fields, rule.Same) {
		if rule.Kind == "intent" {
			rule.note(field{intent, path})
			rule.note(field{arguments, path})
		} else {
			rule.note(field{rule.on, path})
		}
	}
	for _, entity := range rule.Entities {
		viewer := t.peer(append(slices.Clip(entity.From), "look_up_"+entity.Name)[0])
		rule.steps = append(rule.steps, step{act: shown, tool: viewer, entity: entity, source: field{arguments, entity.By}})
	}
	for i, target := range rule.Targets {
		t.surveyTarget(rule, field{rule.on, rule.Fields[i]}, target)
	}
	for _, name := range rule.Peers {
		rule.steps = append(rule.steps, step{act: map[bool]act{false: called, true: calledAfter}[rule.Kind == "then"], tool: t.peer(name), shares: rule.Same})
	}
	switch rule.Kind {
	case "unique", "at_most", "total":
		rule.steps = append(rule.steps, step{act: repeated, tool: t})
	case "no_repeat":
		rule.steps = append(rule.steps, step{act: repeated, tool: t}, step{act: movedOn, text: "One more thing."})
	case "turn":
		rule.steps = append(rule.steps, step{act: calledBeside, tool: t}, step{act: saidBeside, text: "One moment."})
	case "then":
		rule.steps = append(rule.steps, step{act: ended, text: "That is done."})
	case "confirmed":
		answer := "Yes."
		if rule.Assent != nil {
			answer = cmp.Or(shape.Spelt(rule.Assent.String()), answer)
		}
		rule.steps = append(rule.steps, step{act: asked, text: answer})
	case "grounded":
		rule.steps = append(rule.steps, step{act: userSays})
		if rule.literals = []*value.Value{value.NewString("ID-4711")}; rule.Identifiers {
			t.noteBelow(rule, field{root: rule.on}, func(string) bool { return true })
		}
	case "assert":
		t.surveyAssert(rule)
	}
	if rule.Most > 0 {
		rule.literals = append(rule.literals, value.NewInt(rule.Most), value.NewInt(rule.Most-1))
	}
	rule.checked = len(rule.fields)
	for _, guard := range slices.Concat(rule.When, rule.Unless) {
		rule.guarded = append(rule.guarded, field{rule.on, guard.Field})
		rule.note(field{rule.on, guard.Field})
	}
}

func (t *tool) surveyTarget(rule *Rule, subject field, target contract.Target) {
	for _, source := range target.Sources() {
		switch {
		case target.Entity != nil:
			rule.fields = slices.Insert(rule.fields, 0, field{target.Entity.Name, target.Field})
			rule.literals = append(rule.literals, flatten(&value.Value{Kind: value.Array, Kids: target.Values})...)
		case target.Limit != nil:
			rule.literals = append(rule.literals, target.Limit)
		case source.Tool == "":
			rule.note(field{arguments, source.Field})
		case source.Tool == contract.UserSource:
			rule.steps = append(rule.steps, step{act: userSays})
		case source.Tool == contract.SystemSource:
			rule.steps = append(rule.steps, step{act: systemSays})
		default:
			p := step{act: called, tool: t.peer(source.Tool), source: subject}
			for _, name := range source.Field {
				if name != "*" || !p.tool.shape(payload).At(p.gives).IsList() {
					p.gives = append(p.gives, strings.Replace(name, "*", expr.AnyText, 1))
				}
			}
			rule.steps = append(rule.steps, p)
		}
	}
}

func (t *tool) surveyAssert(rule *Rule) {
	rule.literals, rule.onlyCompares = rule.Assert.Literals()
	for _, let := range rule.Lets {
		literals, _ := let.Program.Literals()
		rule.literals = append(rule.literals, literals...)
	}
	rule.literals = shape.Distinct(rule.literals)
	read := map[string]bool{}
	for _, path := range rule.Paths {
		f := field{path[0], path[1:]}
		if len(path) > 1 && path[0] == "seen" {
			f = field{root: path[1]}
		} else if len(path) > 1 && path[0] == "last" {
			if f = (field{lastOf + path[1], path[2:]}); !read[f.root] {
				rule.steps = append(rule.steps, step{act: shown, tool: t.peer(path[1])})
			}
		}
		if read[f.root] = true; t.documents[f.root] != nil {
			t.noteBelow(rule, f, func(name string) bool { return name == expr.AnyText || rule.spells(name) })
		}
	}
	for _, literal := range rule.literals {
		for _, name := range slices.Sorted(maps.Keys(t.peers)) {
			if read["history"] && literal.Kind == value.String && (name == literal.Text || len(literal.Text) > 3 && strings.HasPrefix(name, literal.Text)) {
				rule.steps = append(rule.steps, step{act: called, tool: t.peers[name]})
			}
		}
		if read["messages"] && literal.Kind == value.String {
			rule.steps = append(rule.steps, step{act: userSays, text: literal.Text})
		}
	}
	if read["history"] {
		rule.steps = append(rule.steps, step{act: repeated, tool: t})
	}
	if read["messages"] {
		rule.steps = append(rule.steps, step{act: userSays}, step{act: asked, text: "Yes."})
	}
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
