package report

import (
	"fmt"
	"io"
	"math"
	"slices"

	"github.com/callpact/callpact/internal/format/goldenfile"
	"github.com/callpact/callpact/internal/gate/outcome"
	"github.com/callpact/callpact/internal/report/terminal"
)

// textReport is the gate's own screen.
type textReport struct {
	*terminal.Screen
	// fold is how many entries of one list are shown.
	fold int
}

// Text renders a replay for a terminal or a log.
func Text(w io.Writer, r *outcome.Report, o Options) error {
	r = r.Concealed()
	t := textReport{terminal.New(w), 12}
	if o.All {
		t.fold = math.MaxInt
	}
	for _, group := range bySuite(r) {
		for _, run := range group.runs {
			cardOf(run).print(t.Screen)
			t.sweep(run)
			t.changes(run)
			t.problems(run)
		}
		t.causes(group, "recorded again:", "edits", group.edits())
		t.staleness(group)
	}
	t.gaps(r)
	t.notices(r)
	t.Line("")
	for _, run := range r.Runs {
		if sentences := lead(run); sentences != "" {
			t.Line("%s  %s", terminal.Bold.Sprintf("%s  %s", run.Suite.Name, run.Model), sentences)
		}
	}
	for _, line := range closingLines(r) {
		t.Line("%s", line)
	}
	return t.Flush()
}

// Held prints what `accept` could not take, and what to do about it.
func Held(s *terminal.Screen, r *outcome.Report) {
	r = r.Concealed()
	t := textReport{s, 12}
	for _, group := range bySuite(r) {
		for _, run := range group.runs {
			if len(run.Missing)+len(run.Failures)+len(run.Unacceptable) > 0 {
				t.Line("%s  %s", group.Name, Label(&run.Figures))
				t.problems(run)
			}
		}
		t.staleness(group)
	}
	t.gaps(r)
	t.notices(r)
	for _, step := range slices.Concat(mendingSteps(r), pruneSteps(r)) {
		t.Line("%s", step)
	}
}

func (t textReport) changes(run *outcome.Run) {
	if !run.HasGolden && len(run.Changes) > 0 {
		t.Line("  %s  %s", terminal.Yellow.Sprintf("%-9s", outcome.New), noGolden(run))
		return
	}
	for _, changes := range changesByKind(run) {
		if changes[0].Kind == outcome.Flaky && t.fold < math.MaxInt {
			t.flaky(changes)
		} else {
			t.folded(len(changes), "  ", changes[0].Kind, func(i int) { Change(t.Screen, changes[i]) })
		}
	}
	if run.WrongTally {
		t.Line(
			"  %s  the tally line of %s does not add up to its cases",
			terminal.Yellow.Sprintf("%-9s", outcome.Changed), run.Golden,
		)
	}
}

func (t textReport) folded(count int, indent, what string, show func(index int)) {
	for i := range min(count, t.fold) {
		show(i)
	}
	if count > t.fold {
		t.Line("%s%s", indent, terminal.Faint.Sprintf("… and %d more %s (replay --all shows them)", count-t.fold, what))
	}
}

// Change prints one change, with what is wrong and why.
func Change(s *terminal.Screen, c outcome.Change) {
	colour := map[string]terminal.Colour{outcome.Regressed: terminal.Red, outcome.Fixed: terminal.Green}[c.Kind]
	if colour == terminal.Plain {
		colour = terminal.Yellow
	}
	subject := c.String()
	if c.Call > 1 {
		subject += fmt.Sprintf(", call %d", c.Call)
	}
	s.Line("  %s  %s  %s", colour.Sprintf("%-9s", c.Kind), terminal.Bold.Sprintf("%s", subject), transition(c))
	const shownFindings = 5
	for _, finding := range c.Findings[:min(len(c.Findings), shownFindings)] {
		s.Line("    %s", FindingLine(finding))
	}
	if len(c.Findings) > shownFindings {
		s.Line("    … and %d more findings", len(c.Findings)-shownFindings)
	}
	if c.StillMisses != nil {
		s.Line("    %s %s", terminal.Yellow.Sprintf(stillMisses), missedLine(c))
	}
	if hasCause(c) {
		s.Line("    %s", terminal.Faint.Sprintf("cause: %s", causeLine(c)))
	}
	if evidence := evidenceLine(c); evidence != "" {
		s.Line("    %s", evidence)
	}
}

