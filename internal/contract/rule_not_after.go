package contract

import "slices"

var notAfterKind = kind{
	name:    "not_after",
	shape:   textsShape,
	options: []string{"same"},
	manual: ManualEntry{
		Topic: sequenceTopic,
		Forms: []string{"not_after: [tools]"},
		Holds: "No earlier call to one of these tools succeeded or may have, and none is in its own turn.",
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
	report := func(found *Earlier, what string) {
		e.shown(found.Turn, firstPath(rule.Same), "%s %s%s (%s); %s must not follow it",
			found.Tool, what, e.stated(rule.Same), found.evidence().when(), e.name())
	}
	if found := e.peerThatSucceeded(); found != nil {
		report(found, "has already succeeded")
	} else if found := e.lastInDoubt(keyFor, key); found != nil {
		report(found, "may have gone through")
	} else if found := e.peerBeside(keyFor, key); found != nil {
		report(found, "is called in this turn")
	}
}

// peerBeside returns another call of the turn under that key, unless it was refused. They may run in any order.
func (e *evaluation) peerBeside(keyFor func(*Earlier) string, key string) *Earlier {
	if e.Turn == nil || len(e.Turn.Calls) < 2 {
		return nil
	}
	byKey := indexed(
		&e.Turn.indexes,
		indexKey{e.rule, "beside"},
		e.Turn.Calls,
		func(call *Earlier, all map[string][]*Earlier) {
			if call.Arguments != nil {
				all[keyFor(call)] = append(all[keyFor(call)], call)
			}
		},
	)
	for _, call := range byKey[key] {
		if !call.Invalid && call != e.Self {
			return call
		}
	}
	return nil
}
