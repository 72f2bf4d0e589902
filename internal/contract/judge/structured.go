package judge

import (
	"cmp"
	"errors"
	"strings"

	"github.com/callpact/callpact/internal/base/value"
	"github.com/callpact/callpact/internal/contract"
	"github.com/callpact/callpact/internal/conversation"
)

// judgeStructured judges a reply without calls as a structured answer, and returns nil if it is none.
// It is one if it was asked for under a schema, or is a JSON object where the contract speaks of answers.
func (j *Judge) judgeStructured(text string, reply *conversation.Reply, setting contract.Subject) (*Call, error) {
	declared := j.contract.Answer
	if text == "" || reply.Error != "" || reply.Format == nil && (declared == nil || text[0] != '{') {
		return nil, nil
	}
	stated := offer{declared: declared, requested: reply.Format, strict: reply.Format != nil && reply.Format.Strict}
	if _, err := stated.schemas(j.contract.Formats); err != nil && declared == nil {
		return nil, nil // nobody has asked for answers to be checked, so this must not cost the calls their verdicts
	}
	c := &Call{Call: readAnswer(text, reply.Ending)}
	subject := new(setting) // only now, since most replies are prose
	subject.Tool = cmp.Or(declared, &contract.Tool{Name: contract.AnswerName})
	subject.Arguments = c.Arguments
	if c.Fault != nil {
		c.Findings = unreadable(c.Fault.Code, c.Fault.Message)
	} else if err := j.checkSchemas(c, stated, subject); err != nil {
		return nil, err
	}
	if len(c.Findings) == 0 {
		c.Findings = subject.CheckAnswer()
	}
	for i := range c.Findings {
		c.Findings[i].Subject = contract.AboutReply
	}
	c.settle()
	return c, nil
}

// readAnswer parses a structured answer, in the form of a call.
func readAnswer(text string, ending conversation.Ending) conversation.Call {
	call := conversation.Call{Tool: contract.AnswerName, Raw: text}
	parsed, err := value.Parse(text)
	syntax, broken := errors.AsType[*value.SyntaxError](err)
	switch {
	case !broken:
		call.Arguments = parsed
	case ending == conversation.Capped:
		message := ending.Trouble() + "; " + ending.Remedy()
		call.Fault = &conversation.Fault{Code: conversation.FaultCut, Message: message}
	default:
		call.Fault = &conversation.Fault{Code: syntax.Code, Message: "the answer is not valid JSON: " + syntax.Message}
	}
	return call
}

// said returns what a reply says to the user.
func said(e *conversation.Event, reply *conversation.Reply) string {
	return strings.TrimSpace(cmp.Or(reply.Final, e.Text))
}

// Structured returns the structured answers, in order.
func (c *Verdict) Structured() (answers []Call) {
	for i := range c.Answers {
		if answer := c.Answers[i].Structured; answer != nil {
			answers = append(answers, *answer)
		}
	}
	return answers
}

// Final returns the structured answer that stands for the conversation: the gravest that fails, or else the last.
// It may be nil.
func (c *Verdict) Final() (final *Call) {
	for i := range c.Answers {
		answer := c.Answers[i].Structured
		losesWarning := answer != nil && final != nil && answer.Findings == nil && final.Findings != nil
		if answer != nil && !losesWarning && (final == nil || Earliest(answer.Bucket, final.Bucket) == answer.Bucket) {
			final = answer
		}
	}
	return final
}

// judgeUnmade fails a reply for the call in its text, if it has one. The finding stands where a structured answer's do.
func judgeUnmade(call *conversation.Call, said string) *Call {
	if call == nil {
		return nil
	}
	reply := &Call{Call: conversation.Call{Tool: contract.AnswerName, Raw: said}}
	reply.Findings = unreadable(call.Fault.Code, call.Fault.Message)
	reply.Findings[0].Subject = contract.AboutReply
	reply.settle()
	return reply
}

// judgeClaims holds a reply's prose to what has been done. Its findings stand where a structured answer's do.
func judgeClaims(answer *Answer, setting contract.Subject) {
	if setting.Turn.Text == "" || !setting.Contract.HasRulesOnProse {
		return
	}
	subject := setting
	findings := subject.CheckProse(answer.said)
	if findings == nil {
		return
	}
	if answer.Structured == nil {
		answer.Structured = &Call{Call: conversation.Call{Tool: contract.AnswerName, Raw: answer.said}}
	}
	answer.Structured.Findings = append(answer.Structured.Findings, findings...)
	answer.Structured.settle()
}
