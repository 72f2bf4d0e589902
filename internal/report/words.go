package report

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/callpact/callpact/internal/base/diff"
	"github.com/callpact/callpact/internal/base/source"
	"github.com/callpact/callpact/internal/base/value"
	"github.com/callpact/callpact/internal/contract"
	"github.com/callpact/callpact/internal/contract/judge"
	"github.com/callpact/callpact/internal/format/suite"
	"github.com/callpact/callpact/internal/gate/outcome"
	"github.com/callpact/callpact/internal/report/terminal"
	"github.com/callpact/callpact/internal/workspace/playback"
)

// Label returns a run's name, and says so if no model that callpact asked is behind it.
func Label(run *outcome.Figures) string {
	switch {
	case run.Scripted:
		return run.Model + " (scripted)"
	case run.Imported:
		return run.Model + " (imported)"
	}
	return run.Model
}

// count is one figure of a tally, such as "valid 34→33".
type count struct {
	name          string
	before, today int
}

func (c count) String() string {
	if c.before != c.today {
		return fmt.Sprintf("%s %d→%d", c.name, c.before, c.today)
	}
	return fmt.Sprintf("%s %d", c.name, c.today)
}

// counts returns the figures on one axis that are not 0, today or in the golden. Valid is always there.
func counts(run *outcome.Figures, axis []string) (figures []count) {
	for _, name := range axis {
		c := count{name, run.Before.Of(name), run.Tally.Of(name)}
		if !run.HasGolden {
			c.before = c.today
		}
		if c.before+c.today > 0 || name == judge.Valid {
			figures = append(figures, c)
		}
	}
	return figures
}

func size(run *outcome.Run) string {
	parts := []string{terminal.Count(run.Tally.Cases, "case")}
	if run.Tally.Samples != run.Tally.Cases {
		parts = append(parts, terminal.Count(run.Tally.Samples, "sample"))
	}
	return strings.Join(append(parts, terminal.Count(run.Tally.Calls, "call")), ", ")
}

// line returns file:line, or "" for what has no place in the suite.
func line(spot source.Spot) string {
	if place := spot.Place(); place.File != "" {
		return place.File + ":" + strconv.Itoa(place.Line)
	}
	return ""
}

// Placed returns a text with the file and line that it is about, if any.
func Placed(text string, spot source.Spot) string {
	if at := line(spot); at != "" {
		return text + " (" + at + ")"
	}
	return text
}

// FindingLine returns a finding with its clause and place.
func FindingLine(f contract.Finding) string {
	if f.Warns() {
		return Placed(f.Clause, f.Spot) + ": warning: " + f.Message
	}
	return Placed(f.Clause, f.Spot) + ": " + f.Message
}

func causeLine(c outcome.Change) string {
	if len(c.Causes) == 0 {
		return "not known, for the golden has no .basis file beside it"
	}
	var edits, parts []string
	for _, cause := range c.Causes {
		switch {
		case cause.IsEdit:
			edits = append(edits, Placed(cause.Detail, cause.Spot))
		case cause.Name == outcome.RecordingCause:
			parts = append(parts, cause.Detail)
		case !repeatsEdit(c, cause):
			parts = append(parts, Placed(cause.Detail, cause.Spot))
		}
	}
	if edits != nil {
		parts = slices.Insert(parts, 0, strings.Join(edits, " and ")+", so it was recorded again")
	}
	return strings.Join(parts, "; ")
}

// repeatsEdit holds for an edit, and for a schema's change, which is a cause both of a new recording and of its
// verdict.
func repeatsEdit(c outcome.Change, cause outcome.Cause) bool {
	return slices.ContainsFunc(c.Causes, func(other outcome.Cause) bool {
		return other.IsEdit && other.Detail == cause.Detail
	})
}

const stillMisses = "still misses its expectation:"

func missedLine(c outcome.Change) string {
	messages := make([]string, len(c.StillMisses))
	for i, miss := range c.StillMisses {
		messages[i] = miss.Message
	}
	return strings.Join(messages, "; ")
}

// transition says in one line what a change is, such as "valid → semantic_violation  go {…}".
func transition(c outcome.Change) string {
	if c.Axis == outcome.StdoutAxis {
		return "standard output"
	}
	before, after := c.Before, c.After
	subject := map[string]string{outcome.DispositionAxis: "result ", outcome.ExpectationAxis: "expectation "}[c.Axis]
	switch {
	case before.State == "":
		return subject + after.State + "  " + written(after)
	case after.State == "":
		return subject + before.State + "  " + written(before)
	case before.State != after.State:
		return subject + before.State + " → " + after.State + "  " + rewriting(before, after)
	case c.Axis != outcome.BucketAxis || before.Tool == after.Tool && before.Arguments == after.Arguments:
		return strings.TrimSpace(after.Tool+" "+clausesOf(before)) + " → " + clausesOf(after) + ", " + subject +
			"still " + after.State
	}
	return rewriting(before, after) + ", still " + after.State
}

func clausesOf(side outcome.Side) string {
	if side.Attempt > 0 {
		return strings.TrimSpace(fmt.Sprintf("%s attempt %d", strings.Join(side.Clauses, ", "), side.Attempt))
	}
	if len(side.Clauses) == 0 {
		return "attempt 1"
	}
	return strings.Join(side.Clauses, ", ")
}

