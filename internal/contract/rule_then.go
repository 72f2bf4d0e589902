package contract

import (
	"slices"
	"strings"
)

var thenKind = kind{
	name: "then", holds: "A later call to this tool succeeds, once the conversation has ended.", shape: textsShape, options: []string{"same"}, only: onCalls, reads: "history",
	atEnd: true, read: ruleReader.readPeers, check: (*evaluation).then,
}

func (e *evaluation) then() {
	if !e.applies() {
		return
	}
	rule := e.rule
	latestTurn := ofSuccesses(e.Past.history.Now(), indexKey{owner: rule}, func(call *Earlier, starts map[string]int) {
		if slices.Contains(rule.Peers, call.Tool) {
			key := keyOf(call.Arguments, rule.Same)
			starts[key] = max(starts[key], call.turnStart)
		}
	})
	if latestTurn[keyOf(e.Arguments, rule.Same)] <= len(e.Past.calls) {
		e.broken(firstPath(rule.Same), "the conversation ended with no successful call to %s%s; %s needs one after it", strings.Join(rule.Peers, " or "), e.stated(rule.Same), e.name())
	}
}
