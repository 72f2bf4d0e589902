package compare

import (
	"fmt"
	"maps"
	"slices"
	"strconv"

	"github.com/callpact/callpact/internal/base/value"
	"github.com/callpact/callpact/internal/report/terminal"
)

const significance = 0.05

// Print prints the comparison for people.
func (c Comparison) Print(s *terminal.Screen) {
	a, b := c.Sides[0], c.Sides[1]
	s.Line("%s  %s that both answered", terminal.Bold.Sprintf("%s", c.Suite), terminal.Count(c.Cases, "case"))
	s.Line("  A is %s", a.Model)
	s.Line("  B is %s", b.Model)
	for _, axis := range c.Axes {
		s.Line("")
		passed := fmt.Sprintf("A %d, B %s", axis.Samples[0].Passes, axis.Samples[1])
		only := "only"
		if axis.isSampled() {
			passed = fmt.Sprintf("A %s, B %s samples", axis.Samples[0], axis.Samples[1])
			only = "more often"
		}
		s.Line("  %s  %s", terminal.Bold.Sprintf("%s", axis.Good), passed)
		for side, letter := range []string{"A", "B"} {
			if ids := axis.Only[side]; len(ids) > 0 {
				s.Line("    %s %s (%d): %s", only, letter, len(ids), terminal.Some(ids))
			}
		}
		s.Line("    %s", axis.reading())
	}
	clauses := slices.Concat(slices.Collect(maps.Keys(a.Clauses)), slices.Collect(maps.Keys(b.Clauses)))
	slices.Sort(clauses)
	row := func(a, b any, what string) { s.Line("  %8v %8v  %s", a, b, what) }
	s.Line("")
	row("A", "B", "")
	for _, clause := range slices.Compact(clauses) {
		row(a.Clauses[clause], b.Clauses[clause], "cases break "+clause)
	}
	row(a.InputTokens, b.InputTokens, "input tokens")
	row(a.OutputTokens, b.OutputTokens, "output tokens")
	row(a.MedianMS, b.MedianMS, "ms for the median case")
	row(a.SlowestMS, b.SlowestMS, "ms for the slowest case")
	if a.Stale+b.Stale > 0 {
		row(a.Stale, b.Stale, "stale recordings, which answer an older suite")
	}
	if len(c.Unpaired) > 0 {
		s.Line("  left out, for only one answered: %s", terminal.Some(c.Unpaired))
	}
	c.printSteps(s)
}

func (a Axis) reading() string {
	test := fmt.Sprintf("exact McNemar test, p = %.2g", a.P)
	if a.isSampled() {
		test = fmt.Sprintf("exact Cochran-Mantel-Haenszel test, p = %.2g", a.P)
	}
	switch {
	case a.P >= significance:
		return "these cases do not tell the models apart (" + test + ")"
	case a.AIsAhead:
		return "A is ahead by more than chance would give (" + test + ")"
	}
	return "B is ahead by more than chance would give (" + test + ")"
}

// Value returns the comparison as JSON.
func (c Comparison) Value() *value.Value {
	return value.NewObject(
		"suite", c.Suite, "cases", c.Cases, "a", c.Sides[0].value(), "b", c.Sides[1].value(), "unpaired", c.Unpaired,
		"steps", c.Steps, "differences", value.Map(c.Differing, Step.value),
		"axes", value.Map(c.Axes, func(a Axis) *value.Value {
			return value.NewObject(
				"axis", a.Name,
				"cases", a.Cases,
				"a_passes", a.Samples[0].Passes,
				"a_samples", a.Samples[0].Of,
				"b_passes", a.Samples[1].Passes,
				"b_samples", a.Samples[1].Of,
				"only_a", a.Only[0],
				"only_b", a.Only[1],
				"p_value", value.NewNumber(strconv.FormatFloat(a.P, 'g', 6, 64)),
			)
		}),
	)
}

func (s Side) value() *value.Value {
	clauses := value.NewObject()
	for _, clause := range slices.Sorted(maps.Keys(s.Clauses)) {
		clauses.Kids = append(clauses.Kids, value.NewInt(s.Clauses[clause]).Named(clause))
	}
	return value.NewObject(
		"model", s.Model, "clauses", clauses, "input_tokens", s.InputTokens, "output_tokens", s.OutputTokens,
		"median_ms", s.MedianMS, "slowest_ms", s.SlowestMS, "stale", s.Stale,
	)
}
