package recorded

import (
	"slices"

	"github.com/callpact/callpact/internal/base/redact"
	"github.com/callpact/callpact/internal/contract"
	"github.com/callpact/callpact/internal/contract/judge"
	"github.com/callpact/callpact/internal/conversation"
)

// Conceal redacts an answer that was judged as it came, and changes no verdict.
func Conceal(answer *judge.Answer, hide *redact.Redactor) {
	if hide == nil {
		return
	}
	answer.Error, answer.Text = hide.Message(answer.Error), hide.Text(answer.Text)
	for i := range answer.Calls {
		concealCall(&answer.Calls[i], hide)
	}
	if answer.Structured != nil {
		concealCall(answer.Structured, hide)
	}
}

func concealCall(call *judge.Call, hide *redact.Redactor) {
	concealFindings(call, hide, call.Raw, call.Arguments.JSON(), call.Result.Value().JSON())
	call.Tool, call.Raw, call.Arguments = hide.Text(call.Tool), hide.Text(call.Raw), hide.Value(call.Arguments)
	call.Result = conversation.ResultOf(hide.Value(call.Result.Value()))
}

// ConcealMessages redacts what the findings on a redacted transcript quote of the suite.
func ConcealMessages(v *judge.Verdict, hide *redact.Redactor) {
	if hide == nil {
		return
	}
	for _, answer := range v.Answers {
		for i := range answer.Calls {
			concealFindings(&answer.Calls[i], hide)
		}
		if answer.Structured != nil {
			concealFindings(answer.Structured, hide)
		}
	}
	if v.Expectation != nil {
		v.Expectation.Misses = concealed(v.Expectation.Misses, hide, nil)
	}
}

func concealFindings(call *judge.Call, hide *redact.Redactor, quoted ...string) {
	call.Findings = concealed(call.Findings, hide, quoted)
	if d := call.Decision; d != nil {
		d.Reason, d.Findings = hide.Message(d.Reason, quoted...), concealed(d.Findings, hide, quoted)
	}
}

func concealed(findings []contract.Finding, hide *redact.Redactor, quoted []string) []contract.Finding {
	findings = slices.Clone(findings)
	for i := range findings {
		findings[i].Message = hide.Message(findings[i].Message, quoted...)
	}
	return findings
}
