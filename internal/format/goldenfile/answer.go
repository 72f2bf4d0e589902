package goldenfile

import (
	"slices"
	"strings"

	"github.com/callpact/callpact/internal/base/printable"
	"github.com/callpact/callpact/internal/base/value"
	"github.com/callpact/callpact/internal/contract"
	"github.com/callpact/callpact/internal/contract/judge"
)

// answersOf returns what is pinned of structured answers: all of each where the contract speaks of them,
// and otherwise only how one fails.
func answersOf(c *judge.Verdict, declared *contract.Contract) (answers []Call) {
	for _, answer := range c.Structured() {
		pinned := Call{Bucket: answer.Bucket, Tool: contract.AnswerName}
		pinned.pinFindings(&answer)
		if declared.Answer != nil && answer.Arguments != nil {
			pinned.Arguments = answer.Arguments.Sorted()
		}
		if declared.Answer != nil || len(answer.Findings) > 0 {
			answers = append(answers, pinned)
		}
	}
	return answers
}

func (e *Entry) writeAnswers(out *strings.Builder) {
	for _, answer := range e.Answers {
		line := "  answer " + answer.Bucket + " " + printable.JSON(answer.Arguments)
		writeLine(out, strings.TrimSuffix(line, " "))
		answer.writeClauses(out)
	}
}

func (e *Entry) readAnswer(line string) (ok bool) {
	answer := Call{Tool: contract.AnswerName}
	answer.Bucket, answer.Arguments, _ = strings.Cut(line, " ")
	if answer.Arguments != "" {
		v, err := value.Parse(answer.Arguments)
		if err != nil {
			return false
		}
		answer.Arguments = v.Sorted()
	}
	e.Answers = append(e.Answers, answer)
	return slices.Contains(Buckets, answer.Bucket) && !answer.IsStandIn()
}
