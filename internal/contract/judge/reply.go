package judge

import (
	"cmp"
	"errors"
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
	turn := j.room.turnOf(e)
	past := j.history.Now()
	calls := j.follow(e, turn)
	if e.History {
		return nil
	}
	answer, err := j.judgeReply(e, calls, turn, past)
	if err == nil {
		j.verdict.add(answer)
	}
	return err
}

func (r *room) turnOf(e *conversation.Event) *contract.Turn {
	turn := r.turns.New(contract.Turn{Number: e.Turn, Text: prose(e)})
	if e.History {
		turn.Number = 0
	}
	return turn
}

// Try judges a reply as the next one, and does not add it.
func (j *Judge) Try(e conversation.Event) (Answer, error) {
	e.Turn = j.verdict.Conversation.Turns() + 1
	var apart room // the judge's own would keep the reply in memory
	turn := apart.turnOf(&e)
	calls := apart.callsOf(&e, turn, len(j.verdict.Answers))
	answer, err := j.judgeReply(&e, calls, turn, j.history.Now())
	if err != nil {
		return answer, err
	}
	j.options.Sightings.Add(answer)
	return answer, j.options.Sightings.Slips()
}

func (j *Judge) judgeReply(
	e *conversation.Event,
	calls []followed,
	turn *contract.Turn,
	past contract.Moment,
) (answer Answer, err error) {
	reply := cmp.Or(e.Reply, &plainReply)
	if reply.Unread != "" {
		return answer, errors.New(reply.Unread + "; upgrade callpact, or leave out the tool or setting that brings it")
	}
	answer = Answer{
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
		Contract:   j.contract,
		Past:       past,
		PastIsLost: j.options.PastIsLost,
		Intent:     j.options.Intent,
		Lookups:    j.options.Lookups,
		Skip:       j.options.Skip,
		Turn:       turn,
		Applied:    &j.verdict.Applied,
	}
	if len(calls) == 0 {
		answer.Structured, err = j.judgeStructured(answer.said, reply, setting)
		answer.Structured = cmp.Or(answer.Structured, judgeUnmade(e.Unmade, answer.said))
	}
	for i := 0; i < len(calls) && err == nil; i++ {
		answer.Calls[i].Call = e.Calls[i]
		calls[i].judged = &answer.Calls[i]
		calls[i].subject = setting
		err = j.judgeCall(&calls[i], reply)
	}
	if err == nil && !j.isRecalling {
		judgeClaims(&answer, setting)
	}
	answer.settle()
	return answer, err
}

// callsOf returns the calls of a reply, whose answer will have that index.
func (r *room) callsOf(e *conversation.Event, turn *contract.Turn, answer int) []followed {
	calls := r.followed.Take(len(e.Calls))
	turn.Calls = r.earlier.Take(len(e.Calls))
	for i, call := range e.Calls {
		calls[i].Earlier = contract.Earlier{Tool: call.Tool, Arguments: call.Arguments, Turn: turn.Number}
		calls[i].answer = answer
		turn.Calls[i] = &calls[i].Earlier
	}
	return calls
}

// follow makes a reply history for what comes after it, and returns its calls.
func (j *Judge) follow(e *conversation.Event, turn *contract.Turn) []followed {
	calls := j.room.callsOf(e, turn, len(j.verdict.Answers))
	readable := make([]*contract.Earlier, 0, len(calls))
	for i, call := range e.Calls {
		j.calls = append(j.calls, &calls[i])
		if !call.Replaced && (call.Arguments != nil || e.History) {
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
