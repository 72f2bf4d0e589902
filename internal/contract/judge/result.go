package judge

import (
	"github.com/callpact/callpact/internal/contract"
	"github.com/callpact/callpact/internal/conversation"
)

func (j *Judge) takeResult(e *conversation.Event) {
	if e.Call == 0 {
		j.takeOrphan(e)
		return
	}
	call := j.calls[e.Call-1]
	result := j.outcomeOf(call, e)
	call.Doubtful = j.isInDoubt(call, result, e.Text)
	if call.Arguments != nil || call.judged == nil {
		j.history.Answer(&call.Earlier, result)
	}
	c := call.judged
	if c == nil || !result.Succeeded() && e.Text == c.HeldBack() { // the gateway wrote that, and no tool
		return
	}
	c.Result = result
	// Without a contract there is nothing to decide on, unless the result was given for that.
	if j.contract == noContract && e.Result == nil {
		return
	}
	if tool := call.subject.Tool; j.options.ErrorsPass && !result.Succeeded() && c.MayRun() &&
		(tool == nil || tool.Result == nil) {
		return
	}
	c.Decision = new(call.subject.Dispose(result, c.Faults()))
	c.Abstained = c.Abstained || c.Decision.Abstained
	if c.Decision.Disagreement {
		c.Findings = disagreement()
		j.settleAgain(call)
	}
}

// takeOrphan takes a result whose call is not known, as when that was trimmed from the history.
func (j *Judge) takeOrphan(e *conversation.Event) {
	if result := j.contract.Read(e.Tool, nil, e); result.Succeeded() && !opensAsRefusal(e.Text) {
		j.history.Show(e.Tool, result)
	}
}

// isInDoubt reports whether a failed call may have had its effect, and its contract does not allow a retry.
func (j *Judge) isInDoubt(call *followed, result *conversation.Result, text string) bool {
	if !result.LeavesDoubt() || conversation.IsOwnRefusal(text) {
		return false
	}
	if call.Invalid && isRefusal(text, result.Data(), call.judged.Faults()) {
		return false
	}
	if j.lostAnswers == nil {
		j.lostAnswers = map[string]int{}
	}
	content := conversation.Call{Tool: call.Tool, Arguments: call.Arguments}.Content()
	j.lostAnswers[content] += max(1, result.Attempt)
	return !j.contract.Tool(call.Tool).AllowsRetry(result, j.lostAnswers[content])
}

// outcomeOf decides what came of a call. Only its verdict can show that a result is a refusal.
func (j *Judge) outcomeOf(call *followed, e *conversation.Event) *conversation.Result {
	result := j.contract.Read(call.Tool, call.Arguments, e)
	mayBeRefusal := call.Invalid && result.Succeeded() && (e.Result == nil || e.Unflagged)
	if mayBeRefusal && isRefusal(e.Text, result.Data(), call.judged.Faults()) {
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
	return c.subject.Dispose(j.contract.Interpret(c.Tool, c.Arguments, result, false), c.judged.Faults())
}
