package judge

import (
	"slices"
	"sync"

	"github.com/callpact/callpact/internal/contract"
	"github.com/callpact/callpact/internal/format/suite"
	"github.com/callpact/callpact/internal/format/transcript"
	"github.com/callpact/callpact/internal/protocol/wire"
)

// Answer is one response of a model, judged.
type Answer struct {
	Bucket string
	// Error is the provider's, and Text the model's prose.
	Error, Text string
	Calls       []Call
}

// Answer judges each call of a reply. Parallel calls share one situation, so none sees another.
func (v *Validator) Answer(reply wire.Reply, at Situation) Answer {
	a := Answer{Bucket: NoCall, Error: reply.Error, Text: reply.Text, Calls: make([]Call, len(reply.Calls))}
	for i, call := range reply.Calls {
		a.Calls[i] = v.Call(call, at)
	}
	a.Settle()
	return a
}

// DisposeRuns gives each call that ran the result of its last attempt.
func (v *Validator) DisposeRuns(a *Answer, runs []transcript.ToolRun, at Situation) {
	for _, run := range runs {
		if run.Call >= 1 && run.Call <= len(a.Calls) {
			v.Dispose(&a.Calls[run.Call-1], contract.ResultOf(&run.Attempts[len(run.Attempts)-1]), at)
		}
	}
	a.Settle()
}

// Settle sets the answer's bucket from its calls'.
func (a *Answer) Settle() {
	if a.Error != "" {
		a.Bucket = ProviderError
	}
	for i := range a.Calls {
		a.Bucket = Earliest(a.Bucket, a.Calls[i].Bucket)
	}
}

// After returns the situation of the turn that follows an answer.
func (at Situation) After(a Answer) Situation {
	for _, call := range a.Calls {
		if call.Arguments != nil {
			at.History = append(at.History, contract.Earlier{Tool: call.Tool, Arguments: call.Arguments, Result: call.Result})
		}
	}
	return at
}

// HistoryAfter returns the history of the turn that follows a transcript's first answers. An agent may
// hold several conversations at once, so a result counts only from the request that first carries it.
func HistoryAfter(t *transcript.Transcript, answers []Answer) []contract.Earlier {
	var at Situation
	for i, answer := range answers {
		for _, run := range t.Turns[i].Runs {
			if run.Seen > len(answers)+1 && run.Call >= 1 && run.Call <= len(answer.Calls) {
				answer.Calls = slices.Clone(answer.Calls)
				answer.Calls[run.Call-1].Result = nil
			}
		}
		at = at.After(answer)
	}
	return at.History
}

// Conversation is a transcript, judged.
type Conversation struct {
	Bucket  string
	Answers []Answer
	// Expectation is nil where the case has none.
	Expectation                          *Outcome
	InputTokens, OutputTokens, ElapsedMS int
}

// Calls returns the calls of all turns, in order.
func (c *Conversation) Calls() []Call {
	if len(c.Answers) == 1 {
		return c.Answers[0].Calls
	}
	var calls []Call
	for _, answer := range c.Answers {
		calls = append(calls, answer.Calls...)
	}
	return calls
}

// Judge judges the transcripts of one suite. It is safe for many goroutines.
type Judge struct {
	suite  *suite.Suite
	plain  *Validator
	strict func() (*Validator, error)
}

// NewJudge returns the judge for a suite, or, given nil, for transcripts that bring their own tools.
func NewJudge(s *suite.Suite) *Judge {
	if s == nil {
		return &Judge{}
	}
	return &Judge{s, New(s), sync.OnceValues(func() (*Validator, error) { return NewStrict(s) })}
}

// Validator returns the validator for the suite's own tools, when calls travel in that style.
func (j *Judge) Validator(style wire.Style) (*Validator, error) {
	if style == wire.StrictTools {
		return j.strict()
	}
	return j.plain, nil
}

// Conversation judges a transcript. The case may be nil.
func (j *Judge) Conversation(t *transcript.Transcript, c *suite.Case) (*Conversation, error) {
	judged := &Conversation{Bucket: NoCall, Answers: make([]Answer, len(t.Turns))}
	var at Situation
	if c != nil {
		at.Intent = c.Intent
	}
	for i := range t.Turns {
		turn := &t.Turns[i]
		at.History = HistoryAfter(t, judged.Answers[:i])
		reply, validator, err := j.read(t, i)
		if err != nil {
			return nil, err
		}
		answer := validator.Answer(reply, at)
		validator.DisposeRuns(&answer, turn.Runs, at)
		judged.Answers[i], judged.Bucket = answer, Earliest(judged.Bucket, answer.Bucket)
		judged.InputTokens += turn.InputTokens
		judged.OutputTokens += turn.OutputTokens
		judged.ElapsedMS += turn.ElapsedMS
	}
	if c != nil && c.Expect != nil {
		judged.Expectation = expect(c.Expect, judged)
	}
	return judged, nil
}

func (j *Judge) read(t *transcript.Transcript, index int) (wire.Reply, *Validator, error) {
	turn, context := &t.Turns[index], t.Turns[index].Context
	read := func(offers func(string) bool) wire.Reply {
		return wire.Read(context.Codec(), context.Style, turn.Status, turn.Body, index > 0, offers)
	}
	if context.Suite != nil && j.suite != nil {
		validator, err := j.Validator(context.Style)
		if err != nil {
			return wire.Reply{}, nil, err
		}
		return read(validator.Offers), validator, nil
	}
	offered := context.Codec().Offered(t.Request(index))
	if len(offered) == 0 && context.Style != wire.Tools && j.suite != nil {
		return read(j.plain.Offers), j.plain, nil
	}
	return ReadExchange(j.suite, offered, read)
}

// ReadExchange reads a reply to a request that offered those tools, and returns its validator too.
func ReadExchange(s *suite.Suite, offered []wire.Tool, read func(offers func(string) bool) wire.Reply) (wire.Reply, *Validator, error) {
	reply := read(func(name string) bool {
		return slices.ContainsFunc(offered, func(tool wire.Tool) bool { return tool.Name == name })
	})
	validator, err := ForRequest(s, offered, reply.Calls)
	return reply, validator, err
}
