package probe

import (
	"slices"

	"github.com/callpact/callpact/internal/base/value"
)

// perField bounds the probes on each side of a rule that vary one field from one scene.
const perField = 6

// addRule adds scenes that break one rule, and their neighbours that just keep it.
func (t *tool) addRule(rule *Rule, bases []scene) {
	name := failing(rule.side, "rule") + "/" + rule.Name
	fullest := bases[len(bases)-1]
	if twists := twistsOf(rule); twists != nil {
		for _, w := range twists {
			t.addTwist(name, w, fullest)
		}
		return
	}
	breach, found := t.breach(goal{rule: rule}, bases)
	if !found && rule.Assert != nil {
		breach, found = t.breach(goal{rule: rule, unevaluable: true}, bases)
	}
	if found {
		t.add(name, breach)
	}
	for _, f := range t.fieldsOf(rule) {
		t.addNeighbours(name, rule, f, t.armed(fullest, rule))
		if found {
			t.addNeighbours(name, rule, f, breach)
		}
	}
}

// breach looks for a scene that breaks only the goal's rule, and else for one that breaks it at all.
func (t *tool) breach(g goal, bases []scene) (breach scene, found bool) {
	for _, base := range bases {
		s, alone := t.search(t.armed(base, g.rule), g, g.rule.effort())
		if alone {
			return s, true
		}
		if a := t.assess(s, g); !found && !a.misfit && !a.unsure && !slices.Contains(a.wrong, g.rule) {
			breach, found = s, true
		}
	}
	return breach, found
}

// armed returns the scene with the values that the rule's `when` asks for.
func (t *tool) armed(s scene, rule *Rule) scene {
	for _, guard := range rule.When {
		f := field{rule.side, guard.Field}
		at := t.root(f.side).At(f.path)
		for i := range guard.Values {
			if wanted := &guard.Values[i]; !wanted.Given() {
				s = t.put(s, f, nil, true)
			} else if at.Admits(wanted) {
				s = t.put(s, f, wanted, true)
			} else if list := value.NewArray(wanted); at.Admits(list) {
				s = t.put(s, f, list, true)
			} else {
				continue
			}
			break
		}
	}
	return s
}

// addTwist bends the history or the intent. Some twists break the rule, and the others must not.
func (t *tool) addTwist(name string, w twist, base scene) {
	start, g := t.armed(base, w.rule), goal{rule: w.rule}
	if start.twist = w; w.rule.Kind == "unique" && w.how != repeated {
		name, g = passing(arguments)+"/"+w.rule.Name, goal{}
	}
	s, reached := t.search(start, g, w.rule.effort())
	if reached || !w.rule.probed && slices.Contains(t.assess(s, g).broken, g.rule) {
		t.add(name+"/"+w.String(), s)
	}
}

// addNeighbours gives a field each value at which the rule may turn, and mends the other rules.
func (t *tool) addNeighbours(name string, rule *Rule, f field, from scene) {
	values := append(t.hints(from, f, rule), nil)
	if at := t.root(f.side).At(f.path); at.Admits(value.NewNull()) {
		values = append(values, value.NewNull())
	}
	counts := map[*Rule]int{}
	for _, v := range values[:min(len(values), maxCandidates)] {
		s, g, id := t.put(from, f, v, false), goal{kept: t.fieldsOf(rule)}, passing(rule.side)+"/"+rule.Name
		if t.read(rule, s, t.history(s)).breaches > 0 {
			g.rule, id = rule, name
		}
		if counts[g.rule] == perField {
			continue
		}
		if id += "/" + f.path.String(); v == nil {
			id += "-absent"
		} else {
			id += "=" + v.Brief()
		}
		if s, reached := t.search(s, g, shortSearch); reached && t.add(id, s) {
			counts[g.rule]++
		}
	}
}
