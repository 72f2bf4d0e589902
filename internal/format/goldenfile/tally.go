package goldenfile

import (
	"fmt"
	"slices"
	"strings"

	"github.com/callpact/callpact/internal/contract"
	"github.com/callpact/callpact/internal/contract/judge"
)

// Tally counts one run's samples by bucket and by expectation, results by disposition.
type Tally struct {
	Cases, Samples, Calls int
	counts                [len(judge.Buckets) + 4 + 2]int
}

// The names on each axis, in the order of reports.
var (
	Buckets = []string{
		judge.Valid, judge.SemanticViolation, judge.SchemaViolation, judge.UnknownTool,
		judge.ParseFailure, judge.NoCall, judge.ProviderError, judge.Disagreement,
	}
	Expectations = []string{judge.Met, judge.Missed}
	Axes         = [][]string{Buckets, contract.Dispositions, Expectations}

	counted = slices.Concat(Axes...)
)

// Add counts an entry.
func (t *Tally) Add(e *Entry) {
	if e.Sample <= 1 {
		t.Cases++
	}
	t.Samples++
	t.count(e.Bucket())
	t.count(e.Expectation)
	for i := range e.Calls {
		t.count(e.Calls[i].Disposition)
		if !e.Calls[i].IsStandIn() {
			t.Calls++
		}
	}
}

func (t *Tally) count(name string) {
	if name != "" {
		t.counts[slices.Index(counted, name)]++
	}
}

// Of returns the count for a bucket, a disposition, met or missed.
func (t *Tally) Of(name string) int { return t.counts[slices.Index(counted, name)] }

// TallyLine returns the golden's tally as its entries give it. It is a single line so that two
// branches that each change a count meet in a conflict, and do not merge into a wrong sum.
func (g *Golden) TallyLine() string { return g.tallyLine(g.firstSamplesOnly) }

func (g *Golden) tallyLine(firstSamplesOnly bool) string {
	var t Tally
	for i := range g.Entries {
		if !firstSamplesOnly || g.Entries[i].Sample == 1 {
			t.Add(&g.Entries[i])
		}
	}
	var line strings.Builder
	fmt.Fprintf(&line, "tally cases=%d", t.Cases)
	if t.Samples != t.Cases {
		fmt.Fprintf(&line, " samples=%d", t.Samples)
	}
	fmt.Fprintf(&line, " calls=%d", t.Calls)
	for _, axis := range Axes {
		separator := " | "
		for _, name := range axis {
			if t.Of(name) > 0 {
				fmt.Fprintf(&line, "%s%s=%d", separator, name, t.Of(name))
				separator = " "
			}
		}
	}
	return line.String()
}
