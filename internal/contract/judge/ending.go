package judge

import (
	"slices"
	"strings"

	"github.com/callpact/callpact/internal/conversation"
)

// Ending returns the first ending that was not the model's own, or else the last reply's.
func (c *Verdict) Ending() (ending conversation.Ending) {
	for i := range c.Answers {
		ending = c.Answers[i].Ending
		if ending.Trouble() != "" {
			break
		}
	}
	return ending
}

// hasProse reports whether the model said anything.
func (c *Verdict) hasProse() bool {
	return slices.ContainsFunc(c.Answers, func(a Answer) bool { return strings.TrimSpace(a.Text) != "" })
}