func (t textReport) problems(run *outcome.Run) {
	if len(run.Missing) > 0 {
		t.Line("  %s  no transcript for %s", terminal.Red.Sprintf("%-9s", "missing"), terminal.Some(run.Missing))
	}
	refused := "refused"
	if run.MustPass {
		refused = "must_pass"
	}
	t.problemList("failed", run.Failures)
	t.problemList(refused, run.Unacceptable)
	for _, note := range notes(run) {
		t.Line("  %s", terminal.Faint.Sprintf("%s", note))
	}
}

// problemList shows each message once, with all the cases that have it.
func (t textReport) problemList(title string, problems []outcome.Problem) {
	var messages []string
	cases := map[string][]string{}
	for _, problem := range problems {
		if cases[problem.Message] == nil {
			messages = append(messages, problem.Message)
		}
		cases[problem.Message] = append(cases[problem.Message], problem.String())
	}
	t.folded(len(messages), "  ", title, func(i int) {
		t.Line(
			"  %s  %s",
			terminal.Red.Sprintf("%-9s", title), terminal.Bold.Sprintf("%s", terminal.Some(cases[messages[i]])),
		)
		t.Block("    ", messages[i])
	})
}

func (t textReport) staleness(group suiteRuns) {
	causes := group.staleCauses()
	if t.causes(group, "stale:", "causes of staleness", causes); slices.ContainsFunc(causes, sharedCause.wantsHint) {
		t.Line("    %s", terminal.Faint.Sprintf(volatileHint))
	}
}

func (t textReport) causes(group suiteRuns, label, plural string, causes []sharedCause) {
	t.folded(len(causes), "", plural, func(i int) {
		cause := causes[i]
		t.Line(
			"%s  %s %s",
			terminal.Bold.Sprintf("%s", group.Name),
			terminal.Yellow.Sprintf("%s", label),
			Placed(cause.What, cause.Spot),
		)
		t.diff(cause.Diff)
		t.folded(len(cause.Breaks), "    ", "broken", func(i int) {
			t.Line("    %s %s", terminal.Red.Sprintf("breaks"), cause.Breaks[i])
		})
		for _, touched := range cause.touches {
			t.Line("    %s", terminal.Faint.Sprintf("in %s", touched))
		}
	})
}

func (t textReport) gaps(r *outcome.Report) {
	for _, gap := range r.Unrecorded {
		name := terminal.Bold.Sprintf("%s", gap.Suite.Name)
		if len(gap.Cases) > 0 {
			t.Line(
				"%s  %s no model has a transcript for %s",
				name, terminal.Red.Sprintf("missing:"), terminal.Some(gap.Cases),
			)
		}
		t.folded(len(gap.Pending), "", "pending", func(i int) {
			t.Line("%s  pending: %s (%s)", name, gap.Pending[i], gap.Source(gap.Pending[i]).Pending)
		})
	}
	t.folded(len(r.Orphans), "", "orphans", func(i int) {
		t.Line("%s %s", terminal.Yellow.Sprintf("orphan:"), r.Orphans[i])
	})
	t.folded(len(r.Retired), "", "removed", func(i int) {
		t.Line("%s the run behind %s", terminal.Yellow.Sprintf("removed:"), r.Retired[i])
	})
}

// print prints a model's heading.
func (c card) print(s *terminal.Screen) {
	spans := func(axis []string) (list []terminal.Span) {
		for _, figure := range counts(c.Figures, axis) {
			colour := terminal.Plain
			if figure.before != figure.today {
				colour = terminal.Yellow
			}
			list = append(list, colour.Sprintf("%s", figure))
		}
		return list
	}
	s.Line(
		"%s  %s",
		terminal.Bold.Sprintf("%s  %s", c.Suite.Name, Label(c.Figures)), terminal.Faint.Sprintf("%s", c.size),
	)
	if c.Tally.Cases+c.Before.Cases == 0 {
		return
	}
	buckets := spans(goldenfile.Buckets)
	if c.Abstained > 0 {
		buckets = append(buckets, terminal.Faint.Sprintf("(oracle_abstained %d)", c.Abstained))
	}
	s.Line("  %s", buckets)
	for i, title := range axisTitles[1:] {
		if figures := spans(goldenfile.Axes[i+1]); len(figures) > 0 {
			s.Line("  %s %s", terminal.Faint.Sprintf("%s:", title), figures)
		}
	}
}

// flaky gives each case one line.
func (t textReport) flaky(changes []outcome.Change) {
	cases := streaks(changes, func(c outcome.Change) string { return c.Case })
	t.folded(len(cases), "  ", outcome.Flaky, func(i int) {
		c := cases[i][0]
		t.Line("  %s", terminal.Faint.Sprintf("%-9s  %s  asked again, %s", c.Kind, c.Case, countsLine(c.Retest.Counts)))
	})
}
