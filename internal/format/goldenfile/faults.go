package goldenfile

import (
	"slices"

	"github.com/callpact/callpact/internal/contract/judge"
)

// Faults counts, by name, what an entry fails on. An answer without a call counts too, as a step down from one with.
type Faults map[string]int

// Faults returns the entry's. They are named for their clauses.
func (e *Entry) Faults() Faults {
	faults := Faults{}
	for _, call := range slices.Concat(e.Calls, e.Answers) {
		switch {
		case call.IsStandIn():
			faults[call.Bucket]++
		case call.Bucket != judge.Valid:
			for _, clause := range call.Breaks {
				faults[clause]++
			}
		case (judge.Standing{Disposition: call.Disposition}).Fails():
			faults["result "+call.Clause]++
		}
	}
	for _, clause := range e.Misses {
		faults["expect "+clause]++
	}
	return faults
}

// Bar returns the faults that a case's best samples have. An answer that has no others is as good as they.
func Bar(samples []Entry) Faults {
	anyPasses := slices.ContainsFunc(samples, func(e Entry) bool { return e.Passes() })
	bar := Faults{}
	for i := range samples {
		if anyPasses && !samples[i].Passes() {
			continue
		}
		for name, count := range samples[i].Faults() {
			bar[name] = max(bar[name], count)
		}
	}
	return bar
}

// Admits reports whether an entry is as good as the bar.
func (bar Faults) Admits(e *Entry) bool {
	for name, count := range e.Faults() {
		if count > bar[name] {
			return false
		}
	}
	return true
}
