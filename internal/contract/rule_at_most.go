package contract

import (
	"cmp"

	"github.com/callpact/callpact/internal/base/value"
)

var atMostKind = kind{
	name:  "at_most",
	shape: `{"type": "integer", "minimum": 0}`,
	manual: ManualEntry{
		Topic:   sequenceTopic,
		Forms:   []string{"at_most: N"},
		Holds:   "This is at most the Nth call to the tool.",
		Details: "Failed calls count.",
	},
	on:    onCalls,
	reads: []Input{HistoryInput},
	read:  func(r ruleReader, body *value.Value) { r.rule.most = r.Count(body, 0, 0) },
	check: (*evaluation).atMost,
	probe: probeAtMost,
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
		byTool[call.Tool] = tally{byTool[call.Tool].count + 1, call}
	}
	key := indexKey{owner: tally{}}
	before := ofCalls(e.Past, key, count)[e.name()]
	beside := ofTurn(e.Turn, key, count)[e.name()]
	last := cmp.Or(beside.last, before.last)
	number := before.count + beside.count + 1
	switch {
	case number <= e.rule.most:
	case last == nil:
		e.broken("", "%s must not be called", e.name())
	default:
		e.shown(last.Turn, "", "this is call %d to %s (the last: %s); at most %d may be made",
			number, e.name(), last.evidence().when(), e.rule.most)
	}
}

func probeAtMost(rule *Rule) Probing {
	return Probing{Circumstances: []Circumstance{{Act: Repeated}}, Pivots: countsAround(rule.most)}
}
