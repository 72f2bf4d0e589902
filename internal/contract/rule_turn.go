package contract

import (
	"strings"

	"github.com/callpact/callpact/internal/base/value"
)

var turnKind = kind{
	name: "turn", holds: "Its turn has no more calls than max_calls, and with text: false no prose.", only: onCalls, reads: "messages", check: (*evaluation).turn,
	shape: `{"type": "object", "additionalProperties": false, "properties": {` +
		`"max_calls": {"description": "The most calls in one turn.", "type": "integer", "minimum": 1}, ` +
		`"text": {"description": "Whether prose may stand beside a call.", "type": "boolean"}}}`,
	read: func(r ruleReader, body *value.Value) {
		faultsBefore := len(*r.Faults)
		r.Section(body, "`turn`", []string{"max_calls", "text"})
		r.rule.Most, r.rule.Silent = r.Count(body.Get("max_calls"), 1, 0), !r.Flag(body.Get("text"), true)
		if r.rule.Most == 0 && !r.rule.Silent && len(*r.Faults) == faultsBefore {
			r.Fail(body, "this `turn` limits nothing; give it `max_calls` or `text: false`")
		}
	},
}

func (e *evaluation) turn() {
	if e.Turn == nil || !e.applies() {
		return
	}
	if most := e.rule.Most; most > 0 && e.Turn.Calls > most {
		e.shown(e.Turn.Number, "", "turn %d has %d calls; make at most %d at a time", e.Turn.Number, e.Turn.Calls, most)
	}
	if prose := strings.TrimSpace(e.Turn.Text); e.rule.Silent && prose != "" {
		e.shown(e.Turn.Number, "", "turn %d also says %s; call %s or write to the user, not both", e.Turn.Number, value.NewString(prose).Brief(), e.name())
	}
}
