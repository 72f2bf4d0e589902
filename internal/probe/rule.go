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
	// Tool is * for a suite-wide rule.
	Tool string
	// Models are those that break it in a recording.
	Models []string

	probing contract.Probing
	// on is the root that it checks.
	on string
	// fields are those that it looks at: first as many as are checked, and then the guarded.
	fields, guarded []field
	checked         int
	circumstances   []circumstance
	// literals are the values that it spells out.
	literals []*value.Value
	// onlyCompares says that its expression does nothing but compare fields with those.
	onlyCompares bool

	explored, probed, probedAlone bool
	whyDead                       string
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

// spells reports whether a word occurs in the rule's assert, or in a `let` that it uses.
func (r *Rule) spells(word string) bool {
	inLet := func(let *contract.Let) bool { return strings.Contains(let.Program.Source, word) }
	return r.Assert != nil && strings.Contains(r.Assert.Source, word) || slices.ContainsFunc(r.Lets, inLet)
}

// gather makes one entry of a suite-wide rule from those of its tools. It is dead only if it is for all, and there can
// be no other.
func (s *Set) gather(declared *contract.Rule) {
	whole := &Rule{Rule: declared, Tool: "*", on: arguments}
	lives := s.Suite.Open || s.Suite.Partial
	s.Rules = slices.DeleteFunc(s.Rules, func(part *Rule) bool {
		if part.Rule == declared {
			whole.probed = whole.probed || part.probed
			whole.probedAlone = whole.probedAlone || part.probedAlone
			whole.whyDead = part.whyDead
			lives = lives || part.whyDead == ""
		}
		return part.Rule == declared
	})
	if lives {
		whole.whyDead = ""
	}
	s.Rules = slices.Insert(s.Rules, 0, whole)
}

// guardValues returns the values that the guards name for a field.
func (r *Rule) guardValues(f field) (values []*value.Value) {
	for _, guard := range r.Guards() {
		for i := range guard.Values {
			if f.is(field{r.on, guard.Field}) {
				values = append(values, &guard.Values[i])
			}
		}
	}
	return values
}
