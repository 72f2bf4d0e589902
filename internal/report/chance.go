package report

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/callpact/callpact/internal/base/value"
	"github.com/callpact/callpact/internal/gate/chance"
	"github.com/callpact/callpact/internal/gate/outcome"
	"github.com/callpact/callpact/internal/gate/retest"
	"github.com/callpact/callpact/internal/report/terminal"
)

// countsLine sets today's passes beside the earlier ones.
func countsLine(c chance.Case) string { return fmt.Sprintf("%s pass, and %s did", c.New, c.Old) }

// evidenceLine says how sure a change is, and is "" where there is nothing to add.
func evidenceLine(c outcome.Change) string {
	var parts []string
	if c.Samples.New.Of > 0 {
		parts = append(parts, "samples: "+countsLine(c.Samples))
	}
	if c.Retest != nil && (c.Worse || c.Kind == outcome.Fixed || c.Kind == outcome.Flaky) {
		parts = append(parts, RetestLine(c.Retest))
	}
	return strings.Join(parts, "; ")
}

// RetestLine says what asking again has shown.
func RetestLine(r *retest.Retest) string {
	asked := "asked again, " + countsLine(r.Counts)
	switch {
	case r.Counts.New.Of == 0 && r.Reason == "":
		return r.Evidence + ": it has not been asked again, and may be chance"
	case r.Counts.New.Of == 0:
		return r.Evidence + ": " + strings.Join(strings.Fields(r.Reason), " ")
	case r.Reason != "":
		return r.Evidence + ": " + asked + "; " + strings.Join(strings.Fields(r.Reason), " ")
	case r.Open:
		return r.Evidence + ": " + asked + ", which is too few to decide"
	}
	return r.Evidence + ": " + asked
}

// lead says what matters most of a run that was recorded again, and is "" for any other.
func lead(run *outcome.Run) string {
	if run.Trend == nil {
		return ""
	}
	byEvidence := map[string][]outcome.Change{}
	for _, c := range changedCases(run) {
		if i := slices.IndexFunc(c, func(change outcome.Change) bool { return change.Worse }); i >= 0 {
			byEvidence[c[i].Evidence] = append(byEvidence[c[i].Evidence], c[i])
		} else if c.kind() == outcome.Flaky {
			byEvidence[retest.Chance] = append(byEvidence[retest.Chance], c[0])
		}
	}
	var sentences []string
	for _, evidence := range []string{retest.Confirmed, "", retest.Unconfirmed} {
		if changes := byEvidence[evidence]; len(changes) > 0 {
			sentences = append(sentences, regressionsSentence(changes))
		}
	}
	if run.Dropped() {
		sentences = append(sentences, "The whole run dropped: "+ratesLine(run.Trend)+".")
	}
	if sentences == nil {
		sentences = []string{"No regression."}
	}
	if flaky := len(byEvidence[retest.Chance]); flaky == 1 {
		sentences = append(sentences, "1 case is flaky.")
	} else if flaky > 1 {
		sentences = append(sentences, fmt.Sprintf("%d cases are flaky.", flaky))
	}
	return strings.Join(sentences, " ")
}

// regressionsSentence takes one change of each case, all with the same evidence.
func regressionsSentence(changes []outcome.Change) string {
	first := changes[0]
	sentence := terminal.Count(len(changes), "regression") + ", " + cmp.Or(first.Evidence, "certain")
	if len(changes) == 1 && first.Evidence == retest.Confirmed {
		sentence += ": " + countsLine(first.Retest.Counts)
	}
	return sentence + "."
}

func ratesLine(t *outcome.Trend) string {
	return fmt.Sprintf("%.0f%% pass, and %.0f%% did", 100*t.New, 100*t.Old)
}

func points(share float64) string { return strconv.FormatFloat(100*share, 'f', 1, 64) + " points" }

func trendNotes(t *outcome.Trend) []string {
	if t == nil {
		return nil
	}
	line := "the whole run: " + ratesLine(t)
	switch {
	case t.Visible == 0:
		line += "; it has too few samples to show any drop"
	case t.Dropped:
		line += fmt.Sprintf(", a drop beyond chance (p = %.2g); one of %s would have shown", t.P, points(t.Visible))
	default:
		line += "; no drop beyond chance, where one of " + points(t.Visible) + " would have shown"
	}
	if t.New >= t.Old {
		return []string{line}
	}
	var rises []string
	for _, rise := range t.Faults {
		rises = append(rises, rise.Fault+" by "+points(rise.By))
	}
	return []string{line, "failing more often: " + terminal.Some(rises)}
}

// confirmSteps give the command that asks again, for each run with a regression that it could decide.
func confirmSteps(r *outcome.Report) (steps []advice) {
	canBeDecided := func(t *retest.Retest) bool { return t.Open && !t.Better }
	for _, run := range r.Runs {
		if !slices.ContainsFunc(run.Retests(), canBeDecided) || run.Suite.IsInProcess() {
			continue
		}
		command := recordCommand(&run.Figures) + " --confirm"
		if r.Base != "" && r.Base != "HEAD" {
			command += " --base " + terminal.Argument(r.Base)
		}
		steps = append(steps, advice{"A new recording may be worse by chance. Find out with:", command})
	}
	return steps
}

// onlyByChance reports whether flaky cases are all that fails the gate.
func onlyByChance(r *outcome.Report) bool {
	isMore := func(run *outcome.Run) bool {
		isSure := func(c outcome.Change) bool { return c.Kind != outcome.Flaky && (c.Evidence == "" || c.Worse) }
		return len(runStates(run)) > 0 || slices.ContainsFunc(run.Changes, isSure)
	}
	return r.Status() == outcome.Differs && len(r.Orphans)+len(r.Retired) == 0 && !slices.ContainsFunc(r.Runs, isMore)
}

func countValue(c chance.Count) *value.Value { return value.NewObject("passes", c.Passes, "of", c.Of) }

// RetestValue returns that as JSON.
func RetestValue(r *retest.Retest) *value.Value {
	return value.NewObject(
		"case", r.Case,
		"evidence", r.Evidence,
		"old", countValue(r.Counts.Old),
		"new", countValue(r.Counts.New),
		"reason", value.UnlessZero(r.Reason),
	)
}

func shareValue(share float64) *value.Value {
	return value.NewNumber(strconv.FormatFloat(share, 'g', 6, 64))
}

func trendValue(t *outcome.Trend) *value.Value {
	if t == nil {
		return nil
	}
	visible := value.NewNull()
	if t.Visible > 0 {
		visible = shareValue(t.Visible)
	}
	return value.NewObject(
		"cases", t.Cases,
		"old_rate", shareValue(t.Old),
		"new_rate", shareValue(t.New),
		"p_value", shareValue(t.P),
		"dropped", value.NewBool(t.Dropped),
		"smallest_visible_drop", visible,
		"clauses", value.Map(t.Faults, func(rise outcome.Rise) *value.Value {
			return value.NewObject("clause", rise.Fault, "rise", shareValue(rise.By))
		}),
	)
}
