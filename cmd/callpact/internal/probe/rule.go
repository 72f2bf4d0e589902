package probe

import (
	"slices"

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

	side side
	// literals and onlyCompares describe an assert.
	literals     []*value.Value
	onlyCompares bool

	probed, probedAlone bool
	whyDead             string
}

func newRule(tool string, declared *contract.Rule, on side) *Rule {
	r := &Rule{Rule: declared, Tool: tool, side: on}
	if r.Assert != nil {
		r.literals, r.onlyCompares = r.Assert.Literals()
	}
	return r
}

// effort is the budget of a search for a breach. A dead rule gets a short one, as a check on the proof.
func (r *Rule) effort() int {
	if r.whyDead != "" {
		return shortSearch
	} else if r.Assert != nil {
		return longSearch
	}
	return longSearch / 4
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

func (r *Rule) guards() []contract.Guard { return slices.Concat(r.When, r.Unless) }

func (r *Rule) guardFields() (paths []contract.Field) {
	for _, guard := range r.guards() {
		paths = append(paths, guard.Field)
	}
	return paths
}

// guardValues returns the values that the guards name for a field.
func (r *Rule) guardValues(f field) (values []*value.Value) {
	for _, guard := range r.guards() {
		for i := range guard.Values {
			if f.side == r.side && slices.Equal(guard.Field, f.path) {
				values = append(values, &guard.Values[i])
			}
		}
	}
	return values
}
