package probe

import (
	"slices"

	"github.com/callpact/callpact/internal/base/value"
)

// perField bounds the probes on each side of a rule that vary one field from one scene.
const perField = 7

// addRule adds a scene that breaks a rule, alone if it can, and then the scenes next to it and to one that keeps the rule.
func (t *tool) addRule(rule *Rule, bases []scene) {
	budget := longSearch
	if rule.whyDead != "" {
		budget = shortSearch // as a check on the proof
	}
	var breach *trial
	for _, base := range bases {
		if breach != nil && breach.cost == 0 {
			break
		}
		if found := t.search(t.armed(base, rule), goal{rule: rule}, budget); slices.Contains(found.broken, rule) && (breach == nil || found.cost < breach.cost) {
			breach = &found
		}
	}
	if breach == nil {
		return
	}
	t.add(prefix(rule.on)+"rule/"+rule.Name, *breach)
	for _, from := range []scene{t.search(t.armed(bases[len(bases)-1], rule), goal{kept: rule.guarded}, shortSearch).scene, breach.scene} {
		t.addNeighbours(rule, t.retellings(from, rule))
		for _, f := range rule.fields {
			var moves []move
			hints := t.candidates(from, f, rule)
			for _, v := range append([]*value.Value{value.NewNull()}, hints[:len(hints)-1]...) {
				moves = append(moves, move{f.path.String() + "=" + v.Brief(), t.put(from, f, v, false)})
			}
			t.addNeighbours(rule, append([]move{{f.path.String() + "-absent", t.put(from, f, nil, false)}}, moves...))
		}
	}
}

// addNeighbours adds scenes on whichever side of a rule they fall, with the other rules mended.
func (t *tool) addNeighbours(rule *Rule, moves []move) {
	counts := map[*Rule]int{}
	for _, m := range moves {
		g, id, first := goal{kept: rule.fields}, "valid/", t.try(m.scene, goal{})
		if slices.Contains(first.broken, rule) {
			g.rule, id = rule, "rule/"
		}
		if first.faulty != nil || counts[g.rule] == perField {
			continue
		}
		if mended := t.search(m.scene, g, shortSearch/4); mended.cost == 0 && (g.rule != nil || mended.broken == nil) {
			t.add(prefix(rule.on)+id+rule.Name+"/"+m.name, mended)
		}
		counts[g.rule]++
	}
}

// armed returns the scene with the values that the rule's `when` asks for.
func (t *tool) armed(s scene, rule *Rule) scene {
	for _, guard := range rule.When {
		f := field{rule.on, guard.Field}
		for _, wanted := range slices.Backward(guard.Values) {
			if at := t.shape(f.root).At(f.path); !wanted.Given() {
				s = t.put(s, f, nil, true)
			} else if at.Admits(&wanted) {
				s = t.put(s, f, &wanted, true)
			} else if list := value.NewArray(&wanted); at.Admits(list) {
				s = t.put(s, f, list, true)
			}
		}
	}
	return s
}
