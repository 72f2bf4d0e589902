package contract

import (
	"slices"
	"strings"
)

var afterKind = kind{
	name: "after", holds: "An earlier call to one of these tools succeeded.", shape: textsShape, options: []string{"same"}, only: onCalls, reads: "history",
	read: ruleReader.readPeers, check: (*evaluation).after,
}

func (e *evaluation) after() {
	rule := e.rule
	if !e.applies() || e.succeeded(indexKey{owner: rule}, rule.Peers...) != nil {
		return
	}
	tried := ofCalls(e.Past, indexKey{rule, "tried"}, func(call *Earlier, latest map[string]*Earlier) {
		if slices.Contains(rule.Peers, call.Tool) {
			latest[keyOf(call.Arguments, rule.Same)], latest[""] = call, call
		}
	})
	found, turn := "", 0
	if call := tried[keyOf(e.Arguments, rule.Same)]; call != nil {
		found, turn = "; the last try did not succeed "+call.evidence().String(), call.Turn
	} else if call := tried[""]; call != nil {
		found, turn = "; the last call was"+stated(call.Arguments, rule.Same)+" "+call.evidence().String(), call.Turn
	}
	e.shown(turn, firstPath(rule.Same), "call %s successfully%s first%s", strings.Join(rule.Peers, " or "), e.stated(rule.Same), found)
}