func written(side outcome.Side) string {
	return strings.TrimSpace(side.Tool + " " + value.Shorten(side.Arguments, 160))
}

// rewriting shows a call, or only the arguments that differ where the tool is the same.
func rewriting(before, after outcome.Side) string {
	old, oldErr := value.Parse(before.Arguments)
	now, nowErr := value.Parse(after.Arguments)
	switch {
	case written(before) == "" || before.Tool == after.Tool && before.Arguments == after.Arguments:
		return written(after)
	case written(after) == "":
		return "was " + written(before)
	case before.Tool != after.Tool || oldErr != nil || nowErr != nil || value.Equal(old, now):
		return written(before) + " → " + written(after)
	}
	var parts []string
	for _, difference := range diff.Differences(old, now) {
		parts = append(parts, difference.String())
	}
	return after.Tool + " " + terminal.Some(parts)
}

// suiteRuns are the runs of one suite.
type suiteRuns struct {
	*suite.Suite
	runs []*outcome.Run
}

func bySuite(r *outcome.Report) (groups []suiteRuns) {
	for _, runs := range streaks(r.Runs, func(run *outcome.Run) *suite.Suite { return run.Suite }) {
		groups = append(groups, suiteRuns{runs[0].Suite, runs})
	}
	return groups
}

// sharedCause is a cause of staleness, once for a suite, with the cases that it touches in each run.
type sharedCause struct {
	playback.Cause
	touches []string
}

const volatileHint = "If what differs is an id or a clock, list it under `volatile`: recording again cannot mend that."

func (c sharedCause) wantsHint() bool { return c.MayBeVolatile && len(c.Breaks) == 0 }

func (s suiteRuns) staleCauses() []sharedCause {
	return s.shared(func(run *outcome.Run) []outcome.Staleness { return run.Stale })
}

// edits are the causes that made the recordings at the base stale.
func (s suiteRuns) edits() []sharedCause {
	return s.shared(func(run *outcome.Run) []outcome.Staleness { return run.Rerecorded })
}

func (s suiteRuns) shared(of func(*outcome.Run) []outcome.Staleness) (causes []sharedCause) {
	indexes := map[string]int{}
	for _, run := range s.runs {
		for _, stale := range of(run) {
			index, known := indexes[stale.Key()]
			if !known {
				index, indexes[stale.Key()] = len(causes), len(causes)
				causes = append(causes, sharedCause{
					Cause: playback.Cause{
						What:          stale.What,
						Diff:          stale.Diff,
						Spot:          stale.Spot,
						MayBeVolatile: stale.MayBeVolatile,
					},
				})
			}
			cases, shared := terminal.Some(stale.Cases), &causes[index]
			if len(stale.Cases) > 3 {
				cases = terminal.Count(len(stale.Cases), "recording")
			}
			shared.touches = append(shared.touches, run.Model+": "+cases)
			for _, broken := range stale.Breaks {
				if !slices.Contains(shared.Breaks, broken) {
					shared.Breaks = append(shared.Breaks, broken)
				}
			}
		}
	}
	return causes
}

// notes returns what is worth saying about a run and does not fail it.
func notes(run *outcome.Run) []string {
	lines := trendNotes(run.Trend)
	if len(run.Pending) > 0 {
		lines = append(lines, pendingNote(run.Source, run.Pending))
	}
	if len(run.Renamed) > 0 {
		lines = append(lines, "renamed, and kept the recording: "+terminal.Some(run.Renamed))
	}
	if what := "the server was not run, so its results"; run.Unchecked > 0 {
		if len(run.Suite.Redact) > 0 {
			what = "a call with redacted arguments, or any under --no-exec, is not run, so results"
		}
		if run.Suite.Agent != nil {
			what = "the agent was not run, so its requests and tool results"
		}
		lines = append(
			lines,
			fmt.Sprintf("not checked: %s in %s may be stale", what, terminal.Count(run.Unchecked, "case")),
		)
	}
	var unseen []string
	for i := range run.Cases {
		if c := &run.Cases[i]; c.HasUnseen() {
			unseen = append(unseen, c.String())
		}
	}
	if len(unseen) > 0 {
		lines = append(lines, "not checked: a result contract had no result to judge in "+terminal.Some(unseen))
	}
	if len(run.NeverRan) > 0 {
		lines = append(
			lines,
			"not checked: a valid call has no recorded result in "+terminal.Some(run.NeverRan)+"; record --force runs it",
		)
	}
	lines = append(append(lines, unkeptNotes(run)...), endingNotes(run)...)
	if s := run.Samples(); s != nil {
		text := fmt.Sprintf("pass^%d %.2f over %s", s.K, s.PassAll, terminal.Count(s.Cases, "sampled case"))
		var flips []string
		for _, flip := range s.Flipping {
			flips = append(flips, fmt.Sprintf("%s (%s pass)", flip.Case, flip.Count))
		}
		if flips != nil {
			text += "; flipping: " + terminal.Some(flips)
		}
		lines = append(lines, text)
	}
	return lines
}
