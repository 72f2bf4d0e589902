// Package judge gives calls their buckets, results their dispositions, and conversations their
// expectation's outcome. Every verb and the library feed it. It reads no file and starts no program.
package judge

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/callpact/callpact/internal/base/suggest"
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
}

// Judge follows one conversation as it grows.
type Judge struct {
	contract *contract.Contract
	options  Options
	verdict  Verdict
	history  contract.History
	calls    []*followed
	// taken counts the events that have been judged.
	taken int
	// shadows is set where the latest reply stood in for another's.
	shadows bool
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
	return &Judge{contract: cmp.Or(c, noContract), options: options, verdict: Verdict{Conversation: talk, Bucket: NoCall, Applied: map[*contract.Rule]bool{}}}
}

// Whole judges a conversation that has ended. The expectation may be nil.
func Whole(c *contract.Contract, talk *conversation.Conversation, options Options, expected *contract.Expectation) (*Verdict, error) {
	j := New(c, talk, options)
	j.verdict.Answers, j.calls = make([]Answer, 0, talk.Turns()), make([]*followed, 0, talk.Calls())
	if _, err := j.Advance(); err != nil {
		return nil, err
	}
	if j.end(); expected != nil {
		j.verdict.Expectation = expect(expected, &j.verdict)
	}
	return new(j.verdict), nil // a copy, which does not keep the indexes alive
}

// Advance judges the events that were added since it was last called, and returns the answers among them.
// An error means that a schema cannot be used.
func (j *Judge) Advance() ([]Answer, error) {
	events, before := j.verdict.Conversation.Events, len(j.verdict.Answers)
	for ; j.taken < len(events); j.taken++ {
		if e := &events[j.taken]; e.Kind == conversation.ToolResult && e.Call > 0 {
			j.takeResult(e)
		} else if e.Kind == conversation.Assistant {
			if err := j.takeReply(e); err != nil {
				return nil, fmt.Errorf("turn %d: %w", e.Turn, err)
			}
		} else if e.Kind == conversation.System || e.Kind == conversation.User {
			j.history.Say(e.Kind, e.Text, e.Turn)
		}
	}
	return j.verdict.Answers[before:], nil
}

func (j *Judge) takeReply(e *conversation.Event) error {
	v, past, calls := &j.verdict, j.history.Now(), make([]followed, len(e.Calls))
	turn, readable := &contract.Turn{Number: e.Turn, Calls: len(calls), Text: prose(e)}, make([]*contract.Earlier, 0, len(calls))
	if e.History {
		turn.Number = 0
	}
	for i, call := range e.Calls {
		calls[i] = followed{Earlier: contract.Earlier{Tool: call.Tool, Arguments: call.Arguments, Turn: turn.Number}, answer: len(v.Answers)}
		if j.calls = append(j.calls, &calls[i]); call.Arguments != nil || e.History {
			readable = append(readable, &calls[i].Earlier)
		}
	}
	if j.shadows = e.IsShadow(); !j.shadows {
		j.history.Say(e.Kind, turn.Text, turn.Number)
		j.history.Add(readable...)
	}
	if e.History {
		return nil
	}
	reply := cmp.Or(e.Reply, &plainReply)
	answer := Answer{Bucket: NoCall, Error: reply.Error, Text: e.Text, Model: reply.Model, Ending: reply.Ending, Calls: make([]Call, len(calls))}
	if answer.UserTurn, answer.said, answer.reply = e.UserTurn, said(e, reply), reply; len(calls) == 0 {
		var err error
		subject := contract.Subject{Contract: j.contract, Past: past, Intent: j.options.Intent, Lookups: j.options.Lookups, Turn: turn, Applied: v.Applied}
		if answer.Structured, err = j.judgeStructured(answer.said, reply, subject); err != nil {
			return err
		}
	}
	for i, call := range e.Calls {
		calls[i].judged, calls[i].subject = &answer.Calls[i], contract.Subject{
			Contract: j.contract, Tool: j.contract.Tool(call.Tool), Arguments: cmp.Or(call.Arguments, &noArguments),
			Past: past, Intent: j.options.Intent, Lookups: j.options.Lookups, Skip: j.options.Skip, Name: call.Tool, Turn: turn, Applied: v.Applied,
		}
		var err error
		if answer.Calls[i], err = j.judge(call, reply, &calls[i].subject); err != nil {
			return err
		}
		if calls[i].Invalid = answer.Calls[i].Bucket != Valid; !calls[i].Invalid {
			turn.Admit(&calls[i].Earlier)
		}
	}
	answer.settle()
	v.add(answer)
	return nil
}

