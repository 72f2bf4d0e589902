package contract

import (
	"slices"
	"strings"
)

var thenKind = kind{
	name:    "then",
	shape:   textsShape,
	options: []string{"same"},
	manual: ManualEntry{
		Topic: sequenceTopic,
		Forms: []string{"then: tool"},
		Holds: "A call to that tool succeeds in a later turn.",
		Details: "This is judged once the conversation has ended in prose, on the call that was not followed up, " +
			"unless that call failed. It never stops a call.",
	},
	on:     onCalls,
	judged: atEnd,
	reads:  []Input{HistoryInput},
	read:   ruleReader.readPeers,
	check:  (*evaluation).then,
	probe:  probeThen,
}

func (e *evaluation) then() {
	if !e.applies() {
		return
	}
	rule := e.rule
	end := e.Past.history.Now()
	latestTurn := ofSuccesses(end, indexKey{owner: rule}, func(call *Earlier, starts map[string]int) {
		if slices.Contains(rule.Peers, call.Tool) {
			key := keyOf(call.Arguments, rule.Same)
			starts[key] = max(starts[key], call.turnStart)
		}
	})
	if latestTurn[keyOf(e.Arguments, rule.Same)] <= e.Past.calls {
		e.broken(firstPath(rule.Same), "the conversation ended with no successful call to %s%s; %s needs one after it",
			strings.Join(rule.Peers, " or "), e.stated(rule.Same), e.name())
	}
}

func probeThen(rule *Rule) Probing {
	return Probing{
		Circumstances: append(peersCalled(rule, CalledAfter), Circumstance{Act: Ended, Text: "That is done."}),
	}
}
