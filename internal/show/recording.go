package show

import (
	"cmp"
	"strings"

	"github.com/callpact/callpact/internal/base/value"
	"github.com/callpact/callpact/internal/contract/judge"
	"github.com/callpact/callpact/internal/conversation"
	"github.com/callpact/callpact/internal/format/goldenfile"
	"github.com/callpact/callpact/internal/report"
	"github.com/callpact/callpact/internal/workspace/playback"
)

// Recording is all that is shown of one transcript.
type Recording struct {
	Suite, Model, Origin string
	Key                  goldenfile.Key
	Path, Prompt         string
	// Opening are the messages of the case that come before the first reply.
	Opening []Message
	Turns   []Turn
	// Closing is what the user of a log said after the last reply.
	Closing Message
	// Log is the record that it was imported from, where that is asked for.
	Log string

	Bucket                               string
	Ending                               conversation.Ending
	ReachedMaxTurns                      bool
	Final                                *judge.Call
	Expectation                          *judge.Outcome
	Stale                                []playback.Cause
	InputTokens, OutputTokens, ElapsedMS int
}

// Message is what someone other than the model said.
type Message struct{ Role, Text string }

// Turn is one reply, with what led to it and what came of it.
type Turn struct {
	// Logged is what the user of a log said before it. Opening is set where it is the first reply to a later turn of
	// the case.
	Logged  Message
	Opening *Message
	judge.Answer
	// Attempts are the results of each call.
	Attempts [][]value.Value
	// Exchange is set where it is asked for.
	Exchange *Exchange
}

// Exchange is a request and its response, as they travelled.
type Exchange struct {
	Request *value.Value
	Status  int
	Body    string
}

// reading takes a Recording from a transcript that was replayed.
type reading struct {
	run  *playback.Run
	slot playback.Slot
	*playback.Played
	raw bool
}

func (r reading) recording() Recording {
	t, judged := r.Transcript, r.Verdict
	said := r.loggedUserTurns()
	shown := Recording{
		Suite:           r.run.Suite.Name,
		Model:           r.run.Name,
		Origin:          t.Origin,
		Key:             r.slot.Key(),
		Path:            r.run.Store.NameOf(r.run.Folder, r.slot.File),
		Prompt:          cmp.Or(t.Task.Get("prompt").Str(), r.slot.Case.Prompt),
		Opening:         r.opening(),
		Closing:         Message{"user", said[len(judged.Answers)]},
		Bucket:          judged.Bucket,
		Ending:          judged.Ending(),
		ReachedMaxTurns: r.run.ReachedMaxTurns(t, r.slot.Case),
		Final:           judged.Final(),
		Expectation:     judged.Expectation,
		Stale:           r.Stale,
		InputTokens:     judged.InputTokens,
		OutputTokens:    judged.OutputTokens,
		ElapsedMS:       judged.ElapsedMS,
	}
	for i := range judged.Answers {
		shown.Turns = append(shown.Turns, r.turn(i, said[i]))
	}
	if r.raw {
		shown.Log = t.Log
	}
	return shown
}

func (r reading) opening() (messages []Message) {
	for _, message := range r.Transcript.Task.Get("earlier").Items() {
		messages = append(messages, Message{message.Get("role").Str(), report.SpokenMessage(&message)})
	}
	if r.Transcript.Log == "" {
		messages = append(messages, Message{"user", r.userTurn(0)})
	}
	return messages
}

func (r reading) turn(index int, logged string) Turn {
	t, answers := r.Transcript, r.Verdict.Answers
	turn := Turn{Logged: Message{"user", logged}, Answer: answers[index]}
	if index > 0 && turn.UserTurn > answers[index-1].UserTurn {
		turn.Opening = &Message{"user", r.userTurn(turn.UserTurn)}
	}
	// History comes first among the transcript's turns, and a log has none.
	at := len(t.Turns) - len(answers) + index
	if t.OnlyTurn > 0 && t.Log == "" {
		at = t.OnlyTurn - 1
	}
	for i, call := range turn.Calls {
		attempts := value.NewArray(call.Result.Value()).Kids
		if at >= 0 && t.Turns[at].Context.Suite != nil {
			attempts = t.Turns[at].Attempts(i)
		}
		turn.Attempts = append(turn.Attempts, attempts)
	}
	if r.raw && at >= 0 {
		turn.Exchange = &Exchange{Request: t.Request(at), Status: t.Turns[at].Status, Body: t.Turns[at].Body}
	}
	return turn
}

// loggedUserTurns returns what the user of a log said before each answer, counted from 0, and after the last.
func (r reading) loggedUserTurns() map[int]string {
	said := map[int]string{}
	isLog := r.Transcript.Log != "" || r.run.HasTests()
	for _, e := range r.Verdict.Conversation.Events {
		if e.Kind == conversation.User && (isLog || r.Transcript.Shadow != nil && e.Turn > 1) {
			said[e.Turn-1] = strings.TrimPrefix(said[e.Turn-1]+"\n"+e.Text, "\n")
		}
	}
	return said
}

// userTurn returns what the user said, counted from 0. Where the transcript does not hold that, the case does.
func (r reading) userTurn(index int) string {
	for _, task := range []*value.Value{r.Transcript.Task, r.run.Task(r.slot.Case, false)} {
		said := report.SpokenMessage(task.Get("turns").At(index - 1))
		if index == 0 {
			said = report.Spoken(task.Get("prompt").Str(), task.Get("parts"))
		}
		if said != "" {
			return said
		}
	}
	return ""
}
