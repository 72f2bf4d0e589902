package outcome

import (
	"github.com/callpact/callpact/internal/format/goldenfile"
	"github.com/callpact/callpact/internal/format/suite"
)

// Figures are what both reports count for one model on one suite.
type Figures struct {
	Suite *suite.Suite
	// Model is the run's name.
	Model              string
	Scripted, Imported bool
	// Tally is today's. Before is the golden's, if there is one, over the same selection of cases.
	Tally, Before goldenfile.Tally
	HasGolden     bool
	// Abstained counts the calls on which the oracle could not answer.
	Abstained int
}
