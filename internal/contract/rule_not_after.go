package contract

import "slices"

var notAfterKind = kind{
	name:    "not_after",
	shape:   textsShape,
	options: []string{"same"},
	manual: ManualEntry{
		Topic: sequenceTopic,
		Forms: []string{"not_after: [tools]"},
		Holds: "No earlier call to one of these tools succeeded or may have, and none comes before it in its turn.",
	},
	on:    onCalls | onAnswers,
	reads: []Input{HistoryInput},
	read:  ruleReader.readPeers,
	check: (*evaluation).notAfter,
	probe: func(rule *Rule) Probing { return Probing{Circumstances: peersCalled(rule, Called)} },
}

func (e *evaluation) notAfter() {
	if !e.applies() {
		return
	}
	rule := e.rule
	keyFor := func(call *Earlier) string {
		if !slices.Contains(rule.Peers, call.Tool) {
			return ""
		}
		return keyOf(call.Arguments, rule.Same)
	}
	key := keyOf(e.Arguments, rule.Same)
	beside := ofTurn(e.Turn, indexKey{owner: rule}, func(call *Earlier, first map[string]*Earlier) {
		keepFirst(first, keyFor(call), call)
	})
	report := func(found *Earlier, what string) {
		e.shown(found.Turn, firstPath(rule.Same), "%s %s%s (%s); %s must not follow it",
			found.Tool, what, e.stated(rule.Same), found.evidence().when(), e.name())
	}
	if found := e.peerThatSucceeded(); found != nil {
		report(found, "has already succeeded")
	} else if found := e.lastInDoubt(keyFor, key); found != nil {
		report(found, "may have gone through")
	} else if found := beside[key]; found != nil {
		report(found, "is already called in this turn")
	}
}
