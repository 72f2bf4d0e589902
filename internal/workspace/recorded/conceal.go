package recorded

import (
	"slices"

	"github.com/callpact/callpact/internal/base/redact"
	"github.com/callpact/callpact/internal/contract"
	"github.com/callpact/callpact/internal/contract/judge"
)

// verdictWords are the judge's words that renderers and programs go by.
var verdictWords = slices.Concat(judge.Buckets[:], contract.Dispositions, []string{contract.AnswerName, "ok"})

// Exit returns a redactor's exit for what holds verdicts. It changes none of them.
func Exit(hide *redact.Redactor) *redact.Exit { return hide.Exit().Keeping(verdictWords...) }

// Conceal redacts an answer that was judged as it came.
func Conceal(answer *judge.Answer, hide *redact.Redactor) {
	*answer = redact.Conceal(Exit(hide), *answer)
}

// ConcealMessages redacts what the findings on a redacted transcript quote of the suite.
func ConcealMessages(v *judge.Verdict, hide *redact.Redactor) {
	if hide == nil {
		return
	}
	exit := Exit(hide)
	conceal := func(findings []contract.Finding) {
		for i := range findings {
			findings[i].Message = exit.Text(findings[i].Message)
		}
	}
	concealCall := func(call *judge.Call) {
		conceal(call.Findings)
		if d := call.Decision; d != nil {
			d.Reason = exit.Text(d.Reason)
			conceal(d.Findings)
		}
	}
	for _, answer := range v.Answers {
		for i := range answer.Calls {
			concealCall(&answer.Calls[i])
		}
		if answer.Structured != nil {
			concealCall(answer.Structured)
		}
	}
	if v.Expectation != nil {
		conceal(v.Expectation.Misses)
	}
}
