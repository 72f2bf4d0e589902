// Package judge is the one entrance to a contract. It gives calls their buckets, results their dispositions,
// and conversations their expectation's outcome.
//
// Every verb and the library feed it events. It alone decides what is on offer, whether decoding was strict, what
// came of a call, whether a verdict fails, and how a refusal is worded. It reads no file and starts no program.
package judge

import (
	"cmp"
	"fmt"

	"github.com/callpact/callpact/internal/base/value"
	"github.com/callpact/callpact/internal/contract"
	"github.com/callpact/callpact/internal/conversation"
)

// Options are what a conversation's rules may know beyond it.
type Options struct {
	Intent  *value.Value
	Lookups map[string]contract.Lookup
	// Skip holds the rules whose input the conversation is known to lack.
	Skip map[*contract.Rule]bool
	// ErrorsPass says that a tool's error gets no disposition, unless the tool has a result contract.
	ErrorsPass bool
	// PastIsLost says that earlier calls are known to be missing, which breaks each rule that looks back.
	PastIsLost bool
	// Sightings, which may be nil, is told of what each conversation offers.
	Sightings *Sightings
}

// Judge follows one conversation as it grows.
type Judge struct {
	contract *contract.Contract
	options  Options
	verdict  Verdict
	history  contract.History
	calls    []*followed
	// lostAnswers counts, by a call's content, its attempts whose answer was lost.
	lostAnswers map[string]int
	// taken counts the events that have been judged.
	taken int
	// shadows is set where the latest reply stood in for another's.
	shadows bool
	// live is set where a running program hands the events over.
	live bool
	// isRecalling is set while it takes events whose verdicts matter only as history.
	isRecalling bool
	room        room
}

// followed is a call whose result may still come.
type followed struct {
	contract.Earlier
	subject contract.Subject
	// judged is nil for history.
	judged *Call
	answer int
}

var noContract = &contract.Contract{Formats: true}

// New returns the judge of a conversation. Without a contract, it applies the schemas that the requests offer.
func New(c *contract.Contract, talk *conversation.Conversation, options Options) *Judge {
	j := new(Judge)
	j.begin(c, talk, options)
	return j
}

func (j *Judge) begin(c *contract.Contract, talk *conversation.Conversation, options Options) {
	j.contract = cmp.Or(c, noContract)
	j.options = options
	j.verdict = Verdict{Conversation: talk, Bucket: NoCall}
}

// Whole judges a conversation that has ended. The expectation may be nil.
func Whole(
	c *contract.Contract,
	talk *conversation.Conversation,
	options Options,
	expected *contract.Expectation,
) (*Verdict, error) {
	j := idleJudges.Get().(*Judge)
	defer j.retire()
	j.begin(c, talk, options)
	j.verdict.Answers = make([]Answer, 0, talk.Turns())
	if _, err := j.Advance(); err != nil {
		return nil, err
	}
	j.end()
	options.Sightings.Add(j.verdict.Answers...)
	if expected != nil {
		j.verdict.Expectation = expect(expected, &j.verdict)
	}
	return new(j.verdict), nil // a copy, since the judge is used again
}

// Advance judges the events that were added since it was last called, and returns the answers among them.
// An error means that a schema cannot be used, or that a reply could not be read.
func (j *Judge) Advance() ([]Answer, error) {
	events := j.verdict.Conversation.Events
	before := len(j.verdict.Answers)
	for ; j.taken < len(events); j.taken++ {
		e := &events[j.taken]
		switch e.Kind {
		case conversation.ToolResult:
			j.takeResult(e)
		case conversation.Assistant:
			if err := j.takeReply(e); err != nil {
				return nil, fmt.Errorf("turn %d: %w", e.Turn, err)
			}
		default:
			j.takeMessage(e)
		}
	}
	return j.verdict.Answers[before:], nil
}

func (j *Judge) takeMessage(e *conversation.Event) {
	if e.IsRelayed() {
		j.history.Relay(e.Text, e.Turn)
	} else {
		j.history.Say(e.Kind, e.Text, e.Turn)
	}
}
