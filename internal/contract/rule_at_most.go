package contract

import (
	"cmp"

	"github.com/callpact/callpact/internal/base/value"
)

var atMostKind = kind{
	name: "at_most", holds: "This is at most the Nth call to the tool.", shape: `{"type": "integer", "minimum": 0}`, only: onCalls, reads: "history",
	read: func(r ruleReader, body *value.Value) { r.rule.Most = r.Count(body, 0, 0) }, check: (*evaluation).atMost,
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
	before, beside := ofCalls(e.Past, key, count)[e.name()], ofTurn(e.Turn, key, count)[e.name()]
	switch last, number := cmp.Or(beside.last, before.last), before.count+beside.count+1; {
	case number <= e.rule.Most:
	case last == nil:
		e.broken("", "%s must not be called", e.name())
	default:
		e.shown(last.Turn, "", "this is call %d to %s (the last: %s); at most %d may be made", number, e.name(), last.evidence().when(), e.rule.Most)
	}
}
