// Package recorded derives the conversation that a transcript holds.
package recorded

import (
	"errors"
	"slices"

	"github.com/callpact/callpact/internal/base/redact"
	"github.com/callpact/callpact/internal/base/value"
	"github.com/callpact/callpact/internal/contract"
	"github.com/callpact/callpact/internal/conversation"
	"github.com/callpact/callpact/internal/format/logs"
	"github.com/callpact/callpact/internal/format/transcript"
	"github.com/callpact/callpact/internal/protocol/wire"
)

// Conversation reads a whole transcript. The contract, which may be nil, lists the tools where a request has none.
func Conversation(t *transcript.Transcript, c *contract.Contract) (*conversation.Conversation, error) {
	return NewReader(t, c).all()
}

func (r *Reader) all() (*conversation.Conversation, error) {
	talk, err := r.whole()
	if err == nil && r.transcript.OnlyTurn > 0 {
		talk = talk.AtTurn(r.transcript.OnlyTurn)
	}
	return talk, err
}

func (r *Reader) whole() (*conversation.Conversation, error) {
	t := r.transcript
	if t.Shadow != nil {
		return shadowed(t, r.contract), nil
	}
	if t.Log != "" {
		record, _ := value.ParseLenient(t.Log)
		if talk := logs.Read(record).Conversation; talk != nil {
			return talk, nil
		}
		return nil, errors.New("`log` holds no conversation; restore the file from git, or delete it and import again")
	}
	r.Events = make([]conversation.Event, 0, len(t.Turns)+len(t.Task.Members())+1) // with the system text
	for range t.Turns {
		r.Reply()
		r.Results()
	}
	return r.Conversation, nil
}

// Reader follows a transcript turn by turn, which may still be growing.
type Reader struct {
	*conversation.Conversation
	merger     conversation.Merger
	transcript *transcript.Transcript
	contract   *contract.Contract
	// loaded holds, for each turn that was read, the items of its request that bring further tools.
	loaded [][]value.Value
	// callsBefore counts the calls before those of the last turn that was read.
	callsBefore int
	// task and system are what callpact itself asked, and userTurn counts the later turns that have been added.
	task     *value.Value
	system   string
	userTurn int
}

// NewReader returns a reader at the start of a transcript.
func NewReader(t *transcript.Transcript, c *contract.Contract) *Reader {
	r := &Reader{Conversation: &conversation.Conversation{}, transcript: t, contract: c, task: t.Task}
	r.merger = conversation.Merger{Conversation: r.Conversation, Complete: true}
	return r
}

// Reply adds what the next turn's request is the first to hold, and then its reply, which it returns.
func (r *Reader) Reply() wire.Reply {
	index := len(r.loaded)
	r.loaded = append(r.loaded, nil)
	turn := &r.transcript.Turns[index]
	about := &conversation.Reply{
		Model:        turn.Context.Model,
		Strict:       turn.Context.Style == wire.StrictTools,
		InputTokens:  turn.InputTokens,
		OutputTokens: turn.OutputTokens,
		ElapsedMS:    int(turn.Elapsed.Milliseconds()),
	}
	isOwnRequest := turn.Context.Suite != nil
	switch {
	case !isOwnRequest:
		r.addRequest(turn)
		about.Offered = r.offered(index)
	case index == 0:
		r.addTask(turn.Context)
	default:
		r.addUserTurn()
	}
	// Where the user will speak again, a question in return is no failure to call.
	mayBeProse := index > 0 || r.task.Get("turns") != nil && r.transcript.Origin != transcript.Imported
	reply := decode(turn.Context, turn.Response, r.contract, mayBeProse, about)
	r.callsBefore = r.Calls()
	e := conversation.Event{
		Kind:    conversation.Assistant,
		Text:    reply.Text,
		Calls:   reply.Calls,
		History: turn.History,
		Reply:   about,
	}
	if isOwnRequest || turn.Base > 0 {
		r.Add(e)
	} else {
		r.merger.AddReply(e)
	}
	return reply
}

func (r *Reader) addRequest(turn *transcript.Turn) {
	messages := wire.Messages(turn.Context.Codec(), turn.Context.With(turn.Add))
	if turn.Base > 0 {
		r.merger.AddRest(turn.Base, messages)
	} else {
		r.merger.AddMessages(conversation.Request{Messages: messages})
	}
}

func (r *Reader) offered(index int) []conversation.Tool {
	turn := &r.transcript.Turns[index]
	if turn.Keep > 0 {
		r.loaded[index] = slices.Clip(r.loaded[turn.Base-1])
	}
	for _, item := range turn.Add {
		if wire.ChangesTools(&item) {
			r.loaded[index] = append(r.loaded[index], item)
		}
	}
	return turn.Context.Codec().Offered(turn.Context.With(r.loaded[index]))
}

// Results adds the last attempt of each call that ran in the turn that Reply read last.
// An agent's results are read from the requests that carry them instead.
func (r *Reader) Results() {
	turn := &r.transcript.Turns[len(r.loaded)-1]
	for _, run := range turn.Runs {
		isKnown := run.Call >= 1 && r.Number(run.Call) <= r.Calls()
		if isKnown && (turn.Context.Suite != nil || run.Source != transcript.FromAgent) {
			result := conversation.ResultOf(&run.Attempts[len(run.Attempts)-1])
			r.Add(conversation.Event{Kind: conversation.ToolResult, Call: r.Number(run.Call), Result: result})
		}
	}
}

// Number returns the conversation's number for a call of the turn that Reply read last. Both count from 1.
func (r *Reader) Number(call int) int { return r.callsBefore + call }

// Finish seals a transcript, and copies each result that a request carries to the turn of its call.
func Finish(t *transcript.Transcript, hide *redact.Redactor) {
	t.Seal(hide)
	r := NewReader(t, nil)
	places := map[int][2]int{}
	for seen := range t.Turns {
		read := len(r.Events)
		for i := range r.Reply().Calls {
			places[r.Number(i+1)] = [2]int{seen, i + 1}
		}
		for _, e := range r.Events[read:] {
			if place, known := places[e.Call]; known {
				attempts := []value.Value{*conversation.ResultOfAgent(e.Text, e.IsError).Value()}
				run := transcript.ToolRun{Call: place[1], Source: transcript.FromAgent, Attempts: attempts}
				if place[0] != seen-1 {
					run.Seen = seen + 1
				}
				t.Turns[place[0]].Runs = append(t.Turns[place[0]].Runs, run)
			}
		}
		r.Results()
	}
}
