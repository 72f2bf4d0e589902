package conversation

import (
	"fmt"
	"strings"
	"testing"
)

func TestRepliesKnowTheirUsersTurn(t *testing.T) {
	turns := []string{"Refund A-1, Yes really.", "Yes", "Yes"}
	for talk, want := range map[string]string{
		"Refund A-1, Yes really.|*|Yes|*|*|Yes|*":                        "[0 1 1 2]",
		"<q>Refund A-1, Yes really.</q>|*|<q>Yes</q>|*":                  "[0 1]",
		"Route: Refund A-1, Yes really.|*|Do: Refund A-1, Yes really.|*": "[0 0]",
		"Refund A-1, Yes really.\nYes\nYes|*":                            "[0]",
		"Refund A-1, Yes really.|*|Go on.|*|Yes|*":                       "[0 0 1]",
	} {
		var c Conversation
		for text := range strings.SplitSeq(talk, "|") {
			c.Add(Event{Kind: map[bool]Kind{true: Assistant, false: User}[text == "*"], Text: text})
		}
		c.MarkTurns(turns)
		var got []int
		for _, e := range c.Events {
			if e.Kind == Assistant {
				got = append(got, e.UserTurn)
			}
		}
		if fmt.Sprint(got) != want {
			t.Errorf("%q gives %v, want %s", talk, got, want)
		}
	}
}
