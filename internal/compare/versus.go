// Package compare sets two models side by side on the cases that both answered. It never blends them.
package compare

import (
	"math"
	"slices"

	"github.com/callpact/callpact/internal/contract"
	"github.com/callpact/callpact/internal/contract/judge"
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
	Passed     [2]int
	// Only lists the cases that one side passes and the other does not.
	Only [2][]string
	// P is the chance of so uneven a split between those, were the models equally good.
	P float64
}

// Compare pairs the first samples of two runs that were replayed with details.
func Compare(a, b *outcome.Run) Comparison {
	c := Comparison{Suite: a.Suite.Name}
	answered := [2]map[string]*outcome.Case{firstSamples(a), firstSamples(b)}
	var pairs [][2]*outcome.Case
	for _, id := range slices.Sorted(slices.Values(a.Suite.CaseIDs())) {
		if pair := [2]*outcome.Case{answered[0][id], answered[1][id]}; pair[0] != nil && pair[1] != nil {
			pairs = append(pairs, pair)
		} else if pair[0] != nil || pair[1] != nil {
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
		paired(outcome.BucketAxis, judge.Valid, pairs, func(c *outcome.Case) string { return c.Bucket() }),
		paired(outcome.DispositionAxis, contract.Accept, pairs, disposition),
		paired(outcome.ExpectationAxis, judge.Met, pairs, func(c *outcome.Case) string { return c.Expectation }),
	} {
		if axis.Cases > 0 {
			c.Axes = append(c.Axes, axis)
		}
	}
	return c
}

func firstSamples(run *outcome.Run) map[string]*outcome.Case {
	cases := map[string]*outcome.Case{}
	for i, c := range run.Cases {
		if c.Sample == 1 && !c.Missing {
			cases[c.Case] = &run.Cases[i]
		}
	}
	return cases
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

func paired(name, good string, pairs [][2]*outcome.Case, state func(*outcome.Case) string) Axis {
	axis := Axis{Name: name, Good: good}
	for _, pair := range pairs {
		states := [2]string{state(pair[0]), state(pair[1])}
		if states[0] == "" || states[1] == "" {
			continue
		}
		axis.Cases++
		for side := range states {
			if states[side] != good {
				continue
			}
			if axis.Passed[side]++; states[1-side] != good {
				axis.Only[side] = append(axis.Only[side], pair[side].Case)
			}
		}
	}
	axis.P = McNemar(len(axis.Only[0]), len(axis.Only[1]))
	return axis
}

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

// McNemar returns the two-sided p-value of the exact test, given the counts of cases that only one model passes.
func McNemar(onlyA, onlyB int) float64 {
	n, tail := onlyA+onlyB, 0.0
	logFactorial := func(k int) float64 {
		log, _ := math.Lgamma(float64(k + 1))
		return log
	}
	for k := range min(onlyA, onlyB) + 1 {
		tail += math.Exp(logFactorial(n) - logFactorial(k) - logFactorial(n-k) - float64(n)*math.Ln2)
	}
	return min(1, 2*tail)
}
