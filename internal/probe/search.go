package probe

import (
	"fmt"
	"iter"
	"slices"
	"sort"
	"strings"

	"github.com/callpact/callpact/internal/base/value"
	"github.com/callpact/callpact/internal/contract"
	"github.com/callpact/callpact/internal/contract/judge"
)

// A search looks at this many scenes at most.
const (
	longSearch  = 400
	shortSearch = 60
)

// goal is what a scene should be. The zero goal is one that breaks nothing.
type goal struct {
	// rule is the one to break.
	rule *Rule
	// kept are fields that the search leaves alone.
	kept []field
}

// trial is a scene with the judge's verdict, and how far that is from a goal.
type trial struct {
	scene
	verdict judge.Call
	cost    int
	// broken are the rules with findings, and wrong those that are not as the goal has them.
	broken, wrong []*Rule
	// faulty are the fields that break a schema.
	faulty []field
}

// Missing the goal's own breach costs more than a few other broken rules, so that is the fallback.
const (
	faultCost = 16
	missCost  = 8
)

func (t *tool) try(s scene, g goal) trial {
	a := trial{scene: s}
	for _, root := range []string{arguments, payload} {
		if s.roots.Get(root) == nil || t.examples[root] != nil {
			continue
		}
		for _, fault := range t.documents[root].Faults(s.roots.Get(root)) {
			a.cost = a.cost + faultCost
			a.faulty = append(a.faulty, field{root, strings.Split(fault.Field, ".")})
		}
	}
	if a.faulty != nil {
		return a
	}
	a.verdict = t.judge(s)
	findings := findingsOf(a.verdict)
	for _, rule := range t.rules {
		own := count(findings, rule.gave)
		unevaluated := count(findings, func(f contract.Finding) bool { return rule.gave(f) && f.Unevaluated })
		if own > 0 {
			a.broken = append(a.broken, rule)
		}
		cost := own + unevaluated
		if rule == g.rule && own == 0 {
			cost = missCost
		} else if rule == g.rule {
			cost = min(unevaluated, 1) // a rule that cannot be evaluated is broken too, but shows less
		} else if t.stubborn[rule] {
			cost = 0
		}
		if cost > 0 {
			a.cost = a.cost + cost
			a.wrong = append(a.wrong, rule)
		}
	}
	return a
}

// search changes one thing after another, always going on from the scene that is nearest to the goal, and returns the
// nearest.
func (t *tool) search(start scene, g goal, budget int) trial {
	best := t.try(start, g)
	queue := []trial{best}
	seen := map[string]bool{}
	for spare := 4 * budget; len(queue) > 0 && best.cost > 0; {
		from := queue[0]
		queue = queue[1:]
		for next := range t.moves(from, g) {
			// A scene that comes up again costs less, but a small space is full of them.
			key := next.roots.JSON() + fmt.Sprint(next.story)
			spare--
			if spare < 0 || len(seen) == budget {
				return best
			} else if seen[key] {
				continue
			}
			seen[key] = true
			reached := t.try(next, g)
			at := sort.Search(len(queue), func(i int) bool { return queue[i].cost > reached.cost })
			queue = slices.Insert(queue, at, reached)
			if reached.cost < best.cost {
				best = reached
			}
			// Going on at once from any gain keeps a tool with many rules within the budget.
			if reached.cost < from.cost {
				queue = slices.Insert(queue, at+1, from)
				break
			}
		}
	}
	return best
}

// move is a scene that differs from another in one thing, and a name for that.
type move struct {
	name string
	scene
}

// moves yields the scenes that differ from a trial's in something that bears on what is wrong with it.
func (t *tool) moves(from trial, g goal) iter.Seq[scene] {
	rules := from.wrong
	if from.faulty != nil {
		rules = []*Rule{{Rule: &contract.Rule{}, fields: from.faulty}}
	}
	return func(yield func(scene) bool) {
		for _, rule := range rules {
			if !t.movesFor(rule, from.scene, g, yield) {
				return
			}
		}
	}
}

// movesFor yields the moves that bear on one rule, and reports whether more are wanted.
func (t *tool) movesFor(rule *Rule, from scene, g goal, yield func(scene) bool) bool {
	retell := func() bool {
		return !slices.ContainsFunc(retellings(from, rule), func(m move) bool { return !yield(m.scene) })
	}
	// That something was never seen breaks any rule that reads it, so a breach of what the rule says is preferred.
	late := rule == g.rule && len(rule.circumstances) > 0 && rule.circumstances[0].act == contract.Shown
	if !late && !retell() {
		return false
	}
	isKept := func(f field) bool { return slices.ContainsFunc(g.kept, f.overlaps) }
	fields := slices.DeleteFunc(slices.Clone(rule.fields), isKept)
	candidates := make([][]*value.Value, len(fields))
	for i, f := range fields {
		candidates[i] = t.candidates(from, f, rule)
		for _, v := range candidates[i] {
			// A breach goes into the last element only, where a lazy check would miss it.
			if !yield(t.put(from, f, v, false)) || len(f.path) > 1 && !yield(t.put(from, f, v, true)) {
				return false
			}
		}
	}
	if late && !retell() {
		return false
	}
	return len(fields) <= 2 || t.changeAll(from, fields, candidates, yield)
}

// changeAll yields scenes in which all the fields change at once, for when no single change makes a difference.
func (t *tool) changeAll(from scene, fields []field, candidates [][]*value.Value, yield func(scene) bool) bool {
	dice := uint32(1)
	for n := range 2 * maxCandidates {
		next := from
		for i, f := range fields {
			dice = dice*1664525 + 1013904223
			pick := n // at first in step, which suits fields that are tested alike
			if n >= maxCandidates {
				pick = int(dice >> 16)
			}
			next = t.put(next, f, candidates[i][pick%len(candidates[i])], true)
		}
		if !yield(next) {
			return false
		}
	}
	return true
}
