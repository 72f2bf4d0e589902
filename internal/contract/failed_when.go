package contract

import (
	"cmp"
	"slices"
	"strings"

	"github.com/callpact/callpact/internal/base/source"
	"github.com/callpact/callpact/internal/base/value"
	"github.com/callpact/callpact/internal/contract/expr"
	"github.com/callpact/callpact/internal/conversation"
)

// FailedWhen says which results are failures, though nothing flags them.
type FailedWhen struct {
	*expr.Program
	Spot source.Spot
}

// FailedWhen reads a tool's `failed_when`, or with a nil tool the suite's. Absent gives nil.
func (r *Reader) FailedWhen(tool *Tool, body *value.Value) *FailedWhen {
	if !body.Given() {
		return nil
	}
	program, err := expr.Compile(r.Text(body))
	if err != nil {
		r.Fail(body, "`failed_when` is not valid CEL: %v; its variables are result and args", err)
		return nil
	}
	for _, read := range program.Reads {
		// A result's schema describes a success, so it need not have the fields of a failure.
		if read[0] == "args" && len(read) > 1 {
			r.Argument(tool, strings.Join(read[1:], "."), body)
		} else if read[0] != "args" && read[0] != "result" && slices.Contains(expr.Variables, read[0]) {
			r.Fail(body, "`failed_when` cannot read `%s`; its variables are result and args", read[0])
		}
	}
	return &FailedWhen{program, r.Spot(body)}
}

// Interpret returns what a call came to. A flagged failure stands, and `failed_when` decides on the rest.
// Where that is absent or cannot be evaluated, a result that may be an unflagged failure goes by its looks.
func (c *Contract) Interpret(
	tool string,
	arguments *value.Value,
	stated *conversation.Result,
	byLooks bool,
) *conversation.Result {
	if !stated.Succeeded() && byLooks {
		return stated.AsFailure()
	}
	if !stated.Succeeded() {
		return stated.WithHiddenCode()
	}
	failed, decided := c.failsByTest(tool, arguments, stated)
	if failed || !decided && byLooks && stated.LooksFailed() {
		return stated.AsFailure()
	}
	return stated
}

// failsByTest applies the tool's `failed_when`, or else the suite's.
func (c *Contract) failsByTest(tool string, arguments *value.Value, r *conversation.Result) (failed, decided bool) {
	test := c.FailedWhen
	if own := c.Tool(tool); own != nil {
		test = cmp.Or(own.FailedWhen, test)
	}
	if test == nil {
		return false, false
	}
	subject := &Subject{Contract: c, Arguments: arguments}
	holds, err := test.Holds(&evaluation{Subject: subject, payload: r.Data(), rule: &Rule{}})
	return holds, err == nil
}

// Read returns what the call that a result's event answers came to.
func (c *Contract) Read(tool string, arguments *value.Value, e *conversation.Event) *conversation.Result {
	if e.Result != nil {
		return c.Interpret(tool, arguments, e.Result, e.Unflagged)
	}
	return c.Interpret(tool, arguments, conversation.ResultOfText(e.Text, e.IsError), true)
}
