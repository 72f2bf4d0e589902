// Package differential draws schemas and values at random, to compare the built-in checker with
// other validators. The same seed gives the same pairs in every Go release.
package differential

import (
	"iter"
	"math/rand/v2"

	"github.com/callpact/callpact/internal/base/value"
)

// Trial is a schema, and values to check against it. Each value makes one pair.
type Trial struct {
	Schema  *value.Value
	Formats bool
	Values  []*value.Value
}

// valuesPerSchema spreads the cost of compiling a schema, which is most of the work.
const valuesPerSchema = 5

// Trials draws trials that hold that many pairs in all.
func Trials(seed uint64, pairs int) iter.Seq[Trial] {
	return func(yield func(Trial) bool) {
		d := dice{rand.NewPCG(seed, 0)}
		for left := pairs; left > 0; left -= valuesPerSchema {
			trial := Trial{Schema: drawDocument(d), Formats: d.oneIn(2)}
			for range min(left, valuesPerSchema) {
				trial.Values = append(trial.Values, drawValueFor(d, trial.Schema, 3))
			}
			if !yield(trial) {
				return
			}
		}
	}
}

// dice uses only PCG's raw output, which is fixed by its definition; rand.Rand's methods are not.
type dice struct{ source *rand.PCG }

func (d dice) below(n int) int  { return int(d.source.Uint64() % uint64(n)) }
func (d dice) oneIn(n int) bool { return d.below(n) == 0 }

func pick[T any](d dice, from []T) T { return from[d.below(len(from))] }

// some picks each of the candidates with a chance of one in n.
func some(d dice, candidates []string, n int) []string {
	var picked []string
	for _, candidate := range candidates {
		if d.oneIn(n) {
			picked = append(picked, candidate)
		}
	}
	return picked
}
