package contract

var notAfterKind = kind{
	name: "not_after", holds: "No earlier call to one of these tools succeeded.", shape: textsShape, options: []string{"same"}, only: onCalls, reads: "history",
	read: ruleReader.readPeers, check: (*evaluation).notAfter,
}

func (e *evaluation) notAfter() {
	if !e.applies() {
		return
	}
	if found := e.succeeded(indexKey{owner: e.rule}, e.rule.Peers...); found != nil {
		e.shown(found.Turn, firstPath(e.rule.Same), "%s has already succeeded%s (%s); %s must not follow it", found.Tool, e.stated(e.rule.Same), found.evidence().when(), e.name())
	}
}
