package lint

import (
	"fmt"

	"github.com/callpact/callpact/internal/base/value"
	"github.com/callpact/callpact/internal/report/terminal"
)

// Print writes the report for people.
func (r *Report) Print(s *terminal.Screen) {
	for _, f := range r.Findings {
		s.Line("%s: %s %s", terminal.Bold.Sprintf("%s", f.Place), f.Message, terminal.Yellow.Sprintf("[%s]", f.Rule))
		s.Line("  %s", f.Suggestion)
	}
	for i, e := range r.Evidence {
		if i == 0 || e.Suite != r.Evidence[i-1].Suite || e.Model != r.Evidence[i-1].Model {
			s.Line("%s  %s  evidence from the recordings", terminal.Bold.Sprintf("%s", e.Suite), e.Model)
		}
		s.Line("  %s: %s", e.Message, terminal.Some(e.Cases))
	}
	summary := fmt.Sprintf("%s, %s", terminal.Count(r.Tools, "tool"), terminal.Count(len(r.Findings), "finding"))
	if len(r.Ignored) > 0 {
		summary += fmt.Sprintf(", %d ignored", len(r.Ignored))
	}
	s.Line("%s.", summary)
}

// Value returns the report as a JSON document.
func (r *Report) Value() *value.Value {
	return value.NewObject(
		"findings", value.Map(r.Findings, findingValue), "ignored", value.Map(r.Ignored, findingValue),
		"evidence", value.Map(r.Evidence, func(e Evidence) *value.Value {
			return value.NewObject(
				"suite", e.Suite,
				"model", e.Model,
				"kind", e.Kind,
				"message", e.Message,
				"calls", e.Calls,
				"cases", e.Cases,
			)
		}),
	)
}

func findingValue(f Finding) *value.Value {
	return value.NewObject(
		"rule", f.Rule,
		"suite", f.Suite,
		"tool", f.Tool,
		"path", f.Path,
		"message", f.Message,
		"suggestion", f.Suggestion,
		"file", f.Place.File,
		"line", f.Place.Line,
		"column", f.Place.Col,
		"reason", value.UnlessZero(f.Reason),
	)
}
