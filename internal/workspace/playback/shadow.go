package playback

import (
	"fmt"
	"slices"

	"github.com/callpact/callpact/internal/format/suite"
	"github.com/callpact/callpact/internal/format/transcript"
	"github.com/callpact/callpact/internal/shadow"
)

// followed is the run that a shadow follows.
type followed struct {
	*Run
	// files are its first samples.
	files map[*suite.Case]string
}

func (s *Suite) follow(name string) (*followed, error) {
	run, err := s.Plan(name)
	if err != nil {
		return nil, err
	}
	files := map[*suite.Case]string{}
	for _, slot := range run.Slots {
		if slot.Sample == 1 {
			files[slot.Case] = slot.File
		}
	}
	return &followed{run, files}, nil
}

// keepToFollowed leaves a shadow only the cases that the run which it follows has answered. Its other files are
// orphans.
func (r *Run) keepToFollowed() (err error) {
	r.followed, err = r.follow(shadow.Followed(r.Name))
	if err != nil {
		return err
	}
	var kept []Slot
	for _, slot := range r.Slots {
		wanted, err := r.hasSteps(slot)
		if err != nil {
			return err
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

// hasSteps reports whether there is anything to shadow in a slot's case.
func (r *Run) hasSteps(slot Slot) (bool, error) {
	if r.followed.files[slot.Case] == "" {
		return false, nil
	}
	if slot.File != "" {
		return true, nil
	}
	original, err := r.Original(slot.Case)
	if transcript.Spoilt(err) != nil {
		return true, nil
	}
	return err == nil && len(original.Steps) > 0, err
}

// IsShadow reports whether the run answers the steps of another.
func (r *Run) IsShadow() bool { return r.followed != nil }

// Original returns the recording that a shadow follows in one of its cases.
func (r *Run) Original(c *suite.Case) (*shadow.Original, error) {
	of := r.followed
	t, err := of.Load(of.files[c])
	if err != nil {
		return nil, err
	}
	offer := r.For(c)
	original, err := shadow.Read(t, offer.Suite.Suite, c, r.Redactor.Value(offer.Meaning(nil).Get("tools")))
	if err != nil {
		return nil, fmt.Errorf("%s:1:1: %w", r.Store.NameOf(of.Folder, of.files[c]), err)
	}
	if shadow.IsSweep(r.Name) {
		return original.Sweep(offer.Declared()), nil
	}
	return original, nil
}

// Swept returns the run and the recording that a sweep's case rests on. The run is nil for any other.
func (r *Run) Swept(c *suite.Case) (*Run, Slot) {
	if !shadow.IsSweep(r.Name) {
		return nil, Slot{}
	}
	return r.followed.Run, Slot{Case: c, Sample: 1, File: r.followed.files[c]}
}

// staleShadow is staleTranscript for a shadow.
func (r *Run) staleShadow(t *transcript.Transcript, c *suite.Case) (causes []Cause, err error) {
	if t.Origin != transcript.Shadow || !r.IsShadow() {
		return []Cause{{What: "the run's name and its recording disagree on whether it is a shadow"}}, nil
	}
	original, err := r.Original(c)
	if err != nil {
		return nil, err
	}
	if gap := original.Gap(t); gap != "" {
		causes = append(causes, Cause{What: gap})
	}
	then := shadow.Manner(t.Context().Suite)
	now := shadow.Manner(r.Redactor.Value(r.Meaning(t.Context().Flags)))
	return append(causes, changed("the mode or the settings", then, now, r.Spots["settings"])...), nil
}
