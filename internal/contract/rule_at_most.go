package contract

import (
	"cmp"

	"github.com/callpact/callpact/internal/base/value"
)

var atMostKind = kind{
	name:    "at_most",
	shape:   `{"type": "integer", "minimum": 0}`,
	options: []string{"same"},
	manual: ManualEntry{
		Topic:   sequenceTopic,
		Forms:   []string{"at_most: N"},
		Holds:   "This is at most the Nth call to the tool.",
		Details: "Failed calls count.",
	},
	on:    onCalls,
	reads: []Input{HistoryInput},
	read:  ruleReader.readAtMost,
	check: (*evaluation).atMost,
	probe: probeAtMost,
}

func (r ruleReader) readAtMost(body *value.Value) {
	r.rule.most = r.Count(body, 0, 0)
	r.readSame()
}

// tally is how many calls there were, and the last of them.
type tally struct {
	count int
	last  *Earlier
}

func (e *evaluation) atMost() {
	if !e.applies() {
		return
	}
	count := func(call *Earlier, byTool map[string]tally) {
		if e.governs(call) {
			key := ofTool(call.Tool, keyOf(call.Arguments, e.rule.Same))
			byTool[key] = tally{byTool[key].count + 1, call}
		}
	}
	index, key := indexKey{owner: e.rule}, ofTool(e.name(), keyOf(e.Arguments, e.rule.Same))
	before := ofCalls(e.Past, index, count)[key]
	beside := ofTurn(e.Turn, index, count)[key]
	last := cmp.Or(beside.last, before.last)
	number := before.count + beside.count + 1
	switch {
	case number <= e.rule.most:
	case last == nil:
		e.broken("", "%s must not be called", e.name())
	default:
		e.shown(last.Turn, "", "this is call %d to %s%s (the last: %s); at most %d may be made",
			number, e.name(), e.stated(e.rule.Same), last.evidence().when(), e.rule.most)
	}
}

func probeAtMost(rule *Rule) Probing {
	return Probing{Circumstances: []Circumstance{{Act: Repeated}}, Pivots: countsAround(rule.most)}
}
