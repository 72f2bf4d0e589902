package probe

import (
	"slices"

	"github.com/callpact/callpact/internal/base/value"
)

// perField bounds the probes on each side of a rule that vary one field from one scene.
const perField = 7

// addRule adds a scene that breaks a rule, alone if it can, and then the scenes next to it and to one that keeps the
// rule.
func (t *tool) addRule(rule *Rule, bases []scene) {
	budget := longSearch
	// A dead rule gets a short search as a check on the proof, and so does a suite-wide one that has its witnesses.
	known := slices.ContainsFunc(t.set.Rules, func(other *Rule) bool {
		return other.Rule == rule.Rule && other != rule && other.explored
	})
	if rule.whyDead != "" || known {
		budget = shortSearch
	} else if len(t.stubborn) > 0 { // the search has found this tool's rules beyond it once already
		budget = longSearch / 4
	}
	var breach *trial
	for _, base := range bases {
		if breach != nil && breach.cost == 0 {
			break
		}
		found := t.search(t.armed(base, rule), goal{rule: rule}, budget)
		if slices.Contains(found.broken, rule) &&
			(breach == nil || found.cost < breach.cost) {
			breach = &found
		}
	}
	if breach == nil {
		return
	}
	rule.explored = t.add(prefix(rule.on)+"rule/"+rule.Name, *breach)
	if known || t.stubborn[rule] {
		return
	}
	for _, from := range []scene{t.search(t.armed(bases[len(bases)-1], rule), goal{kept: rule.guarded}, shortSearch).scene, breach.scene} {
		t.addNeighbours(rule, retellings(from, rule))
		for _, f := range rule.fields {
			var moves []move
			hints := t.candidates(from, f, rule)
			if t.examples[f.root] != nil { // without a schema, most values are no more than the wrong type
				hints = hints[:min(len(hints), 4)]
			}
			for _, v := range append([]*value.Value{value.NewNull()}, hints[:len(hints)-1]...) {
				moves = append(moves, move{f.path.String() + "=" + v.Brief(), t.put(from, f, v, false)})
			}
			t.addNeighbours(rule, append([]move{{f.path.String() + "-absent", t.put(from, f, nil, false)}}, moves...))
		}
	}
}

// addNeighbours adds scenes on whichever side of a rule they fall, with the other rules mended if that is quickly done.
func (t *tool) addNeighbours(rule *Rule, moves []move) {
	counts := map[*Rule]int{}
	attempts := 2
	for _, m := range moves {
		g := goal{kept: rule.fields}
		id := "valid/"
		a := t.try(m.scene, g)
		if slices.Contains(a.broken, rule) {
			g.rule, id = rule, "rule/"
		}
		if a.faulty != nil || counts[g.rule] == perField || g.rule == nil && len(t.stubborn) > 0 {
			continue
		}
		if slices.ContainsFunc(a.wrong, func(other *Rule) bool { return other != rule }) {
			if attempts == 0 {
				continue
			} else if a = t.search(m.scene, g, shortSearch/5); a.cost > 0 {
				attempts--
				continue
			}
		} else if a.cost > len(findingsOf(a.verdict)) { // it cannot be evaluated
			continue
		}
		t.add(prefix(rule.on)+id+rule.Name+"/"+m.name, a)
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
