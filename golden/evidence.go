package golden

import (
	"slices"

	"github.com/callpact/callpact/internal/format/goldenfile"
	"github.com/callpact/callpact/internal/format/transcript"
	"github.com/callpact/callpact/internal/gate/outcome"
	"github.com/callpact/callpact/internal/gate/retest"
)

// markDoubtful marks the changes that a new recording may have brought by chance. weigh has the last word.
func markDoubtful(changes []outcome.Change) {
	for i, c := range changes {
		cameOrWent := c.Kind == outcome.New || c.Kind == outcome.Removed
		if c.Axis != outcome.ExpectationAxis || !cameOrWent {
			changes[i].Evidence = retest.Unconfirmed
		}
	}
}

// wasAskedAgain reports whether a model has answered anew in the place of a pinned sample.
func (s *sampleSets) wasAskedAgain() bool {
	cannotVary := func(c sample) bool {
		return c.played.Transcript.Origin == transcript.Scripted || c.played.Transcript.Origin == transcript.Imported
	}
	if slices.Contains(s.then, "") || slices.ContainsFunc(s.today, cannotVary) {
		return false
	}
	pairs := pairUp(len(s.then), len(s.now), s.sameRecording)
	isGone := func(p pair) bool { return p.now < 0 }
	isFresh := func(p pair) bool { return p.old < 0 }
	return slices.ContainsFunc(pairs, isGone) && slices.ContainsFunc(pairs, isFresh)
}

// oldEntries returns the pinned recordings as today's contract judges them or, without a base, as they are pinned.
func (r *gating) oldEntries(s *sampleSets) []goldenfile.Entry {
	entries := slices.Clone(s.pinned)
	for i, t := range s.recordings {
		if t == nil {
			continue
		}
		if entry, err := retest.EntryOf(t, r.Suite, s.today[0].Source); err == nil {
			entries[i] = entry
		}
	}
	return entries
}

// weigh settles the evidence of a case's changes. If it was recorded again, it returns the old samples.
func (r *gating) weigh(s *sampleSets, changes []outcome.Change) []goldenfile.Entry {
	if !s.wasAskedAgain() {
		markCertain(changes)
		return nil
	}
	old, today := r.oldEntries(s), s.entries()
	markFailingAdditions(s, today, changes)
	suspicion := retest.Suspicion{
		Case:   s.today[0].Source.ID,
		Old:    retest.Fingerprint(s.then),
		New:    retest.Fingerprint(s.now),
		Better: !slices.ContainsFunc(changes, func(c outcome.Change) bool { return c.Worse }),
		Bar:    goldenfile.Bar(s.pinned),
	}
	if suspicion.Better {
		suspicion.Bar = goldenfile.Bar(today)
	}
	// What the contract alone does to the old recordings is certain.
	byContract := countOf(old, suspicion.Bar.Admits).Passes - countOf(s.pinned, suspicion.Bar.Admits).Passes
	isFixed := slices.ContainsFunc(changes, func(c outcome.Change) bool { return c.Kind == outcome.Fixed })
	switch {
	case suspicion.Better && !isFixed:
	case suspicion.Better && byContract > 0, !suspicion.Better && byContract < 0:
		markCertain(changes)
	default:
		result := suspicion.Weigh(r.Plan)
		// Without the old recordings, an edit to the contract that touches a regression is taken to be its cause.
		if result.Counts.Old.Of == 0 && slices.Contains(s.recordings, nil) && slices.ContainsFunc(changes, isByContract) {
			markCertain(changes)
			return nil
		}
		applyRetest(changes, &result)
	}
	return old
}

func isByContract(c outcome.Change) bool {
	edits := []string{outcome.RuleCause, outcome.CatalogCause, outcome.ExpectationCause}
	isEdit := func(cause outcome.Cause) bool { return slices.Contains(edits, cause.Name) }
	return c.Worse && slices.ContainsFunc(c.Causes, isEdit)
}

func markCertain(changes []outcome.Change) {
	for i := range changes {
		changes[i].Evidence = ""
	}
}

// markFailingAdditions makes a case worse whose share of passes fell as it gained samples, which have no partner.
func markFailingAdditions(s *sampleSets, today []goldenfile.Entry, changes []outcome.Change) {
	bar := goldenfile.Bar(s.pinned)
	if countOf(today, bar.Admits).Rate() >= countOf(s.pinned, bar.Admits).Rate() {
		return
	}
	for i, c := range changes {
		at := slices.IndexFunc(today, func(e goldenfile.Entry) bool { return e.Key == c.Key })
		if c.Kind == outcome.New && c.Call == 0 && c.Axis == outcome.BucketAxis && !bar.Admits(&today[at]) {
			changes[i].Worse = true
		}
	}
}

func applyRetest(changes []outcome.Change, result *retest.Retest) {
	for i := range changes {
		c := &changes[i]
		if c.Evidence == "" {
			continue
		}
		c.Evidence = result.Evidence
		c.Retest = result
		switch {
		case result.Evidence == retest.Chance:
			c.Kind = outcome.Flaky
		case result.Evidence == retest.Confirmed && c.Worse:
			c.Kind = outcome.Regressed
		}
	}
}
