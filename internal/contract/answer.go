package contract

import (
	"maps"
	"slices"

	"github.com/callpact/callpact/internal/base/value"
)

// AnswerName stands for a structured answer where a tool's name would.
const AnswerName = "the answer"

// aboutCalls are the kinds of rule that count or follow calls, of which an answer is none.
var aboutCalls = []string{"unique", "at_most", "total", "no_repeat", "then", "turn"}

// AnswerRules reads the rules on a structured answer.
func (r *Reader) AnswerRules(answer *Tool, list *value.Value) []*Rule {
	rules := r.Rules(answer, list, false)
	for _, rule := range rules {
		if slices.Contains(aboutCalls, rule.Kind) {
			r.Faults.Add(rule.Spot.Errorf("`%s` checks a call, not an answer; move this rule to a tool", rule.Kind), rule.Spot)
		}
	}
	return rules
}

// CheckAnswer is Check for a structured answer, which the suite-wide rules on calls leave alone.
func (c *Subject) CheckAnswer() []Finding {
	e := evaluation{Subject: c, root: c.Arguments, rootSchema: c.Schema}
	return e.run(c.Tool.Rules)
}

// AnswerSchema returns the schema that the contract, which may be nil, states for an answer, or nil.
func (c *Contract) AnswerSchema() *value.Value {
	if c == nil || c.Answer == nil {
		return nil
	}
	return c.Answer.Parameters
}

// WithTools returns the contract for those tools alone.
func (c *Contract) WithTools(tools []*Tool) Contract {
	narrowed := *c
	narrowed.Tools, narrowed.toolByName = nil, nil
	for _, tool := range tools {
		narrowed.AddTool(tool)
	}
	return narrowed
}

// Beside returns the contract with those tools as well, each in the place of any of its name.
func (c *Contract) Beside(tools []*Tool) Contract {
	widened := *c
	widened.Tools, widened.toolByName = slices.Clip(c.Tools), maps.Clone(c.toolByName)
	for _, tool := range tools {
		widened.AddTool(tool)
	}
	return widened
}