var (
	noArguments = value.Value{Kind: value.Object}
	plainReply  conversation.Reply
)

// judge gives a call its bucket and findings.
func (j *Judge) judge(call conversation.Call, reply *conversation.Reply, subject *contract.Subject) (Call, error) {
	c := Call{Call: call, Bucket: Valid}
	if call.Fault != nil {
		return c.failing(ParseFailure, "parse:"+call.Fault.Code, call.Fault.Message), nil
	}
	offer := j.offerOf(call.Tool, reply)
	if c.Undescribed = offer.undescribed; !offer.known {
		message := fmt.Sprintf("there is no tool %s%s", value.NewString(call.Tool).Brief(), suggest.HintOrList(call.Tool, j.namesOnOffer(reply)))
		return c.failing(UnknownTool, "tool:unknown", message), nil
	}
	return j.check(c, offer, subject, (*contract.Subject).Check)
}

// check holds a call or an answer to its schemas, and then to its rules.
func (j *Judge) check(c Call, offer offer, subject *contract.Subject, rules func(*contract.Subject) []contract.Finding) (Call, error) {
	schemas, err := offer.schemas(j.contract.Formats)
	if err != nil {
		return c, err
	}
	for _, stated := range schemas {
		if stated.Schema == nil {
			continue
		}
		structure := stated.Check(c.Arguments)
		c.Abstained, subject.Schema = c.Abstained || structure.Abstained, cmp.Or(subject.Schema, stated.Schema)
		if structure.Limit != "" {
			return c.failing(ParseFailure, "parse:limit", structure.Limit), nil
		} else if structure.Disagreement {
			return c.disagreeing(), nil
		}
		earlier := c.Findings
		for _, finding := range contract.SchemaFindings(structure, stated.spot) {
			if !slices.ContainsFunc(earlier, func(f contract.Finding) bool { return f.Clause == finding.Clause && f.Path == finding.Path }) {
				c.Bucket, c.Findings = SchemaViolation, append(c.Findings, finding)
			}
		}
	}
	if c.Bucket == Valid {
		if c.Findings = rules(subject); len(c.Findings) > 0 {
			c.Bucket = SemanticViolation
		}
	}
	return c, nil
}

func (j *Judge) takeResult(e *conversation.Event) {
	call := j.calls[e.Call-1]
	result := j.contract.Read(call.Tool, call.Arguments, e)
	if call.Arguments != nil || call.judged == nil {
		j.history.Answer(&call.Earlier, result)
	}
	// Without a contract there is nothing to decide on, unless the result was given for that.
	if call.judged == nil || j.contract == noContract && e.Result == nil {
		return
	}
	c, answer := call.judged, &j.verdict.Answers[call.answer]
	c.Result, c.Decision = result, new(call.subject.Dispose(result, c.Findings))
	if c.Abstained = c.Abstained || c.Decision.Abstained; c.Decision.Disagreement {
		*c = c.disagreeing()
		answer.settle()
		j.verdict.Bucket = Earliest(j.verdict.Bucket, answer.Bucket)
	}
}

// Weigh returns what the contract would make of a result for a judged call, counted from 1. It changes nothing.
func (j *Judge) Weigh(call int, result *conversation.Result) contract.Decision {
	c := j.calls[call-1]
	return c.subject.Dispose(j.contract.Interpret(c.Tool, c.Arguments, result, false), c.judged.Findings)
}
