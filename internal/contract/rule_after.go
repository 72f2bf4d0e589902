package contract

import (
	"slices"
	"strings"
)

var afterKind = kind{
	name:    "after",
	shape:   textsShape,
	options: []string{"same"},
	manual: ManualEntry{
		Topic: sequenceTopic,
		Forms: []string{"after: [tools]"},
		Holds: "An earlier call to one of these tools succeeded.",
	},
	on:    onCalls | onAnswers,
	reads: []Input{HistoryInput},
	read:  ruleReader.readPeers,
	check: (*evaluation).after,
	probe: func(rule *Rule) Probing { return Probing{Circumstances: peersCalled(rule, Called)} },
}

func (e *evaluation) after() {
	rule := e.rule
	if !e.applies() || e.peerThatSucceeded() != nil {
		return
	}
	wanted := strings.Join(rule.Peers, " or ")
	found, turn := e.lastTry()
	e.shown(turn, firstPath(rule.Same), "call %s successfully%s first%s", wanted, e.stated(rule.Same), found)
}

// lastTry words the call that came nearest to what the rule asks for, if any did.
func (e *evaluation) lastTry() (words string, turn int) {
	rule := e.rule
	tried := ofCalls(e.Past, indexKey{rule, "tried"}, func(call *Earlier, latest map[string]*Earlier) {
		if slices.Contains(rule.Peers, call.Tool) {
			latest[keyOf(call.Arguments, rule.Same)] = call
			latest[""] = call
		}
	})
	if call := tried[keyOf(e.Arguments, rule.Same)]; call != nil {
		return "; the last try did not succeed " + call.evidence().String(), call.Turn
	}
	if call := tried[""]; call != nil {
		return "; the last call was" + stated(call.Arguments, rule.Same) + " " + call.evidence().String(), call.Turn
	}
	return "", 0
}
