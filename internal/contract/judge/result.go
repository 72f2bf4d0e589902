package judge

import (
	"github.com/callpact/callpact/internal/contract"
	"github.com/callpact/callpact/internal/conversation"
)

func (j *Judge) takeResult(e *conversation.Event) {
	if e.Call == 0 { // it answers no known call
		return
	}
	call := j.calls[e.Call-1]
	result := j.outcomeOf(call, e)
	if call.Arguments != nil || call.judged == nil {
		j.history.Answer(&call.Earlier, result)
	}
	c := call.judged
	if c == nil {
		return
	}
	c.Result = result
	// Without a contract there is nothing to decide on, unless the result was given for that.
	if j.contract == noContract && e.Result == nil {
		return
	}
	c.Decision = new(call.subject.Dispose(result, c.faults()))
	c.Abstained = c.Abstained || c.Decision.Abstained
	if c.Decision.Disagreement {
		c.Findings = disagreement()
		j.settleAgain(call)
	}
}

// outcomeOf decides what came of a call. Only its verdict can show that a result is a refusal.
func (j *Judge) outcomeOf(call *followed, e *conversation.Event) *conversation.Result {
	result := j.contract.Read(call.Tool, call.Arguments, e)
	mayBeRefusal := call.Invalid && result.Succeeded() && (e.Result == nil || e.Unflagged)
	if mayBeRefusal && isRefusal(e.Text, result.Data(), call.judged.faults()) {
		return result.AsFailure()
	}
	return result
}

// settleAgain derives the buckets anew, once a call has got a finding after its reply was judged.
func (j *Judge) settleAgain(call *followed) {
	answer := &j.verdict.Answers[call.answer]
	call.judged.settle()
	answer.settle()
	j.verdict.Bucket = Earliest(j.verdict.Bucket, answer.Bucket)
}

// Weigh returns what the contract would make of a result for a judged call, counted from 1. It changes nothing.
func (j *Judge) Weigh(call int, result *conversation.Result) contract.Decision {
	c := j.calls[call-1]
	return c.subject.Dispose(j.contract.Interpret(c.Tool, c.Arguments, result, false), c.judged.faults())
}
