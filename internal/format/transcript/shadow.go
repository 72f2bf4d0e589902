package transcript

import (
	"slices"

	"github.com/callpact/callpact/internal/base/value"
	"github.com/callpact/callpact/internal/conversation"
	"github.com/callpact/callpact/internal/fault"
)

// Shadow is the origin of a model's answers to the steps of another run's conversation.
const Shadow = "shadow"

// Shadowing is what such a transcript keeps of that conversation. Its requests hold it too, but a
// protocol may have no place for what the rules need, such as that a result failed.
type Shadowing struct {
	// Run is the run that held the conversation, and Recording a fingerprint of that.
	Run, Recording string
	// Total counts its steps, and Steps are those that were asked, one for each turn.
	Total int
	Steps []Step
}

// Step is one place where the other run answered.
type Step struct {
	// Turn is the first of the other run's replies there, counted from 1, and Replies their count.
	Turn, Replies int
	// Before is what happened since the step before, as EventValue gives it.
	Before []value.Value
	// In a sweep, Fault stands in for the result of that Call, at this step alone.
	Fault string
	Call  int
}

var roles = []string{
	conversation.System:     "system",
	conversation.User:       "user",
	conversation.Assistant:  "assistant",
	conversation.ToolResult: "tool",
}

// EventValue returns an event without what differs between two recordings of the same: ids and timing.
func EventValue(e conversation.Event) *value.Value {
	var calls, result *value.Value
	if len(e.Calls) > 0 {
		calls = value.Map(e.Calls, func(call conversation.Call) *value.Value {
			return value.NewObject("tool", call.Tool, "arguments", call.Arguments)
		})
	}
	if e.Result != nil {
		result = e.Result.Value().Without("elapsed_ms")
	}
	return value.NewObject(
		"role", roles[e.Kind], "text", value.UnlessZero(e.Text), "calls", calls,
		"call", value.UnlessZero(e.Call), "result", result, "is_error", value.UnlessZero(e.IsError),
	)
}

// Events returns Before as history. A result's Call counts the other run's calls only.
func (s Step) Events() []conversation.Event {
	events := make([]conversation.Event, len(s.Before))
	for i, v := range s.Before {
		e := &events[i]
		e.Kind = conversation.Kind(slices.Index(roles, v.Get("role").Str()))
		e.Text = v.Get("text").Str()
		e.Call = v.Get("call").IntOr(0)
		e.Result = conversation.ResultOf(v.Get("result"))
		e.IsError = v.Get("is_error").True()
		e.History = e.Kind == conversation.Assistant
		for _, call := range v.Get("calls").Items() {
			e.Calls = append(e.Calls, conversation.Call{Tool: call.Get("tool").Str(), Arguments: call.Get("arguments")})
		}
	}
	return events
}

func (s *Shadowing) encode() *value.Value {
	if s == nil {
		return nil
	}
	return value.NewObject(
		"run", s.Run,
		"recording", s.Recording,
		"total", s.Total,
		"steps", value.Map(s.Steps, func(step Step) *value.Value {
			return value.NewObject(
				"turn", step.Turn,
				"replies", step.Replies,
				"before", oneToALine(step.Before),
				"fault", value.UnlessZero(step.Fault),
				"call", value.UnlessZero(step.Call),
			)
		}),
	)
}

func (d *decoder) shadowing(root *value.Value, turns int) *Shadowing {
	v := d.need(root, "shadow", value.Object)
	s := &Shadowing{
		Run:       d.need(v, "run", value.String).Text,
		Recording: v.Get("recording").Str(),
		Total:     d.need(v, "total", value.Number).IntOr(0),
	}
	for _, entry := range d.need(v, "steps", value.Array).Kids {
		step := Step{
			Turn:    entry.Get("turn").IntOr(0),
			Replies: entry.Get("replies").IntOr(0),
			Before:  d.need(&entry, "before", value.Array).Kids,
			Fault:   entry.Get("fault").Str(),
			Call:    entry.Get("call").IntOr(0),
		}
		s.Steps = append(s.Steps, step)
		if step.Turn < 1 || step.Replies < 1 {
			d.fail(&entry, "`turn` and `replies` do not count from 1")
		}
		for _, event := range step.Before {
			if !slices.Contains(roles, event.Get("role").Str()) {
				d.fail(&event, "`role` is not system, user, assistant or tool")
			}
		}
	}
	if len(s.Steps) != turns || turns == 0 {
		d.fail(v, "`shadow` does not have one step for each turn")
	}
	return s
}

// WithFault returns the events so far with the step's fault in the place of its result.
func (s Step) WithFault(events []conversation.Event) []conversation.Event {
	events = slices.Clone(events)
	for i, e := range events {
		if e.Kind == conversation.ToolResult && e.Call == s.Call {
			events[i].Result = fault.ResultOf(value.NewString(s.Fault))
			events[i].Text = ""
		}
	}
	return events
}
