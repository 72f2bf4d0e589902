package guard

import (
	"slices"

	"github.com/callpact/callpact/internal/base/value"
	"github.com/callpact/callpact/internal/contract"
	"github.com/callpact/callpact/internal/conversation"
	"github.com/callpact/callpact/internal/protocol/wire"
)

// withPending ends the events with the call that a framework is about to run, which is the last of pending, and returns
// its place in its reply, or -1 if there is none. A hook's history may lack that reply, or have the call as it was before an edit.
func withPending(events []conversation.Event, pending []value.Value) ([]conversation.Event, int) {
	if len(pending) == 0 {
		return events, -1
	}
	calls := make([]conversation.Call, len(pending))
	for i, entry := range pending {
		calls[i] = wire.NewCall(entry.Get("name").Str(), entry.Get("arguments"))
		calls[i].ID = entry.Get("id").Str()
	}
	subject, last := calls[len(calls)-1], lastReply(events)
	answers := func(e conversation.Event) bool { return e.Kind == conversation.ToolResult && e.CallID == subject.ID }
	if last >= 0 && !slices.ContainsFunc(events[last:], answers) {
		reply, place := &events[last], -1
		for i, call := range reply.Calls {
			// Ids repeat on some servers. Of two calls that cannot be told apart, the later is held to more.
			if call.ID == subject.ID && call.Tool == subject.Tool && (place < 0 || value.Equal(call.Arguments, subject.Arguments)) {
				place = i
			}
		}
		if place >= 0 {
			// A framework may have made whole arguments of some that the token cap cut.
			if fault := reply.Calls[place].Fault; fault == nil || fault.Code != conversation.FaultCut {
				reply.Calls[place] = subject
			}
			return events, place
		}
	}
	return append(events, conversation.Event{Kind: conversation.Assistant, Calls: calls}), len(calls) - 1
}

// inputs say which rules need what a hook may lack. Those under `system_too` can do without the system prompt, at a loss.
var inputs = []struct {
	name   string
	needed func(*contract.Rule) bool
}{
	{"history", func(r *contract.Rule) bool { return r.Reads("history") && r.Kind != "then" }},
	{"reply", func(r *contract.Rule) bool { return r.Kind == "turn" }},
	{"system", func(r *contract.Rule) bool {
		return slices.ContainsFunc(r.Targets, func(t contract.Target) bool {
			return slices.ContainsFunc(t.Sources(), func(source contract.Target) bool { return source.Tool == contract.SystemSource })
		})
	}},
	{"system_too", func(r *contract.Rule) bool { return r.Kind == "grounded" || r.Kind == "assert" && r.Reads("messages") }},
}

func rulesWhere(c *contract.Contract, test func(*contract.Rule) bool) []*contract.Rule {
	rules := slices.Clone(c.Rules)
	for _, tool := range c.Tools {
		rules = append(rules, tool.Rules...)
	}
	return slices.DeleteFunc(rules, func(r *contract.Rule) bool { return !test(r) })
}

// needs names the rules that need each input.
func needs(c *contract.Contract) *value.Value {
	byInput := value.NewObject()
	for _, input := range inputs {
		var names []string
		for _, rule := range rulesWhere(c, input.needed) {
			names = append(names, rule.Name)
		}
		slices.Sort(names)
		byInput = byInput.With(input.name, value.NewStrings(slices.Compact(names)))
	}
	return byInput
}

// unchecked returns the rules that need one of the lacking inputs.
func unchecked(c *contract.Contract, lacking *value.Value) map[*contract.Rule]bool {
	skipped := map[*contract.Rule]bool{}
	for _, input := range inputs {
		if slices.ContainsFunc(lacking.Items(), func(name value.Value) bool { return name.Text == input.name }) {
			for _, rule := range rulesWhere(c, input.needed) {
				skipped[rule] = true
			}
		}
	}
	return skipped
}
