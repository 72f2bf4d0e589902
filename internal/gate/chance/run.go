package chance

import (
	"fmt"
	"math"
	"slices"
	"sort"
)

// Count is how many of some samples pass.
type Count struct{ Passes, Of int }

// Add counts one more sample.
func (c *Count) Add(passes bool) {
	c.Of++
	if passes {
		c.Passes++
	}
}

// Rate is the share that passes.
func (c Count) Rate() float64 { return float64(c.Passes) / float64(c.Of) }

func (c Count) String() string { return fmt.Sprintf("%d of %d", c.Passes, c.Of) }

// Case is one case's samples on two sides. Each has at least one.
type Case struct{ Old, New Count }

// Run is the cases that both sides answered.
type Run []Case

// Rates returns each side's pass rate, in which every case weighs the same.
func (r Run) Rates() (old, fresh float64) {
	for _, c := range r {
		old += c.Old.Rate()
		fresh += c.New.Rate()
	}
	return old / float64(len(r)), fresh / float64(len(r))
}

// Tails returns the chance that the new side passes so seldom, and that it passes so often, if the sides are equally
// good. This is the exact Cochran-Mantel-Haenszel test: each case's passes are dealt to the two sides at random.
// With one sample on each side, it is the exact McNemar test.
func (r Run) Tails() (seldom, often float64) {
	sum := distribution{odds: []float64{1}}
	seen := 0
	for _, c := range r {
		sum = sum.plus(c.dealt())
		seen += c.New.Passes
	}
	for i, odds := range sum.odds {
		if sum.least+i <= seen {
			seldom += odds
		}
		if sum.least+i >= seen {
			often += odds
		}
	}
	return min(seldom, 1), min(often, 1)
}

// Dropped reports whether the new side is worse by more than chance gives.
func (r Run) Dropped() bool {
	seldom, _ := r.Tails()
	return seldom <= RunRisk
}

// SmallestVisibleDrop returns the least fall in the pass rate that would count as Dropped, among samples as noisy as
// these. It is false where there are too few for any.
func (r Run) SmallestVisibleDrop() (drop float64, found bool) {
	passes, failures := 0, 0
	for _, c := range r {
		passes += c.New.Passes
		failures += c.New.Of - c.New.Passes
	}
	steps := sort.Search(failures+passes+1, func(n int) bool { return r.worsened(n - failures).Dropped() })
	if steps > failures+passes {
		return 0, false
	}
	old, fresh := r.worsened(steps - failures).Rates()
	return old - fresh, true
}

// worsened turns that many of the new side's passes into failures, or with a negative count the reverse.
// It takes one from each case in turn.
func (r Run) worsened(count int) Run {
	changed := slices.Clone(r)
	for i := 0; count != 0; i = (i + 1) % len(changed) {
		switch fresh := &changed[i].New; {
		case count > 0 && fresh.Passes > 0:
			fresh.Passes--
			count--
		case count < 0 && fresh.Passes < fresh.Of:
			fresh.Passes++
			count++
		}
	}
	return changed
}

// distribution has the chance of each count, from least upward.
type distribution struct {
	least int
	odds  []float64
}

// dealt is the hypergeometric distribution of the new side's passes, given those of both sides.
func (c Case) dealt() distribution {
	passes := c.Old.Passes + c.New.Passes
	d := distribution{least: max(0, passes-c.Old.Of)}
	for fresh := d.least; fresh <= min(passes, c.New.Of); fresh++ {
		ways := logChoose(c.New.Of, fresh) + logChoose(c.Old.Of, passes-fresh)
		d.odds = append(d.odds, math.Exp(ways-logChoose(c.Old.Of+c.New.Of, passes)))
	}
	return d
}

func logChoose(n, k int) float64 { return logFactorial(n) - logFactorial(k) - logFactorial(n-k) }

func logFactorial(n int) float64 {
	log, _ := math.Lgamma(float64(n + 1))
	return log
}

// plus returns the distribution of a sum. It drops the far tails, so that thousands of cases stay quick.
func (d distribution) plus(other distribution) distribution {
	const negligible = 1e-40
	sum := distribution{least: d.least + other.least, odds: d.odds}
	if len(other.odds) == 1 {
		return sum
	}
	sum.odds = make([]float64, len(d.odds)+len(other.odds)-1)
	for j, b := range other.odds {
		for i, a := range d.odds {
			sum.odds[i+j] += a * b
		}
	}
	for sum.odds[0] < negligible {
		sum.odds = sum.odds[1:]
		sum.least++
	}
	for sum.odds[len(sum.odds)-1] < negligible {
		sum.odds = sum.odds[:len(sum.odds)-1]
	}
	return sum
}
