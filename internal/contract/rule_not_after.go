package contract

var notAfterKind = kind{
	name:    "not_after",
	shape:   textsShape,
	options: []string{"same"},
	manual: ManualEntry{
		Topic: sequenceTopic,
		Forms: []string{"not_after: [tools]"},
		Holds: "No earlier call to one of these tools succeeded.",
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
	if found := e.peerThatSucceeded(); found != nil {
		e.shown(found.Turn, firstPath(e.rule.Same), "%s has already succeeded%s (%s); %s must not follow it",
			found.Tool, e.stated(e.rule.Same), found.evidence().when(), e.name())
	}
}
