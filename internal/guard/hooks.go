package guard

import (
	"cmp"
	"slices"

	"github.com/callpact/callpact/internal/base/value"
	"github.com/callpact/callpact/internal/contract"
	"github.com/callpact/callpact/internal/conversation"
	"github.com/callpact/callpact/internal/protocol/wire"
)

// withPending ends the events with the call that a framework is about to run, which is the last of pending, and returns
// its place in its reply, or -1 if there is none. A hook's history may lack that reply, or have the call as it was
// before an edit.
func withPending(events []conversation.Event, pending []value.Value) ([]conversation.Event, int) {
	if len(pending) == 0 {
		return events, -1
	}
	calls := make([]conversation.Call, len(pending))
	for i, entry := range pending {
		calls[i] = wire.NewCall(entry.Get("name").Str(), entry.Get("arguments"))
		calls[i].ID = entry.Get("id").Str()
		if entry.Get("approved").True() {
			calls[i].Approval = conversation.Approved
		}
	}
	subject := calls[len(calls)-1]
	last := lastReply(events)
	answers := func(e conversation.Event) bool { return e.Kind == conversation.ToolResult && e.CallID == subject.ID }
	if last >= 0 && !slices.ContainsFunc(events[last:], answers) {
		reply, place := &events[last], -1
		for i, call := range reply.Calls {
			// Ids repeat on some servers. Of two calls that cannot be told apart, the later is held to more.
			isNamesake := call.ID == subject.ID && call.Tool == subject.Tool
			if isNamesake && (place < 0 || value.Equal(call.Arguments, subject.Arguments)) {
				place = i
			}
		}
		if place >= 0 {
			// A framework may have made whole arguments of some that the token cap cut.
			if fault := reply.Calls[place].Fault; fault == nil || fault.Code != conversation.FaultCut {
				subject.Approval = cmp.Or(reply.Calls[place].Approval, subject.Approval)
				reply.Calls[place] = subject
			}
			return events, place
		}
	}
	return append(events, conversation.Event{Kind: conversation.Assistant, Calls: calls}), len(calls) - 1
}

// hookInputs are what a hook may lack.
var hookInputs = []contract.Input{
	contract.HistoryInput,
	contract.ReplyInput,
	contract.SystemInput,
	contract.SystemTooInput,
}

// rulesNeeding returns the rules that could stop a call, and that read an input to decide.
func rulesNeeding(c *contract.Contract, input contract.Input) []*contract.Rule {
	return slices.DeleteFunc(c.AllRules(), func(r *contract.Rule) bool { return !r.StopsCalls() || !r.Reads(input) })
}

// needs names the rules that need each input, and those that no guard checks.
func needs(c *contract.Contract) *value.Value {
	byInput := value.NewObject()
	for _, input := range hookInputs {
		var names []string
		for _, rule := range rulesNeeding(c, input) {
			names = append(names, rule.Name)
		}
		slices.Sort(names)
		byInput = byInput.With(string(input), value.NewStrings(slices.Compact(names)))
	}
	var never []string
	for _, rule := range c.AllRules() {
		if !rule.StopsCalls() {
			never = append(never, rule.Name)
		}
	}
	return byInput.With("unchecked", value.NewStrings(never))
}

// unchecked returns the rules that need one of the lacking inputs.
func unchecked(c *contract.Contract, lacking *value.Value) map[*contract.Rule]bool {
	skipped := map[*contract.Rule]bool{}
	for _, name := range lacking.Items() {
		if input := contract.Input(name.Text); slices.Contains(hookInputs, input) {
			for _, rule := range rulesNeeding(c, input) {
				skipped[rule] = true
			}
		}
	}
	return skipped
}
