package probe

import (
	"iter"
	"slices"

	"github.com/callpact/callpact/cmd/callpact/internal/probe/shape"
	"github.com/callpact/callpact/internal/base/value"
)

// A search looks at this many scenes at most.
const (
	longSearch  = 1200
	shortSearch = 100

	repeatsPerScene = 4
)

// goal is what a scene should be. The zero goal is one that breaks nothing.
type goal struct {
	// rule is the one to break. unevaluable lets an error do, if it is an assert.
	rule        *Rule
	unevaluable bool
	// fault is the keyword to break.
	fault     *shape.Fault
	faultSide side
	// kept are fields that the search leaves alone.
	kept []field
}

// assessment is how far a scene is from a goal.
type assessment struct {
	cost int
	// misfit says that a side breaks its schema, and unsure that a rule's answer is not known.
	misfit, unsure bool
	broken         []*Rule
	unevaluable    bool
	// wrong are the rules that are not as the goal has them, and faulty the fields of the unwanted faults.
	wrong  []*Rule
	faulty []field
}

// Missing the goal's own breach costs more than a few other broken rules, so that is the fallback.
const (
	faultCost = 8
	missCost  = 6
)

func (t *tool) assess(s scene, g goal) (a assessment) {
	for on, root := range s.roots {
		if root == nil {
			continue
		}
		pending := g.fault != nil && g.faultSide == side(on)
		for _, fault := range t.documents[on].Faults(root) {
			if a.misfit = true; pending && fault.Is(*g.fault) {
				pending = false
			} else {
				a.cost, a.faulty = a.cost+faultCost, append(a.faulty, field{side(on), fault.Field})
			}
		}
		if pending {
			a.cost += faultCost
		}
	}
	past := t.history(s)
	for _, rule := range t.rules {
		if s.roots[rule.side] == nil {
			continue
		}
		r := t.read(rule, s, past)
		if r.breaches > 0 {
			a.broken = append(a.broken, rule)
		}
		a.unsure, a.unevaluable = a.unsure || r.unsure, a.unevaluable || r.unevaluable
		if cost := r.distance(g); cost > 0 {
			a.cost, a.wrong = a.cost+cost, append(a.wrong, rule)
		}
	}
	return a
}

func (r *reading) distance(g goal) int {
	switch {
	case r.rule == g.rule && (r.unsure || r.breaches == 0 || r.unevaluable && !g.unevaluable):
		return missCost
	case r.rule == g.rule:
		return 0
	case r.unsure || r.unevaluable:
		return r.breaches + 2
	}
	return r.breaches
}

// search changes one thing after another, always going on from the scene that is nearest to the
// goal. It returns the nearest that it saw, and whether that is the goal.
func (t *tool) search(start scene, g goal, budget int) (scene, bool) {
	type step struct {
		scene
		assessment
	}
	best := step{start, t.assess(start, g)}
	queue, seen := []step{best}, map[string]bool{}
	for tried := 0; len(queue) > 0 && best.cost > 0; {
		from := queue[0]
		queue = queue[1:]
		for next := range t.moves(from.scene, from.assessment, g) {
			key := value.Hash(value.NewObject("a", next.roots[arguments], "p", next.roots[payload], "e", next.extra).Sorted())
			// A scene that comes up again costs less, but a small space is full of them.
			if tried++; tried > budget*repeatsPerScene {
				return best.scene, false
			} else if seen[key] {
				continue
			}
			seen[key], tried = true, tried+repeatsPerScene-1
			reached := step{next, t.assess(next, g)}
			at, _ := slices.BinarySearchFunc(queue, reached.cost, func(queued step, cost int) int { return 2*(queued.cost-cost) - 1 })
			if queue = slices.Insert(queue, at, reached); reached.cost < best.cost {
				best = reached
			}
			// Going on at once from any gain keeps a tool with many rules within the budget.
			if reached.cost < from.cost {
				queue = slices.Insert(queue, at+1, from)
				break
			}
		}
	}
	return best.scene, best.cost == 0
}

// moves yields the scenes that differ from s in something that bears on what is wrong with it.
func (t *tool) moves(s scene, a assessment, g goal) iter.Seq[scene] {
	free := func(fields []field) []field {
		return slices.DeleteFunc(fields, func(f field) bool { return len(f.path) == 0 || slices.ContainsFunc(g.kept, f.overlaps) })
	}
	return func(yield func(scene) bool) {
		vary := func(fields []field, rule *Rule) bool {
			for _, f := range fields {
				for _, v := range t.candidates(s, f, rule) {
					// A breach goes into the last element only, where a lazy check would miss it.
					if !yield(t.put(s, f, v, false)) || t.isUnderList(f) && !yield(t.put(s, f, v, true)) {
						return false
					}
				}
			}
			return true
		}
		if !vary(free(slices.Clone(a.faulty)), nil) {
			return
		}
		for _, rule := range a.wrong {
			fields := free(t.fieldsOf(rule))
			if !vary(fields, rule) {
				return
			}
			for _, next := range append(t.longerHistories(s, rule), t.jumps(s, fields, rule)...) {
				if !yield(next) {
					return
				}
			}
		}
	}
}

// longerHistories adds calls to each tool that an assert names, or to its own.
func (t *tool) longerHistories(s scene, rule *Rule) (scenes []scene) {
	const longest = 64
	if rule.Assert == nil || !rule.Reads("history") {
		return nil
	}
	names, counts := []string{t.name}, []int{1}
	for _, literal := range rule.literals {
		if count, whole := literal.Int(); whole && count > 0 && count < longest {
			counts = append(counts, count, count+1)
		} else if t.peers[literal.Str()] != nil {
			names = append([]string{literal.Text}, names...)
		}
	}
	for _, name := range names {
		if slices.Contains(s.extra, name) {
			without := s
			without.extra = slices.DeleteFunc(slices.Clone(s.extra), func(other string) bool { return other == name })
			scenes = append(scenes, without)
		}
		for _, count := range counts {
			if longer := s; len(s.extra)+count <= longest {
				longer.extra = slices.Concat(s.extra, slices.Repeat([]string{name}, count))
				scenes = append(scenes, longer)
			}
		}
	}
	return scenes
}

// jumps changes all of a rule's fields at once, for when no single change makes a difference.
func (t *tool) jumps(s scene, fields []field, rule *Rule) (scenes []scene) {
	if len(fields) < 3 {
		return nil
	}
	candidates := make([][]*value.Value, len(fields))
	for i, f := range fields {
		candidates[i] = t.candidates(s, f, rule)
	}
	dice := uint32(1)
	for n := range 2 * maxCandidates {
		next := s
		for i, f := range fields {
			pick := n // at first in step, which suits fields that are tested alike
			if dice = dice*1664525 + 1013904223; n >= maxCandidates {
				pick = int(dice >> 16)
			}
			next = t.put(next, f, candidates[i][pick%len(candidates[i])], true)
		}
		scenes = append(scenes, next)
	}
	return scenes
}
