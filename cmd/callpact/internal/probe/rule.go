package probe

import (
	"slices"
	"strings"

	"github.com/callpact/callpact/internal/base/value"
	"github.com/callpact/callpact/internal/contract"
)

// What is known about a rule.
const (
	BrokenInRecording = "broken_in_recording"
	BrokenByProbe     = "broken_by_probe"
	NeverBroken       = "never_broken"
	NotConstructed    = "not_constructed"
)

// Rule is a rule of the suite, with what breaks it.
type Rule struct {
	*contract.Rule
	Tool string
	// Models are those that break it in a recording.
	Models []string

	// on is the root that it checks. fields and steps are what it looks at: first as many fields as are checked, then the guarded.
	on              string
	fields, guarded []field
	checked         int
	steps           []step
	// literals and onlyCompares describe an assert.
	literals     []*value.Value
	onlyCompares bool

	probed, probedAlone bool
	whyDead             string
}

// Status returns one of the four constants.
func (r *Rule) Status() string {
	switch {
	case r.Models != nil:
		return BrokenInRecording
	case r.probed:
		return BrokenByProbe
	case r.whyDead != "":
		return NeverBroken
	}
	return NotConstructed
}

// Note says what the status does not, or is "".
func (r *Rule) Note() string {
	switch {
	case r.Status() == NeverBroken:
		return r.whyDead
	case r.probed && !r.probedAlone:
		return "no probe breaks it without another rule"
	case r.Models != nil && !r.probed:
		return "no breach could be constructed"
	}
	return ""
}

func (r *Rule) note(f field) {
	if len(f.path) > 0 && !slices.ContainsFunc(r.fields, f.is) {
		r.fields = append(r.fields, f)
	}
}

func (r *Rule) gave(f contract.Finding) bool { return f.Clause == r.Name && f.Spot == r.Spot }

func (r *Rule) spells(word string) bool {
	return r.Assert != nil && strings.Contains(r.Assert.Source, word)
}

// guardValues returns the values that the guards name for a field.
func (r *Rule) guardValues(f field) (values []*value.Value) {
	for _, guard := range slices.Concat(r.When, r.Unless) {
		for i := range guard.Values {
			if f.is(field{r.on, guard.Field}) {
				values = append(values, &guard.Values[i])
			}
		}
	}
	return values
}
