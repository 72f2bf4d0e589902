// Package compare sets two models side by side on the cases that both answered. It never blends them.
package compare

import (
	"slices"

	"github.com/callpact/callpact/internal/contract"
	"github.com/callpact/callpact/internal/contract/judge"
	"github.com/callpact/callpact/internal/gate/chance"
	"github.com/callpact/callpact/internal/gate/outcome"
	"github.com/callpact/callpact/internal/shadow"
)

// Comparison is two runs of one suite.
type Comparison struct {
	Suite string
	Cases int
	Sides [2]Side
	// Axes are those of the three on which there is something to compare.
	Axes []Axis
	// Unpaired are the cases that only one run has; they count nowhere.
	Unpaired []string
	// Steps counts the replies that were set side by side, and Differing are those with other calls.
	Steps     int
	Differing []Step
}

// Side is what one model did on the paired cases.
type Side struct {
	Model string
	// Clauses counts the cases that break each clause, in calls and in results.
	Clauses                   map[string]int
	InputTokens, OutputTokens int
	MedianMS, SlowestMS       int
	Stale                     int
}

// Axis is a paired comparison of one property.
type Axis struct {
	// Name is the axis, and Good the state that counts as passing.
	Name, Good string
	Cases      int
	// Samples are each side's.
	Samples [2]chance.Count
	// Only lists the cases that one side passes more often than the other.
	Only [2][]string
	// P is the chance of so large a difference, were the models equally good.
	P        float64
	AIsAhead bool
}

// Compare pairs the cases of two runs that were replayed with details.
func Compare(a, b *outcome.Run) Comparison {
	c := Comparison{Suite: a.Suite.Name}
	answered := [2]map[string][]*outcome.Case{samplesByCase(a), samplesByCase(b)}
	var sets []sampleSets
	// pairs are the first samples, whose steps and costs are set side by side.
	var pairs [][2]*outcome.Case
	for _, id := range slices.Sorted(slices.Values(a.Suite.CaseIDs())) {
		if both := (sampleSets{answered[0][id], answered[1][id]}); both[0] != nil && both[1] != nil {
			sets = append(sets, both)
			pairs = append(pairs, [2]*outcome.Case{both[0][0], both[1][0]})
		} else if both[0] != nil || both[1] != nil {
			c.Unpaired = append(c.Unpaired, id)
		}
	}
	c.Cases = len(pairs)
	c.Sides = [2]Side{sideOf(a.Model, pairs, 0), sideOf(b.Model, pairs, 1)}
	follows := func(run, other *outcome.Run) bool { _, of := shadow.Split(run.Model); return of == other.Model }
	for _, pair := range pairs {
		c.addSteps(pair, [2]bool{follows(a, b), follows(b, a)})
	}
	for _, axis := range []Axis{
		paired(outcome.BucketAxis, judge.Valid, sets, func(c *outcome.Case) string { return c.Bucket() }),
		paired(outcome.DispositionAxis, contract.Accept, sets, disposition),
		paired(outcome.ExpectationAxis, judge.Met, sets, func(c *outcome.Case) string { return c.Expectation }),
	} {
		if axis.Cases > 0 {
			c.Axes = append(c.Axes, axis)
		}
	}
	return c
}

// disposition is accept if every result is, "" if there are none, and otherwise the first that is not.
func disposition(c *outcome.Case) (state string) {
	for _, call := range c.Calls {
		if call.Disposition != "" && (state == "" || state == contract.Accept) {
			state = call.Disposition
		}
	}
	return state
}

// sampleSets are one case's samples on each side.
type sampleSets [2][]*outcome.Case

func samplesByCase(run *outcome.Run) map[string][]*outcome.Case {
	cases := map[string][]*outcome.Case{}
	for _, samples := range run.Answered() {
		cases[samples[0].Case] = samples
	}
	return cases
}

func paired(name, good string, sets []sampleSets, state func(*outcome.Case) string) Axis {
	axis := Axis{Name: name, Good: good}
	var run chance.Run
	for _, both := range sets {
		var counts [2]chance.Count
		for side, samples := range both {
			for _, c := range samples {
				if state(c) != "" {
					counts[side].Add(state(c) == good)
				}
			}
		}
		if counts[0].Of == 0 || counts[1].Of == 0 {
			continue
		}
		run = append(run, chance.Case{Old: counts[0], New: counts[1]})
		for side, count := range counts {
			axis.Samples[side].Passes += count.Passes
			axis.Samples[side].Of += count.Of
			if count.Rate() > counts[1-side].Rate() {
				axis.Only[side] = append(axis.Only[side], both[side][0].Case)
			}
		}
	}
	axis.Cases = len(run)
	seldom, often := run.Tails()
	axis.P = min(1, 2*min(seldom, often))
	axis.AIsAhead = seldom < often
	return axis
}

func (a Axis) isSampled() bool { return a.Samples[0].Of+a.Samples[1].Of > 2*a.Cases }

func sideOf(model string, pairs [][2]*outcome.Case, index int) Side {
	side := Side{Model: model, Clauses: map[string]int{}}
	var times []int
	for _, pair := range pairs {
		c := pair[index]
		var broken []string
		for _, call := range c.Calls {
			broken = append(broken, call.Breaks...)
			if call.Clause != "" {
				broken = append(broken, call.Clause)
			}
		}
		slices.Sort(broken)
		for _, clause := range slices.Compact(broken) {
			side.Clauses[clause]++
		}
		if c.Stale {
			side.Stale++
		}
		side.InputTokens = side.InputTokens + c.Detail.InputTokens
		side.OutputTokens = side.OutputTokens + c.Detail.OutputTokens
		times = append(times, c.Detail.ElapsedMS)
	}
	if slices.Sort(times); len(times) > 0 {
		side.MedianMS = (times[(len(times)-1)/2] + times[len(times)/2]) / 2
		side.SlowestMS = times[len(times)-1]
	}
	return side
}
