package shadow

import (
	"cmp"
	"slices"
	"strings"

	"github.com/callpact/callpact/internal/base/value"
	"github.com/callpact/callpact/internal/conversation"
	"github.com/callpact/callpact/internal/format/transcript"
	"github.com/callpact/callpact/internal/protocol/wire"
)

// cutter takes a recording's events in order, and ends a step wherever the model owed an answer and gave one.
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

// mark adds to the recording's fingerprint.
func (c *cutter) mark(v *value.Value) { c.Fingerprint = value.Hash(c.Fingerprint + v.Canonical()) }

func (c *cutter) take(e conversation.Event) {
	if e.Kind != conversation.Assistant {
		c.asked = c.asked || e.Kind != conversation.System
		c.owed = c.asked
		c.pending = append(c.pending, e)
		return
	}
	context := c.nextContext(e)
	if context.Style.InText() {
		e = outOfText(e, context.Suite != nil)
	}
	if !e.History && c.owed {
		c.addStep(e, context)
	} else if c.continuesReply(e) {
		c.extendReply(e)
		return
	}
	c.pending = append(c.pending, e)
	mayLackResults := e.History || c.Transcript.Origin == transcript.Scripted
	c.owed = c.asked && len(e.Calls) > 0 && mayLackResults
}

// nextContext returns the context of a reply's turn. It is empty if the transcript has no turn for it.
func (c *cutter) nextContext(reply conversation.Event) *transcript.Context {
	if reply.Reply == nil || c.replies >= len(c.Transcript.Turns) {
		return &transcript.Context{}
	}
	c.replies++
	return c.Transcript.Turns[c.replies-1].Context
}

// continuesReply reports whether a reply belongs with the one before. Logs give one reply in pieces, and an agent
// asks again after an error.
func (c *cutter) continuesReply(e conversation.Event) bool {
	if len(c.pending) == 0 {
		return false
	}
	last := c.pending[len(c.pending)-1]
	return last.Kind == conversation.Assistant && last.History == e.History
}

func (c *cutter) extendReply(e conversation.Event) {
	whole := &c.pending[len(c.pending)-1]
	whole.Text = strings.TrimSpace(whole.Text + "\n\n" + e.Text)
	whole.Calls = slices.Concat(whole.Calls, e.Calls)
	if len(c.pending) == 1 && !e.History && len(c.Steps) > 0 {
		c.Steps[len(c.Steps)-1].Replies++
	}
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
	hasRequest := context.Request != nil && context.Suite == nil
	step := Step{
		Step:   transcript.Step{Turn: reply.Turn, Replies: 1, Before: value.Map(c.pending, transcript.EventValue).Kids},
		Spoken: hasRequest && context.Style.InText(),
	}
	switch {
	case c.Transcript.Origin == transcript.Direct:
		step.Tools = context.Suite.Get("tools")
	case hasRequest || c.statesTools:
		step.Tools = toolsOffered(reply.Reply)
		step.Requested = true
	default:
		step.Tools = c.suiteTools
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
	c.mark(value.NewObject(
		"turn", step.Turn, "before", step.Before, "system", step.System, "tools", step.Tools, "answer", step.Answer,
	))
	c.Steps = append(c.Steps, step)
	c.pending = nil
}

// toolsOffered returns a reply's tools as a context keeps them. The reply may be nil.
// A namespace is kept only where it tells two tools apart.
func toolsOffered(reply *conversation.Reply) *value.Value {
	offered := slices.Clone(cmp.Or(reply, &conversation.Reply{}).Offered)
	offered = slices.DeleteFunc(offered, func(tool conversation.Tool) bool { return tool.Withdrawn })
	tools := value.NewObject()
	for _, tool := range offered {
		isNamesake := func(other conversation.Tool) bool {
			return other.Name == tool.Name && other.Namespace != tool.Namespace
		}
		namespace := ""
		if slices.ContainsFunc(offered, isNamesake) {
			namespace = tool.Namespace
		}
		tools = tools.With(conversation.Qualified(namespace, tool.Name), value.NewObject(
			"description", tool.Description,
			"parameters", tool.Parameters,
			"namespace", value.UnlessZero(namespace),
		))
	}
	return tools
}

// systemOf returns the instructions in force. A log does not say whether a later system message replaces them or adds
// a remark. It replaces them if it starts alike, as one with the time in it does, or comes with other tools, as after
// a hand-off.
func (c *cutter) systemOf(tools *value.Value) string {
	const alike = 20
	fresh, _ := conversation.Prompt(c.pending)
	if len(c.Steps) == 0 {
		return fresh
	}
	last := c.Steps[len(c.Steps)-1]
	startsAlike := strings.HasPrefix(last.System, fresh[:min(alike, len(fresh))])
	if fresh != "" && (startsAlike || !value.Equal(tools, last.Tools)) {
		return fresh
	}
	return last.System
}
