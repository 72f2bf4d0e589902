package report

import (
	"slices"

	"github.com/callpact/callpact/internal/base/value"
	"github.com/callpact/callpact/internal/conversation"
	"github.com/callpact/callpact/internal/gate/outcome"
	"github.com/callpact/callpact/internal/report/terminal"
)

// StoppedByMaxTurns words the end of a conversation that would have gone on.
const StoppedByMaxTurns = "max_turns stopped this conversation"

// EndingValue returns an ending for JSON, or nil where it is not known.
func EndingValue(e conversation.Ending) *value.Value { return value.UnlessZero(string(e)) }

// EndingLine words an ending, and is "" for one that is the model's own.
func EndingLine(e conversation.Ending) string {
	if e.Trouble() == "" {
		return ""
	}
	return "ending " + string(e) + ": " + e.Trouble()
}

// endingNotes names the cases that the model did not end itself, with one line for each way.
func endingNotes(run *outcome.Run) (lines []string) {
	cases := map[string][]string{}
	for i := range run.Cases {
		c := &run.Cases[i]
		if line := EndingLine(c.Ending); line != "" {
			cases[line] = append(cases[line], c.String())
		}
		if c.ReachedMaxTurns {
			cases[StoppedByMaxTurns] = append(cases[StoppedByMaxTurns], c.String())
		}
	}
	for line, names := range cases {
		lines = append(lines, line+": "+terminal.Some(names))
	}
	slices.Sort(lines)
	return lines
}

// endingsValue lists those cases.
func endingsValue(run *outcome.Run) *value.Value {
	list := value.NewArray()
	for i := range run.Cases {
		if c := &run.Cases[i]; c.Ending.Trouble() != "" || c.ReachedMaxTurns {
			list.Kids = append(
				list.Kids,
				*value.NewObject("case", c.Case, "sample", c.Sample, "ending", EndingValue(c.Ending), "reached_max_turns", c.ReachedMaxTurns),
			)
		}
	}
	return list
}
