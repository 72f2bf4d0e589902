// Package retest weighs the fresh answers that `record --confirm` has gathered for a case.
package retest

import (
	"fmt"
	"slices"
	"strings"

	"github.com/callpact/callpact/internal/base/value"
	"github.com/callpact/callpact/internal/format/goldenfile"
	"github.com/callpact/callpact/internal/format/suite"
	"github.com/callpact/callpact/internal/format/transcript"
	"github.com/callpact/callpact/internal/gate/chance"
	"github.com/callpact/callpact/internal/workspace/playback"
	"github.com/callpact/callpact/internal/workspace/recorded"
)

// What is known of a change that came with a new recording.
const (
	Unconfirmed = "unconfirmed"
	Confirmed   = "confirmed"
	Chance      = "chance"
)

// Suspicion is a case that did worse, or better, when it was recorded again.
type Suspicion struct {
	Case string
	// Old and New are the fingerprints of its recordings on each side.
	Old, New string
	Better   bool
	// Bar is that of the side that did better. A fresh answer passes if it is as good.
	Bar goldenfile.Faults
}

// Retest is what the fresh answers say of a suspicion.
type Retest struct {
	Suspicion
	Evidence string
	// Counts are of the pairs that were weighed.
	Counts chance.Case
	// Reason says why asking again has left it unconfirmed.
	Reason string
	// Open says that asking again can still decide it.
	Open bool
}

// Fingerprint stands for a case's samples, in any order.
func Fingerprint(samples []string) string {
	return value.Hash(strings.Join(slices.Sorted(slices.Values(samples)), " "))
}

// Weigh judges the stored answers by today's contract, pair by pair, until they decide.
func (s Suspicion) Weigh(run *playback.Run) Retest {
	r := Retest{Suspicion: s, Evidence: Unconfirmed, Open: true}
	evidence := run.Store.Evidence(run.Name, s.Case)
	inquiry := evidence.Inquiry()
	if inquiry.Old != s.Old || inquiry.New != s.New {
		return r
	}
	pairs := chance.Pairs{Suspects: inquiry.Suspects}
	for number := 1; pairs.Decision() == chance.Open; number++ {
		old, hasOld := s.passes(run, evidence.Answer(transcript.OldSide, number))
		fresh, hasNew := s.passes(run, evidence.Answer(transcript.NewSide, number))
		if !hasOld || !hasNew {
			break
		}
		r.Counts.Old.Add(old)
		r.Counts.New.Add(fresh)
		if s.Better {
			pairs.Add(fresh, old)
		} else {
			pairs.Add(old, fresh)
		}
	}
	r.conclude(pairs, inquiry)
	return r
}

func (s Suspicion) passes(run *playback.Run, answer *transcript.Transcript) (passes, judged bool) {
	if answer == nil {
		return false, false
	}
	entry, err := EntryOf(answer, run.Suite.Suite, run.Case(s.Case))
	return err == nil && !answer.Crashed && s.Bar.Admits(&entry), err == nil
}

// EntryOf returns what a golden would pin of any recording of a case, under today's contract.
func EntryOf(t *transcript.Transcript, s *suite.Suite, c *suite.Case) (goldenfile.Entry, error) {
	verdict, err := recorded.Judge(t, s, c)
	if err != nil {
		return goldenfile.Entry{}, err
	}
	return goldenfile.Of(goldenfile.Key{Case: c.ID}, verdict, s.For(c).Declared()), nil
}

func (r *Retest) conclude(pairs chance.Pairs, inquiry transcript.Inquiry) {
	asked := r.Counts.Old.Of
	switch decision := pairs.Decision(); {
	case decision == chance.Shown:
		r.Evidence = Confirmed
		r.Open = false
	case decision == chance.Open && (asked < inquiry.MaxSamples || asked == 0):
		r.Reason = inquiry.Obstacle
	case r.Counts.Old.Passes+r.Counts.New.Passes == 0 && !r.Better:
		r.Reason = "the old side fails now too, as when a provider has changed its model"
		r.Open = false
	case pairs.For == asked: // nothing speaks for chance
		r.Reason = fmt.Sprintf("it takes --max-samples %d or more to confirm", pairs.Fewest())
	default:
		r.Evidence = Chance
		r.Open = false
	}
}
