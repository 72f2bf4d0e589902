package shadow

import (
	"cmp"
	"slices"
	"strings"

	"github.com/callpact/callpact/internal/base/value"
	"github.com/callpact/callpact/internal/conversation"
	"github.com/callpact/callpact/internal/format/suite"
	"github.com/callpact/callpact/internal/format/transcript"
	"github.com/callpact/callpact/internal/protocol/wire"
	"github.com/callpact/callpact/internal/workspace/recorded"
)

// Original is a recording, cut into steps.
type Original struct {
	Transcript *transcript.Transcript
	Steps      []Step
	// Fingerprint is the same for two recordings that differ only in ids and timing.
	Fingerprint string
}

// Step is a place where the run answered a user or a result.
type Step struct {
	transcript.Step
	// Shown is Before as events, less the system messages that System holds.
	Shown  []conversation.Event
	System string
	// Tools were on offer, as recorded.Tools reads them. They are the suite's, unless Requested.
	Tools     *value.Value
	Requested bool
	// Answer is the schema, if any, that a reply in prose was to keep to.
	Answer *value.Value
	// Spoken says that an agent had the calls written in the model's text, and gave their results as the user's.
	Spoken bool
}

// Read cuts the recording of a case into steps. The suite's tools stand in where it does not say what was offered.
func Read(t *transcript.Transcript, s *suite.Suite, c *suite.Case, suiteTools *value.Value) (*Original, error) {
	talk, err := recorded.OfCase(t, s, c)
	if err != nil {
		return nil, err
	}
	cut := cutter{Original: &Original{Transcript: t}, suiteTools: suiteTools}
	cut.statesTools = slices.ContainsFunc(talk.Events, func(e conversation.Event) bool { return e.Reply != nil && len(e.Reply.Offered) > 0 })
	events := talk.Events
	if t.Origin == transcript.Direct {
		events = withRefusals(events)
	} else if len(events) > 0 && t.Log == "" && events[0].Kind == conversation.Assistant && c.Prompt != "" {
		// A line without its request answers the case.
		events = append([]conversation.Event{{Kind: conversation.System, Text: s.System}, {Kind: conversation.User, Text: c.Prompt}}, events...)
	}
	for _, e := range events {
		cut.take(e)
	}
	cut.mark(value.Map(cut.pending, transcript.EventValue).Canonical())
	return cut.Original, nil
}

// withRefusals gives a failed result, without a text, to each call that callpact would not run.
func withRefusals(events []conversation.Event) (whole []conversation.Event) {
	answered, number := map[int]bool{}, 0
	for _, e := range events {
		answered[e.Call] = true
	}
	for _, e := range events {
		whole = append(whole, e)
		for range e.Calls {
			if number++; !answered[number] {
				whole = append(whole, conversation.Event{Kind: conversation.ToolResult, Call: number, IsError: true})
			}
		}
	}
	return whole
}

type cutter struct {
	*Original
	suiteTools  *value.Value
	statesTools bool
	// pending are the events since the last step began.
	pending []conversation.Event
	// replies counts those that have a turn in the transcript.
	replies int
	// asked is set once a user or a tool has spoken, and owed while the model has something to answer.
	asked, owed bool
}

func (c *cutter) mark(text string) { c.Fingerprint = value.Hash(c.Fingerprint + text) }

func (c *cutter) take(e conversation.Event) {
	if e.Kind != conversation.Assistant {
		c.asked = c.asked || e.Kind != conversation.System
		c.pending, c.owed = append(c.pending, e), c.asked
		return
	}
	context := &transcript.Context{}
	if t := c.Transcript; e.Reply != nil && c.replies < len(t.Turns) {
		context = t.Turns[c.replies].Context
		c.replies++
	}
	if context.Style.InText() {
		e = outOfText(e, context.Suite != nil)
	}
	if !e.History && c.owed {
		c.addStep(e, context)
	} else if last := len(c.pending) - 1; last >= 0 && c.pending[last].Kind == conversation.Assistant && c.pending[last].History == e.History {
		// Logs give one reply in pieces, and an agent asks again after an error.
		whole := &c.pending[last]
		whole.Text, whole.Calls = strings.TrimSpace(whole.Text+"\n\n"+e.Text), slices.Concat(whole.Calls, e.Calls)
		if last == 0 && !e.History && len(c.Steps) > 0 {
			c.Steps[len(c.Steps)-1].Replies++
		}
		return
	}
	c.pending, c.owed = append(c.pending, e), c.asked && len(e.Calls) > 0 && (e.History || c.Transcript.Origin == transcript.Scripted)
}

// outOfText keeps a prompted reply from showing its calls twice. One that cannot be read stays in the text.
func outOfText(e conversation.Event, isOwn bool) conversation.Event {
	e.Calls = slices.Clone(e.Calls)
	for i, call := range e.Calls {
		if call.Fault != nil {
			e.Calls[i].Fault = &conversation.Fault{Code: conversation.FaultInText}
		} else if isOwn {
			e.Text = ""
		}
	}
	return e
}

func (c *cutter) addStep(reply conversation.Event, context *transcript.Context) {
	step := Step{Step: transcript.Step{Turn: reply.Turn, Replies: 1, Before: value.Map(c.pending, transcript.EventValue).Kids}}
	hasRequest := context.Request != nil && context.Suite == nil
	if step.Tools, step.Spoken = c.suiteTools, hasRequest && context.Style.InText(); c.Transcript.Origin == transcript.Direct {
		step.Tools = context.Suite.Get("tools")
	} else if hasRequest || c.statesTools {
		step.Tools, step.Requested = value.NewObject(), true
		for _, tool := range cmp.Or(reply.Reply, &conversation.Reply{}).Offered {
			step.Tools = step.Tools.With(tool.Name, value.NewObject("description", tool.Description, "parameters", tool.Parameters))
		}
	}
	if reply.Reply != nil && reply.Reply.Format != nil {
		step.Answer = cmp.Or(reply.Reply.Format.Parameters, context.Suite.Get("answer"))
	}
	if hasRequest {
		step.System, _ = conversation.Prompt(wire.Messages(context.Codec(), context.Request))
	} else {
		step.System = c.systemOf(step.Tools)
	}
	step.Shown = slices.DeleteFunc(c.pending, func(e conversation.Event) bool {
		return e.Kind == conversation.System && strings.Contains(step.System, e.Text)
	})
	c.mark(value.NewObject("turn", step.Turn, "before", step.Before, "system", step.System, "tools", step.Tools, "answer", step.Answer).Canonical())
	c.Steps, c.pending = append(c.Steps, step), nil
}

// systemOf returns the instructions in force. A log does not say whether a later system message replaces them or adds
// a remark. It replaces them if it starts alike, as one with the time in it does, or comes with other tools, as after a hand-off.
func (c *cutter) systemOf(tools *value.Value) string {
	const alike = 20
	fresh, _ := conversation.Prompt(c.pending)
	if len(c.Steps) == 0 {
		return fresh
	}
	last := c.Steps[len(c.Steps)-1]
	if fresh != "" && (strings.HasPrefix(last.System, fresh[:min(alike, len(fresh))]) || !value.Equal(tools, last.Tools)) {
		return fresh
	}
	return last.System
}
