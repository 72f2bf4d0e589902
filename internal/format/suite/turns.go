package suite

import (
	"cmp"
	"slices"
	"strings"

	"github.com/callpact/callpact/internal/base/value"
	"github.com/callpact/callpact/internal/contract"
)

// Opening returns the message that the model answers first.
func (c *Case) Opening() Message { return Message{Role: "user", Content: c.Prompt, Parts: c.Parts} }

// UserTurns returns the texts of the user's turns.
func (c *Case) UserTurns() []string {
	texts := []string{c.Prompt}
	for _, turn := range c.Later {
		texts = append(texts, turn.Content)
	}
	return texts
}

// Input returns what an agent is given: the prompt, or a line for each turn.
func (c *Case) Input() string {
	if !c.HasTurns {
		return c.Prompt
	}
	return strings.Join(c.UserTurns(), "\n") + "\n"
}

func (c *Case) hasPrompt() bool { return c.Prompt != "" || c.Parts != nil }

func (r *reader) readTurns(c *Case, entry *value.Value) {
	list := entry.Get("turns")
	c.HasTurns = list.Given()
	if !c.HasTurns {
		return
	} else if entry.Get("prompt").Given() {
		r.Fail(entry.Get("prompt"), "this case has both `prompt` and `turns`; make the prompt the first turn")
	}
	if len(list.Items()) == 0 {
		r.WrongType(list, "a list of turns, such as [{user: Hello.}]")
	}
	var expected []*contract.Expectation
	for i, turn := range list.Items() {
		said := &turn
		if turn.Kind == value.Object {
			r.section(&turn, "turn")
			said = r.Need(&turn, "user", "turn")
		}
		m := r.message("user", said)
		m.Content = strings.TrimRight(m.Content, "\r\n")
		if said != nil && strings.TrimSpace(m.Content) == "" && m.Parts == nil {
			r.Fail(said, "the user says nothing in this turn; write their message")
		} else if r.suite.Agent != nil && strings.ContainsAny(m.Content, "\r\n") {
			r.Fail(said, "an agent gets each turn as one line, and this one has several; join them, as YAML's > does")
		}
		expected = append(expected, r.expectation(turn.Get("expect"), c))
		if i == 0 {
			c.Prompt, c.Parts = m.Content, m.Parts
		} else {
			c.Later = append(c.Later, m)
		}
	}
	if first := slices.IndexFunc(expected, func(e *contract.Expectation) bool { return e != nil }); first >= 0 {
		c.Expect = cmp.Or(c.Expect, &contract.Expectation{Spot: expected[first].Spot})
		meanings := value.Map(expected, func(e *contract.Expectation) *value.Value {
			return cmp.Or(e, &contract.Expectation{Meaning: value.NewNull()}).Meaning
		})
		c.Expect.Turns = expected
		c.Expect.Meaning = c.Expect.Meaning.With("turns", meanings)
	}
}
