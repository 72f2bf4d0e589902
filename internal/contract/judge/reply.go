package judge

import (
	"cmp"
	"slices"
	"strings"

	"github.com/callpact/callpact/internal/base/value"
	"github.com/callpact/callpact/internal/contract"
	"github.com/callpact/callpact/internal/conversation"
)

var (
	noArguments = value.Value{Kind: value.Object}
	plainReply  conversation.Reply
)

func (j *Judge) takeReply(e *conversation.Event) error {
	turn := &contract.Turn{Number: e.Turn, Calls: len(e.Calls), Text: prose(e)}
	if e.History {
		turn.Number = 0
	}
	past := j.history.Now()
	calls := j.follow(e, turn)
	if e.History {
		return nil
	}
	reply := cmp.Or(e.Reply, &plainReply)
	answer := Answer{
		Error:    reply.Error,
		Text:     e.Text,
		Model:    reply.Model,
		Ending:   reply.Ending,
		Calls:    make([]Call, len(calls)),
		UserTurn: e.UserTurn,
		said:     said(e, reply),
		reply:    reply,
	}
	setting := contract.Subject{
		Contract: j.contract,
		Past:     past,
		Intent:   j.options.Intent,
		Lookups:  j.options.Lookups,
		Skip:     j.options.Skip,
		Turn:     turn,
		Applied:  j.verdict.Applied,
	}
	var err error
	if len(calls) == 0 {
		answer.Structured, err = j.judgeStructured(answer.said, reply, setting)
	}
	for i := 0; i < len(calls) && err == nil; i++ {
		answer.Calls[i].Call = e.Calls[i]
		calls[i].judged = &answer.Calls[i]
		calls[i].subject = setting
		err = j.judgeCall(&calls[i], reply)
	}
	if err != nil {
		return err
	}
	answer.settle()
	j.verdict.add(answer)
	return nil
}

// follow makes a reply history for what comes after it, and returns its calls.
func (j *Judge) follow(e *conversation.Event, turn *contract.Turn) []followed {
	calls := make([]followed, len(e.Calls))
	readable := make([]*contract.Earlier, 0, len(calls))
	for i, call := range e.Calls {
		calls[i].Earlier = contract.Earlier{Tool: call.Tool, Arguments: call.Arguments, Turn: turn.Number}
		calls[i].answer = len(j.verdict.Answers)
		j.calls = append(j.calls, &calls[i])
		if call.Arguments != nil || e.History {
			readable = append(readable, &calls[i].Earlier)
		}
	}
	j.shadows = e.IsShadow()
	if !j.shadows {
		j.history.Say(e.Kind, turn.Text, turn.Number)
		j.history.Add(readable...)
	}
	return calls
}

// prose returns what a reply says to the user. One whose calls are written in its text says nothing else.
func prose(e *conversation.Event) string {
	isInText := func(call conversation.Call) bool {
		return call.Source == nil && call.Raw != "" && strings.Contains(e.Text, call.Raw)
	}
	if slices.ContainsFunc(e.Calls, isInText) {
		return ""
	}
	return e.Text
}
