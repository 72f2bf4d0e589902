package logs

import (
	"cmp"
	"strings"

	"github.com/callpact/callpact/internal/base/value"
	"github.com/callpact/callpact/internal/conversation"
)

// atif is a trajectory in the Agent Trajectory Interchange Format.
var atif = format{
	claims: func(record *value.Value) bool {
		steps := record.Get("steps")
		return steps.Is(value.Array) && (strings.HasPrefix(record.Get("schema_version").Str(), "ATIF") ||
			steps.At(0).Get("step_id") != nil && steps.At(0).Get("source") != nil)
	},
	isWhole: true,
	within:  "subagent_trajectories",
	read: func(record *value.Value, s *segment) {
		agent := record.Get("agent")
		s.kind = asked
		s.id = member(record, "trajectory_id", "session_id")
		s.describe(modelIn(agent), Tools(agent.Get("tool_definitions")))
		for i, step := range record.Get("steps").Kids {
			s.inputs = append(s.inputs, s.readStep(&step, i+1)...)
		}
	},
}

func (s *segment) readStep(step *value.Value, number int) []conversation.Event {
	calls := value.Map(step.Get("tool_calls").Items(), func(call value.Value) *value.Value {
		function := value.NewObject("name", call.Get("function_name"), "arguments", call.Get("arguments"))
		return value.NewObject("id", call.Get("tool_call_id"), "function", function)
	})
	s.glimpse(step.Without("message", "observation", "extra", "metrics"))
	message := value.NewObject("role", step.Get("source"), "content", step.Get("message"), "tool_calls", calls)
	events := s.message(message, number)
	if model := modelIn(step); model != "" && len(events) > 0 && isReply(events[0]) {
		events[0].Reply = &conversation.Reply{Model: model}
	}
	var d draft
	for _, result := range step.Get("observation").Get("results").Items() {
		content := cmp.Or(member(&result, "content"), result.Get("subagent_trajectory_ref"))
		d.answer(result.Get("source_call_id"), nil, content, result.Get("extra").Get("is_error").True())
	}
	return append(events, d.results...)
}
