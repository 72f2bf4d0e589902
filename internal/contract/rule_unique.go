package contract

import "slices"

var uniqueKind = kind{
	name:  "unique",
	shape: textsShape,
	manual: ManualEntry{
		Topic: sequenceTopic,
		Forms: []string{"unique: [a]"},
		Holds: "No earlier successful call to this tool, and no valid one before it in its turn, had the same " +
			"values.",
	},
	on:    onCalls,
	reads: []Input{HistoryInput},
	read:  fieldsOf(1),
	check: (*evaluation).unique,
	probe: amid(Circumstance{Act: Repeated}),
}

func (e *evaluation) unique() {
	fields := e.rule.Fields
	given := func(field Field) bool { return gather(e.Arguments, field).Given() }
	if !slices.ContainsFunc(fields, given) || !e.applies() {
		return
	}
	firsts := func(call *Earlier, first map[string]*Earlier) {
		if e.governs(call) {
			keepFirst(first, ofTool(call.Tool, keyOf(call.Arguments, fields)), call)
		}
	}
	index := indexKey{owner: e.rule}
	key := ofTool(e.name(), keyOf(e.Arguments, fields))
	if first := ofSuccesses(e.Past, index, firsts)[key]; first != nil {
		e.shown(first.Turn, firstPath(fields), "%s has already succeeded%s (%s); do not repeat it",
			e.name(), e.stated(fields), first.evidence().when())
	} else if twin := ofTurn(e.Turn, index, firsts)[key]; twin != nil {
		e.shown(twin.Turn, firstPath(fields), "%s is already called%s in this turn (%s); do not repeat it",
			e.name(), e.stated(fields), twin.evidence().when())
	}
}
