package playback

import (
	"fmt"
	"slices"

	"github.com/callpact/callpact/internal/format/transcript"
	"github.com/callpact/callpact/internal/workspace/recorded"
)

// Read judges the transcript in a slot, and finds what makes it stale without running a program.
// An error means that a file cannot be used.
func (r *Run) Read(slot Slot) (*Played, error) {
	one := []reading{r.load(slot)}
	r.readTogether(one)
	return one[0].played, one[0].err
}

// reading is a slot on its way through Read. It has an error, or else what the steps so far have made.
type reading struct {
	slot      Slot
	recording recorded.Recording
	played    *Played
	err       error
}

func (r *Run) load(slot Slot) reading {
	t, err := r.Load(slot.File)
	if err != nil {
		return reading{slot: slot, err: err}
	}
	return reading{slot: slot, played: &Played{Transcript: t}}
}

// readTogether takes all the readings through one step before the next, whose code then stays in the processor's cache.
func (r *Run) readTogether(readings []reading) {
	for _, step := range [...]func(*Run, *reading) error{(*Run).decode, (*Run).judge, (*Run).findStale} {
		for i := range readings {
			each := &readings[i]
			if each.err == nil {
				each.err = step(r, each)
			}
			if each.err != nil {
				each.played = nil
			}
		}
	}
}

func (r *Run) decode(read *reading) (err error) {
	read.recording, err = recorded.Read(read.played.Transcript, r.Suite.Suite, read.slot.Case)
	return r.placed(err, read.slot)
}

func (r *Run) judge(read *reading) error {
	verdict, err := read.recording.Judge()
	if err != nil {
		return r.placed(err, read.slot)
	}
	recorded.ConcealMessages(verdict, r.Redactor)
	read.played.Verdict = verdict
	return nil
}

func (r *Run) findStale(read *reading) (err error) {
	played, c := read.played, read.slot.Case
	switch t := played.Transcript; {
	case r.IsShadow() || t.Origin == transcript.Shadow:
		played.Stale, err = r.staleShadow(t, c)
	case t.Origin != transcript.Imported:
		played.Stale = r.For(c).staleTranscript(t, c, played.Verdict)
	}
	return err
}

func (r *Run) placed(err error, slot Slot) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("%s:1:1: %w", r.Store.NameOf(r.Folder, slot.File), err)
}

// Ahead reads short transcripts several at a time, which is quicker than one by one.
type Ahead struct {
	run   *Run
	due   []Slot
	ready []reading
}

// Ahead returns a reader for one goroutine that will ask for those slots, or some of them, in that order.
func (r *Run) Ahead(slots []Slot) *Ahead { return &Ahead{run: r, due: slots} }

// Read is the run's, for one of those slots that has its transcript.
func (a *Ahead) Read(slot Slot) (*Played, error) {
	for len(a.ready) > 0 {
		next := a.ready[0]
		a.ready = a.ready[1:]
		if next.slot == slot {
			return next.played, next.err
		}
	}
	a.due = a.due[slices.Index(a.due, slot):]
	a.readSome()
	return a.Read(slot)
}

func (a *Ahead) readSome() {
	const mostReadings, mostBytes = 32, 64 << 10
	a.ready = make([]reading, 0, min(len(a.due), mostReadings))
	for bytes := 0; len(a.due) > 0 && len(a.ready) < mostReadings && bytes < mostBytes; a.due = a.due[1:] {
		if a.due[0].File == "" {
			continue
		}
		next := a.run.load(a.due[0])
		if next.err == nil {
			bytes += next.played.Transcript.FileBytes
		}
		a.ready = append(a.ready, next)
	}
	a.run.readTogether(a.ready)
}
