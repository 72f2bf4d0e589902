package probe

import (
	"slices"

	"github.com/callpact/callpact/internal/contract"
)

// retellings returns the scenes in which a circumstance that a rule looks at is changed, or added.
func retellings(s scene, rule *Rule) (moves []move) {
	for _, c := range rule.circumstances {
		if slices.ContainsFunc(s.story, c.resembles) {
			moves = append(moves, c.changes(s, rule)...)
		}
		moves = append(moves, c.additions(s, rule)...)
	}
	return moves
}

// resembles reports whether a rule that looks at one circumstance sees the other too.
func (c circumstance) resembles(other circumstance) bool {
	areEarlierCalls := c.tool != nil && max(other.act, c.act) < contract.SaidBeside
	return other.tool == c.tool && (other.act == c.act || areEarlierCalls)
}

// changes returns the scenes in which the circumstance is left out, failed or about something else.
func (c circumstance) changes(s scene, rule *Rule) []move {
	without := slices.DeleteFunc(slices.Clone(s.story), c.resembles)
	moves := []move{{actNames[c.act].leftOut, scene{s.roots, without}}}
	edit := func(name string, change func(*circumstance)) {
		story := slices.Clone(s.story)
		for i := range story {
			if c.resembles(story[i]) {
				change(&story[i])
			}
		}
		moves = append(moves, move{name, scene{s.roots, story}})
	}
	fail := func(each *circumstance) { each.failed = true }
	if c.act == contract.Asked {
		edit("refused", fail)
	} else if c.tool != nil && c.act != contract.CalledBeside {
		edit("failed-before", fail)
	}
	for _, path := range slices.Concat(rule.Fields, rule.Same) {
		edit("different-"+path.String(), func(each *circumstance) {
			each.differs = append(slices.Clip(each.differs), field{rule.on, path})
		})
	}
	return moves
}

// additions returns the scenes in which the circumstance is added once, or as often as a number in the rule says.
func (c circumstance) additions(s scene, rule *Rule) (moves []move) {
	const longest = 256
	counts := []int{1}
	// Only calls that show nothing are worth counting.
	if c.act == contract.Repeated || c.act == contract.CalledBeside || c.act == contract.Called && rule.Assert != nil {
		for _, literal := range rule.literals {
			counts = append(counts, literal.IntOr(0))
		}
	}
	for _, count := range counts {
		if count > 0 && count <= longest-len(s.story) {
			story := slices.Concat(s.story, slices.Repeat([]circumstance{c}, count))
			moves = append(moves, move{actNames[c.act].added, scene{s.roots, story}})
		}
	}
	return moves
}
