// Package chance tells a drop in a model's pass rate from luck. docs/chance.md explains its two tests.
package chance

import "math"

// The chances of a false alarm that an unchanged model may run in each test. Together they are 5%.
const (
	CaseRisk = 0.025
	RunRisk  = 0.025
)

// DefaultMaxSamples is how often each side of a case is asked again at most.
const DefaultMaxSamples = 30

const (
	// realDrop is the share of the pairs that differ in which the new side is the one to fail, if the drop is real.
	realDrop = 0.95
	// giveUp is the likelihood ratio at which a suspicion is dropped.
	giveUp = 0.2
)

// Decision is what pairs of answers show so far.
type Decision int

// The decisions.
const (
	Open Decision = iota
	Shown
	NotShown
)

// Pairs is Wald's sequential test on pairs of fresh answers, one from each side. Without a drop, a pair that differs
// goes either way like a fair coin, whatever the case's pass rate.
type Pairs struct {
	// Suspects is how many cases of the run are being tested. They share CaseRisk.
	Suspects int
	// For counts the pairs that bear the suspicion out, and Against those that go the other way.
	For, Against int
}

// Add takes one pair: whether the side that did better before passed, and whether the other did.
func (p *Pairs) Add(better, worse bool) {
	switch {
	case better && !worse:
		p.For++
	case worse && !better:
		p.Against++
	}
}

// Decision may be asked after every pair, and that adds no risk.
func (p Pairs) Decision() Decision {
	ratio := float64(p.For)*math.Log(2*realDrop) + float64(p.Against)*math.Log(2*(1-realDrop))
	switch {
	case ratio >= math.Log(float64(max(p.Suspects, 1))/CaseRisk):
		return Shown
	case ratio <= math.Log(giveUp):
		return NotShown
	}
	return Open
}

// Fewest returns how many pairs it takes at least to show a drop.
func (p Pairs) Fewest() int {
	best := Pairs{Suspects: p.Suspects}
	for best.Decision() != Shown {
		best.For++
	}
	return best.For
}
