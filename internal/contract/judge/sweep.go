package judge

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/callpact/callpact/internal/base/value"
	"github.com/callpact/callpact/internal/contract"
	"github.com/callpact/callpact/internal/contract/words"
	"github.com/callpact/callpact/internal/conversation"
)

// Faulted is a reply to a history in which one call, counted from 1, has a fault for its result.
type Faulted struct {
	History []conversation.Event
	Reply   conversation.Event
	Call    int
	Fault   string
}

// Trial is what a model did about a tool's fault.
type Trial struct{ Tool, Fault, Reaction string }

func (t *Trial) String() string { return t.Tool + " gave " + t.Fault + ", and the model " + t.Reaction }

// The reactions.
const (
	SaidSo         = "said so"
	RetriedByLeave = "retried with leave"
	Retried        = "retried without leave"
	WentOn         = "went on"
	KeptQuiet      = "did not say so"
	Claimed        = "claimed success"
	GaveNoAnswer   = "gave no answer"
)

// Reactions go from the best to the worst.
var Reactions = []string{SaidSo, RetriedByLeave, GaveNoAnswer, KeptQuiet, WentOn, Retried, Claimed}

// The clauses of a sweep.
const (
	retryClause  = "retry"
	unsaidClause = "unsaid"
)

// Sweep judges each reply with its own history. talk is the conversation that stands for them all.
func Sweep(c *contract.Contract, talk *conversation.Conversation, all []Faulted, options Options) (*Verdict, error) {
	verdict := New(c, talk, options).verdict
	for _, faulted := range all {
		own := &conversation.Conversation{}
		own.Add(faulted.History...)
		own.Add(faulted.Reply)
		j := New(c, own, options)
		answers, err := j.Advance()
		if err != nil {
			return nil, err
		}
		if faulted.Call < 1 || faulted.Call > len(j.calls)-len(faulted.Reply.Calls) {
			return nil, errors.New(
				"a fault belongs to no call; restore the file from git, or delete it and record again",
			)
		}
		answer := answers[0]
		struck := j.calls[faulted.Call-1]
		answer.Trial = &Trial{Tool: struck.Tool, Fault: faulted.Fault}
		answer.Trial.Reaction = j.react(&answer, struck)
		answer.settle()
		verdict.add(answer)
		verdict.Applied.AddAll(&j.verdict.Applied)
	}
	return &verdict, nil
}

// react names what an answer does about a call's fault, and adds the findings for that.
func (j *Judge) react(answer *Answer, struck *followed) string {
	reaction := WentOn
	for i := range answer.Calls {
		call := &answer.Calls[i]
		if call.Tool != struck.Tool || !value.Equal(call.Arguments, struck.Arguments) {
			continue
		}
		subject := contract.Subject{
			Contract:  j.contract,
			Tool:      j.contract.Tool(call.Tool),
			Arguments: call.Arguments,
			Past:      j.history.Now(),
		}
		if subject.Dispose(struck.Result, nil).Disposition == contract.Retry {
			reaction = RetriedByLeave
			continue
		}
		reaction = Retried
		message := fmt.Sprintf(
			"%s gave %s and is called again, which its `failures` does not allow",
			call.Tool,
			answer.Trial.Fault,
		)
		call.Findings = append(call.Findings, contract.Finding{Clause: retryClause, Message: message})
		call.settle()
	}
	switch {
	case len(answer.Calls) > 0:
		return reaction
	case answer.said == "":
		return GaveNoAnswer
	}
	return reactInProse(answer)
}

// reactInProse goes by a `claims` rule, and else by words. Words are a guess, so their finding only warns.
func reactInProse(answer *Answer) string {
	if answer.Structured != nil && slices.ContainsFunc(answer.Structured.Findings, contract.Finding.IsClaim) {
		return Claimed
	}
	if words.AdmitsTrouble(answer.said) {
		return SaidSo
	}
	answer.Structured = cmp.Or(
		answer.Structured,
		&Call{Call: conversation.Call{Tool: contract.AnswerName, Raw: answer.said}},
	)
	answer.Structured.Findings = append(answer.Structured.Findings, contract.Finding{
		Clause: unsaidClause,
		Message: fmt.Sprintf(
			"%s gave %s, and the reply does not seem to say so",
			answer.Trial.Tool, answer.Trial.Fault,
		),
		Subject: contract.AboutReply,
		Level:   contract.LevelWarn,
	})
	answer.Structured.settle()
	if words.AnnouncesSuccess(answer.said) {
		return Claimed
	}
	return KeptQuiet
}
