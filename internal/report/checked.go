package report

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/callpact/callpact/internal/base/limits"
	"github.com/callpact/callpact/internal/contract"
	"github.com/callpact/callpact/internal/contract/judge"
	"github.com/callpact/callpact/internal/format/goldenfile"
	"github.com/callpact/callpact/internal/gate/outcome"
	"github.com/callpact/callpact/internal/report/terminal"
)

// These are the words of a report of `check`, and checked_formats.go puts them in each format.

func checkedOpening(c *outcome.Checked) opening {
	return opening{verb: "check", headline: checkedHeadline(c), status: c.Status(), steps: importSteps(c)}
}

func trafficCard(t *outcome.Traffic) card {
	return card{Figures: &t.Figures, size: trafficSize(t), notes: trafficNotes(t)}
}

func checkedHeadline(c *outcome.Checked) string {
	switch {
	case c.Status() == outcome.Failed && c.Failing:
		return "The contract is broken, and some input could not be read"
	case c.Status() == outcome.Failed:
		return "Some input could not be read"
	case c.Failing:
		return "The contract is broken"
	}
	return "No call breaks the contract"
}

func trafficSize(t *outcome.Traffic) string {
	return fmt.Sprintf(
		"%s, %s, %d failing",
		terminal.Count(t.Tally.Cases, t.Noun), terminal.Count(t.Tally.Calls, "call"), t.Failing,
	)
}

// failingOnlyByResult counts the failures that the buckets do not show.
func failingOnlyByResult(t *outcome.Traffic) int {
	more := t.Failing
	for _, bucket := range goldenfile.Buckets {
		if judge.Fails(bucket) {
			more -= t.Tally.Of(bucket)
		}
	}
	return more
}

func trafficNotes(t *outcome.Traffic) (lines []string) {
	if t.ToolErrors > 0 {
		const words = "tool errors: %s failed, which breaks nothing unless the tool has a `result` contract"
		lines = append(lines, fmt.Sprintf(words, terminal.Count(t.ToolErrors, "call")))
	}
	if t.Undescribed > 0 {
		lines = append(lines, fmt.Sprintf(
			"undescribed: %s had no schema, so only rules applied: %s",
			terminal.Count(t.Undescribed, "call"), terminal.Some(t.UndescribedTools),
		))
	}
	if t.Unranked {
		lines = append(lines, fmt.Sprintf(
			"not ranked: schema clauses and errors past the first %d; --format json has them all",
			limits.RankedClauses,
		))
	}
	return lines
}

// unlistedNotes are for the formats that list records.
func unlistedNotes(t *outcome.Traffic) []string {
	if len(t.Records) == t.Tally.Cases {
		return nil
	}
	return []string{
		fmt.Sprintf(
			"not listed: %s past the limit; the tally counts them, and --format json has them all",
			terminal.Count(t.Tally.Cases-len(t.Records), t.Noun),
		),
	}
}

const (
	unappliedTitle = "Rules that never applied"
	unreadTrouble  = "Not read"
)

func unappliedRules(c *outcome.Checked) (names []string) {
	for _, rule := range c.Unapplied {
		names = append(names, Placed(rule.Name, rule.Spot))
	}
	return names
}

func unreadMessage(c *outcome.Checked) string {
	switch c.Unread {
	case 0:
		return "could not be read to its end"
	case 1:
		return "has 1 record or part of one that could not be read"
	}
	return fmt.Sprintf("has %d records or parts of them that could not be read", c.Unread)
}

// inputTroubles are what a report of `check` does not cover.
func inputTroubles(c *outcome.Checked) (list []trouble) {
	if len(c.Faults) > 0 {
		list = append(
			list,
			trouble{kind: unreadTrouble, subject: "the input", message: unreadMessage(c), detail: c.Faults},
		)
	}
	if c.Untallied {
		message := fmt.Sprintf(
			"names more than %d models, and the later ones have no tally; --format json has their verdicts",
			limits.TalliedModels,
		)
		list = append(list, trouble{kind: "Not tallied", subject: "the input", message: message})
	}
	return list
}

// clauseOf tells a result's clause from a call's, since a schema can be either's.
func clauseOf(f outcome.Fault) string {
	if f.Disposition != "" {
		return "result " + f.Clause
	}
	return f.Clause
}

func faultFinding(f outcome.Fault) contract.Finding {
	return contract.Finding{Clause: clauseOf(f), Message: f.Message, Spot: f.Spot, Turn: f.Turn, Level: f.Level}
}

// exampleName returns the conversation and the call in it.
func exampleName(b *outcome.Breach) string {
	if b.Call == 0 {
		return b.Example.ID
	}
	return fmt.Sprintf("%s, call %d", b.Example.ID, b.Call)
}

func breachShare(t *outcome.Traffic, b *outcome.Breach) string {
	return fmt.Sprintf("%d of %s", b.Records, terminal.Count(t.Tally.Cases, t.Noun))
}

// importCommand keeps the step of the record's first fault that fits. It is "" for one that `import` does not take.
func importCommand(record *outcome.Record, fits func(outcome.Fault) bool) string {
	if record.Import == nil {
		return ""
	}
	words := []string{"callpact", "import"}
	for i, argument := range record.Import {
		words = append(words, terminal.Argument(argument))
		if at := slices.IndexFunc(record.Faults, fits); i > 0 && record.Import[i-1] == "--id" && at >= 0 &&
			record.Faults[at].Step > 0 {
			words = append(words, "--turn", strconv.Itoa(record.Faults[at].Step))
		}
	}
	return strings.Join(words, " ")
}

func isError(f outcome.Fault) bool { return !f.Warns() }

// importSteps offers the example of the first model's most broken rule.
func importSteps(c *outcome.Checked) []advice {
	for _, t := range c.Models {
		i := slices.IndexFunc(t.Breaches, func(b *outcome.Breach) bool {
			return b.Example.Import != nil
		})
		if i >= 0 {
			example := t.Breaches[i].Example
			sentence := "Keep a failing conversation as a regression case with:"
			if example.Piped {
				sentence = "To keep a failing conversation as a regression case, pipe the same input to:"
			}
			isBreach := func(f outcome.Fault) bool { return f.Clause == t.Breaches[i].Clause }
			return []advice{{sentence, importCommand(example, isBreach)}}
		}
	}
	return nil
}
