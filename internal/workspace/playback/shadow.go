package playback

import (
	"fmt"
	"slices"

	"github.com/callpact/callpact/internal/base/diff"
	"github.com/callpact/callpact/internal/base/value"
	"github.com/callpact/callpact/internal/format/suite"
	"github.com/callpact/callpact/internal/format/transcript"
	"github.com/callpact/callpact/internal/shadow"
)

// shadowed is the run that a shadow follows.
type shadowed struct {
	*Run
	// files are its first samples.
	files map[*suite.Case]string
}

// keepToShadowed leaves a shadow only the cases that the run which it follows has answered. Its other files are orphans.
func (r *Run) keepToShadowed() error {
	_, of := shadow.Split(r.Name)
	if of == "" {
		return nil
	}
	run, err := r.Suite.Plan(of)
	if err != nil {
		return err
	}
	r.shadowed = &shadowed{run, map[*suite.Case]string{}}
	for _, slot := range run.Slots {
		if slot.Sample == 1 {
			r.shadowed.files[slot.Case] = slot.File
		}
	}
	var kept []Slot
	for _, slot := range r.Slots {
		wanted := r.shadowed.files[slot.Case] != ""
		if wanted && slot.File == "" {
			original, err := r.Original(slot.Case)
			if err != nil {
				return err
			}
			wanted = len(original.Steps) > 0
		}
		if wanted {
			kept = append(kept, slot)
		} else if slot.File != "" {
			r.Orphans = append(r.Orphans, slot.File)
		}
	}
	r.Slots = kept
	slices.Sort(r.Orphans)
	return nil
}

// IsShadow reports whether the run answers the steps of another.
func (r *Run) IsShadow() bool { return r.shadowed != nil }

// Original returns the recording that a shadow follows in one of its cases.
func (r *Run) Original(c *suite.Case) (*shadow.Original, error) {
	of := r.shadowed
	t, err := of.Load(of.files[c])
	if err != nil {
		return nil, err
	}
	offer := r.For(c)
	original, err := shadow.Read(t, offer.Suite.Suite, c, r.Redactor.Value(offer.Meaning(nil).Get("tools")))
	if err != nil {
		return nil, fmt.Errorf("%s:1:1: %w", r.Store.NameOf(of.Folder, of.files[c]), err)
	}
	return original, nil
}

// Manner is the part of a context's Suite that says how a model is asked, whatever it is shown.
func Manner(meaning *value.Value) *value.Value {
	return value.NewObject("mode", meaning.Get("mode"), "settings", meaning.Get("settings"), "params", meaning.Get("params"))
}

// readShadow is the rest of Read for a shadow.
func (r *Run) readShadow(p *Played, c *suite.Case) (*Played, error) {
	t := p.Transcript
	if t.Origin != transcript.Shadow || !r.IsShadow() {
		p.Stale = []Cause{{What: "the run's name and its recording disagree on whether it is a shadow"}}
		return p, nil
	}
	original, err := r.Original(c)
	if err != nil {
		return nil, err
	}
	if original.Fingerprint != t.Shadow.Recording {
		p.Stale = append(p.Stale, Cause{What: "the recording of " + r.shadowed.Name + ", which it shadows, changed"})
	} else if len(t.Turns) < t.Shadow.Total {
		p.Stale = append(p.Stale, Cause{What: "`record` was stopped before the last step"})
	}
	if then, now := Manner(t.Context().Suite), Manner(r.Redactor.Value(r.Meaning(t.Context().Flags))); !value.Equal(then, now) {
		p.Stale = append(p.Stale, Cause{What: "the mode or the settings changed", Diff: diff.Values(then, now), Spot: r.Spots["settings"]})
	}
	return p, nil
}
