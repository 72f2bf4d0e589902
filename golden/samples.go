package golden

import (
	"maps"
	"slices"

	"github.com/callpact/callpact/internal/format/goldenfile"
	"github.com/callpact/callpact/internal/format/transcript"
	"github.com/callpact/callpact/internal/gate/chance"
	"github.com/callpact/callpact/internal/gate/outcome"
)

// pairUp pairs two lists by each test in turn, and then gives what is left of either with -1 on the other side.
func pairUp(olds, nows int, tests ...func(old, now int) bool) (pairs []pair) {
	partners := slices.Repeat([]int{-1}, nows)
	taken := make([]bool, olds)
	for _, fit := range tests {
		for now := range nows {
			for old := 0; old < olds && partners[now] < 0; old++ {
				if !taken[old] && fit(old, now) {
					taken[old] = true
					partners[now] = old
				}
			}
		}
	}
	for now, old := range partners {
		pairs = append(pairs, pair{old, now})
	}
	for old := range olds {
		if !taken[old] {
			pairs = append(pairs, pair{old, -1})
		}
	}
	return pairs
}

// sampleSets are a case's samples in the golden and today. Their order means nothing.
type sampleSets struct {
	pinned []goldenfile.Entry
	today  []sample
	// then and now are the fingerprints of their recordings. One that is not known is "".
	then, now []string
	// recordings are the pinned ones, where a base has them.
	recordings []*transcript.Transcript
}

func (r *gating) sampleSetsOf(pinned []goldenfile.Entry, today []sample) *sampleSets {
	s := &sampleSets{pinned: pinned, today: today}
	for _, entry := range pinned {
		fingerprint := r.causes.basis()[entry.Key].Bytes
		t := r.earlier.load(transcript.FileName(entry.Case, entry.Sample))
		if t != nil {
			fingerprint = t.Fingerprint()
		}
		s.then = append(s.then, fingerprint)
		s.recordings = append(s.recordings, t)
	}
	for _, c := range today {
		s.now = append(s.now, c.played.Transcript.Fingerprint())
	}
	return s
}

func (s *sampleSets) sameRecording(old, now int) bool { return s.then[old] == s.now[now] }

// pairs sets each sample beside its own recording or else the most alike, so that only the net change shows.
func (s *sampleSets) pairs() []pair {
	equal := func(old, now int) bool {
		before := s.pinned[old]
		if s.today[now].played.Stdout == nil {
			before.Stdout = s.today[now].Stdout
		}
		return before.Equal(&s.today[now].Entry)
	}
	sameOutcome := func(old, now int) bool { return s.pinned[old].Passes() == s.today[now].Passes() }
	sameFaults := func(old, now int) bool { return maps.Equal(s.pinned[old].Faults(), s.today[now].Faults()) }
	anyLeft := func(int, int) bool { return true }
	return pairUp(len(s.pinned), len(s.today), s.sameRecording, equal, sameFaults, sameOutcome, anyLeft)
}

func (s *sampleSets) entries() (today []goldenfile.Entry) {
	for _, c := range s.today {
		today = append(today, c.Entry)
	}
	return today
}

func countOf(entries []goldenfile.Entry, passes func(*goldenfile.Entry) bool) (count chance.Count) {
	for i := range entries {
		count.Add(passes(&entries[i]))
	}
	return count
}

// compareCase finds how a case differs from the golden. Its slots start at that index.
func (r *gating) compareCase(start int, pinned []goldenfile.Entry, today []sample) {
	sets := r.sampleSetsOf(pinned, today)
	var changes []outcome.Change
	for _, p := range sets.pairs() {
		if p.now < 0 {
			changes = append(changes, removedCase(&pinned[p.old], r.Suite.Spot))
		} else {
			changes = append(changes, r.compareSample(sets, p)...)
		}
	}
	if len(pinned) > 0 && len(today) > 0 && len(pinned)+len(today) > 2 {
		passes := (*goldenfile.Entry).Passes
		for i := range changes {
			changes[i].Samples = chance.Case{Old: countOf(pinned, passes), New: countOf(sets.entries(), passes)}
		}
	}
	extra := r.asideOf(start)
	extra.changes = changes
	extra.old = r.weigh(sets, changes)
}

func (r *gating) compareSample(sets *sampleSets, p pair) (changes []outcome.Change) {
	c := sets.today[p.now]
	slot := r.slots[c.index]
	if p.old < 0 {
		changes = r.causes.compare(nil, c.Case, c.played)
	} else {
		before := &sets.pinned[p.old]
		if r.Suite.PinsStdout && c.played.Stdout == nil {
			c.Stdout = before.Stdout
		}
		if !before.Equal(&c.Entry) {
			changes = r.causes.compare(before, c.Case, c.played)
		}
		slot.File = transcript.FileName(before.Case, before.Sample)
	}
	if p.old < 0 || sets.then[p.old] != "" && !sets.sameRecording(p.old, p.now) {
		markDoubtful(changes)
	}
	// A rename must not hide a regression behind new and removed.
	if former, renamed := r.Former[c.Key]; renamed {
		changes = append(changes, r.causes.compare(r.Pinned.Find(former), c.Case, c.played)...)
	}
	r.asideOf(c.index).edits = r.earlier.explain(changes, slot, c.played)
	return changes
}
