package outcome

import (
	"github.com/callpact/callpact/internal/base/source"
	"github.com/callpact/callpact/internal/contract"
	"github.com/callpact/callpact/internal/format/goldenfile"
	"github.com/callpact/callpact/internal/gate/chance"
	"github.com/callpact/callpact/internal/gate/retest"
)

// The names of causes.
const (
	RecordingCause   = "recording"
	SchemaCause      = "schema"
	RuleCause        = "rule"
	CatalogCause     = "catalog"
	ExpectationCause = "expectation"
	AgentCause       = "agent"
	CallpactCause    = "callpact"
)

// The three axes, and the output of an agent whose suite pins that.
const (
	BucketAxis      = "bucket"
	DispositionAxis = "disposition"
	ExpectationAxis = "expectation"
	StdoutAxis      = "stdout"
)

// The kinds of change.
const (
	Regressed = "regressed"
	Fixed     = "fixed"
	Changed   = "changed"
	New       = "new"
	Removed   = "removed"
	// Flaky is a change that asking again has shown to be chance.
	Flaky = "flaky"
)

// Kinds are in the order of reports.
var Kinds = []string{Regressed, Fixed, Changed, New, Removed, Flaky}

// Change is one difference from the golden, on one axis.
type Change struct {
	goldenfile.Key
	Axis, Kind string
	// Evidence is one of retest's words where the change came with a new recording, and "" where it is certain.
	Evidence string
	// Worse marks a regression, and a change of another kind by which a case that passed now fails.
	Worse bool
	// Samples are how many pass in the golden and today. They are zero unless a side has several.
	Samples chance.Case
	// Retest is set where the case did worse or better in a new recording.
	Retest *retest.Retest
	// Call counts from 1 among today's calls, or the golden's if it is gone. It is 0 for a whole case.
	Call int
	// Before and After have an empty State on a side that has nothing.
	Before, After Side
	// Findings say what is wrong today.
	Findings []contract.Finding
	// StillMisses says how the case misses an expectation that it missed before too. It goes with the first change that
	// ends well.
	StillMisses []contract.Finding
	// Causes are empty only where the golden has no basis.
	Causes []Cause
	// Spot is the case's place in the suite.
	Spot source.Spot
}

// Side is one side of a change.
type Side struct {
	// State is a bucket, a disposition, met or missed.
	State           string
	Tool, Arguments string
	Clauses         []string
	// Attempt is 0 for a result of the first attempt.
	Attempt int
}

// Cause is something that touches a change and differs from the basis.
type Cause struct {
	Name string
	// Detail is a short sentence, such as "the rule min-window changed".
	Detail string
	Spot   source.Spot
	// IsEdit says that it is among the run's Rerecorded.
	IsEdit bool
}

// IsRegression reports whether the change fails `--fail-on regression`.
func (c Change) IsRegression() bool {
	return c.Worse && c.Kind != Flaky || c.Kind == Removed && c.Evidence == ""
}
