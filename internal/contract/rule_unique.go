package contract

import "slices"

var uniqueKind = kind{
	name:  "unique",
	shape: textsShape,
	manual: ManualEntry{
		Topic: sequenceTopic,
		Forms: []string{"unique: [a]"},
		Holds: "No earlier call to this tool that succeeded or may have, and no valid one before it in its turn, had " +
			"the same values.",
		Details: "One whose [outcome is unknown](#outcomes) stops counting after a successful call to another tool " +
			"with the same values in those fields.",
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
	} else if unsure := e.uncheckedTry(); unsure != nil {
		const words = "%s may already have gone through%s (%s), since %s; check that before you repeat it"
		e.shown(unsure.Turn, firstPath(fields), words,
			e.name(), e.stated(fields), unsure.evidence().when(), unsure.doubt())
	}
}

// uncheckedTry returns a call like this one whose outcome is unknown, unless another tool has looked into it since.
func (e *evaluation) uncheckedTry() *Earlier {
	fields := e.rule.Fields
	values := keyOf(e.Arguments, fields)
	keyFor := func(call *Earlier) string {
		if call.Tool == "" || !e.governs(call) {
			return ""
		}
		return ofTool(call.Tool, keyOf(call.Arguments, fields))
	}
	unsure := e.lastInDoubt(keyFor, ofTool(e.name(), values))
	if unsure == nil {
		return nil
	}
	// A success of this tool with these values has broken the rule already, so any that is found is another's.
	checks := ofSuccesses(e.Past, indexKey{e.rule, "checked"}, func(call *Earlier, latest map[string]int) {
		key := keyOf(call.Arguments, fields)
		latest[key] = max(latest[key], call.turnStart)
	})
	if checks[values] > unsure.number {
		return nil
	}
	return unsure
}
