package contract

import (
	"maps"
	"slices"

	"github.com/callpact/callpact/internal/base/value"
)

// AnswerName stands for a structured answer where a tool's name would.
const AnswerName = "the answer"

// AnswerRules reads the rules on a structured answer.
func (r *Reader) AnswerRules(answer *Tool, list *value.Value) []*Rule {
	return r.readRules(list, ruleReader{Reader: r, owner: answer, on: onAnswers})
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
	narrowed.Tools = nil
	narrowed.toolByName = nil
	for _, tool := range tools {
		narrowed.AddTool(tool)
		narrowed.HasRulesOnProse = narrowed.HasRulesOnProse || slices.ContainsFunc(tool.Rules, (*Rule).ReadsProse)
	}
	return narrowed
}

// Beside returns the contract with those tools as well, each in the place of any of its name.
func (c *Contract) Beside(tools []*Tool) Contract {
	widened := *c
	widened.Tools = slices.Clip(c.Tools)
	widened.toolByName = maps.Clone(c.toolByName)
	for _, tool := range tools {
		widened.AddTool(tool)
	}
	return widened
}
