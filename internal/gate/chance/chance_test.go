package chance

import (
	"math"
	"math/bits"
	"math/rand/v2"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"github.com/callpact/callpact/internal/dev/testkit"
)

const trials = 4000

// trial is one pull request: both sides are recorded, and the cases that got worse are asked again.
type trial struct {
	alarm             bool
	showed, confirmed []int
	extra             int
}

func simulate(dice *rand.Rand, old, fresh []float64, samples int) (t trial) {
	passes := func(rate float64) bool { return dice.Float64() < rate }
	run := make(Run, len(old))
	for i := range run {
		for range samples {
			run[i].Old.Add(passes(old[i]))
			run[i].New.Add(passes(fresh[i]))
		}
		if run[i].New.Passes < run[i].Old.Passes {
			t.showed = append(t.showed, i)
		}
	}
	t.alarm = run.Dropped()
	for _, i := range t.showed {
		pairs := Pairs{Suspects: len(t.showed)}
		anyPassed := false
		for asked := 0; asked < DefaultMaxSamples && pairs.Decision() == Open; asked++ {
			before, after := passes(old[i]), passes(fresh[i])
			pairs.Add(before, after)
			anyPassed = anyPassed || before || after
			t.extra += 2
		}
		if pairs.Decision() == Shown {
			t.confirmed = append(t.confirmed, i)
		}
		t.alarm = t.alarm || pairs.Decision() == Shown || !anyPassed
	}
	return t
}

func alike(count int, rate float64) []float64 { return slices.Repeat([]float64{rate}, count) }

// airline has the share of four trials in which gpt-4o kept the policy, in each of tau-bench's 50 airline tasks.
var airline = slices.Concat(alike(24, 1), alike(7, 0.75), alike(10, 0.5), alike(5, 0.25), alike(4, 0))

func TestAnUnchangedModelSeldomRaisesAnAlarm(t *testing.T) {
	for _, suite := range []struct {
		name    string
		rates   []float64
		samples int
	}{
		{"airline", airline, 1},
		{"50 cases at 85%", alike(50, 0.85), 1},
		{"50 cases at 50%", alike(50, 0.5), 1},
		{"40 cases at 85%, 5 samples", alike(40, 0.85), 5},
	} {
		dice := rand.New(rand.NewPCG(1, 2))
		var alarms Count
		extra := 0
		for range trials {
			outcome := simulate(dice, suite.rates, suite.rates, suite.samples)
			alarms.Add(outcome.alarm)
			extra += outcome.extra
		}
		cost := float64(extra) / float64(trials*len(suite.rates)*suite.samples)
		t.Logf("%s: alarms in %.1f%%, for %.1f times the requests", suite.name, 100*alarms.Rate(), cost)
		if alarms.Rate() > 0.05 || cost > 3 {
			t.Fail()
		}
	}
}

func TestASteadyCaseThatBreaksIsConfirmed(t *testing.T) {
	steady := slices.Index(airline, 1)
	for rate, least := range map[float64]float64{0.1: 0.95, 0.5: 0.8} {
		dice := rand.New(rand.NewPCG(1, 2))
		broken := slices.Clone(airline)
		broken[steady] = rate
		var confirmed Count
		for range trials {
			if outcome := simulate(dice, airline, broken, 1); slices.Contains(outcome.showed, steady) {
				confirmed.Add(slices.Contains(outcome.confirmed, steady))
			}
		}
		t.Logf("a case that falls to %.0f%% is confirmed in %.1f%%", 100*rate, 100*confirmed.Rate())
		if confirmed.Rate() < least {
			t.Fail()
		}
	}
}

func TestManySmallDropsRaiseAnAlarm(t *testing.T) {
	dice := rand.New(rand.NewPCG(1, 2))
	var alarms Count
	for range trials {
		alarms.Add(simulate(dice, alike(40, 0.85), alike(40, 0.7), 5).alarm)
	}
	t.Logf("30%% failing for 15%%: alarms in %.1f%%", 100*alarms.Rate())
	if alarms.Rate() < 0.8 {
		t.Fail()
	}
}

func drawRun(r *rapid.T, cases, samples int) Run {
	count := rapid.Custom(func(r *rapid.T) Count {
		of := rapid.IntRange(1, samples).Draw(r, "samples")
		return Count{rapid.IntRange(0, of).Draw(r, "passes"), of}
	})
	run := make(Run, rapid.IntRange(1, cases).Draw(r, "cases"))
	for i := range run {
		run[i] = Case{count.Draw(r, "old"), count.Draw(r, "new")}
	}
	return run
}

// dealings lists the new side's passes in every way to deal each case's samples.
func dealings(run Run) []int {
	if len(run) == 0 {
		return []int{0}
	}
	c := run[0]
	var all []int
	for hand := range 1 << (c.Old.Of + c.New.Of) {
		if bits.OnesCount(uint(hand)) == c.New.Of {
			passes := bits.OnesCount(uint(hand) % (1 << (c.Old.Passes + c.New.Passes)))
			for _, rest := range dealings(run[1:]) {
				all = append(all, passes+rest)
			}
		}
	}
	return all
}

func TestTailsAreThoseOfEveryDealing(t *testing.T) {
	testkit.Property(t, func(r *rapid.T) {
		run := drawRun(r, 3, 3)
		seen := 0
		for _, c := range run {
			seen += c.New.Passes
		}
		var fewer, more Count
		for _, passes := range dealings(run) {
			fewer.Add(passes <= seen)
			more.Add(passes >= seen)
		}
		if seldom, often := run.Tails(); math.Abs(seldom-fewer.Rate())+math.Abs(often-more.Rate()) > 1e-9 {
			r.Fatalf("the tails are %v and %v, want %v and %v", seldom, often, fewer.Rate(), more.Rate())
		}
	})
}

func TestTheSmallestVisibleDrop(t *testing.T) {
	steady := Case{Count{1, 1}, Count{1, 1}}
	if drop, _ := slices.Repeat(Run{steady}, 50).SmallestVisibleDrop(); math.Abs(drop-6.0/50) > 1e-9 {
		t.Errorf("50 steady cases show a drop of %v, want 6 cases", drop)
	}
	if _, found := slices.Repeat(Run{steady}, 5).SmallestVisibleDrop(); found {
		t.Error("5 cases can show a drop")
	}
}

func TestWithOneSampleItIsMcNemarsTest(t *testing.T) {
	pass, fail := Count{1, 1}, Count{0, 1}
	for _, c := range []struct {
		worse, better int
		p             float64
	}{{0, 0, 1}, {3, 1, 0.625}, {2, 0, 0.5}, {0, 6, 0.03125}, {10, 2, 158.0 / 4096}, {5000, 5000, 1}} {
		run := slices.Concat(slices.Repeat(Run{{pass, fail}}, c.worse), slices.Repeat(Run{{fail, pass}}, c.better))
		seldom, often := run.Tails()
		if got := min(1, 2*min(seldom, often)); math.Abs(got-c.p) > 1e-9 {
			t.Errorf("%d against %d gives %v, want %v", c.worse, c.better, got, c.p)
		}
	}
}
