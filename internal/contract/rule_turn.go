package contract

import (
	"strings"

	"github.com/callpact/callpact/internal/base/value"
)

var turnKind = kind{
	name:  "turn",
	shape: turnShape,
	manual: ManualEntry{
		Topic: oneCallTopic,
		Forms: []string{"turn: {max_calls: N, text: false}"},
		Holds: "Its turn has no more calls than max_calls, and with text: false, no prose.",
	},
	on:    onCalls,
	reads: []Input{MessagesInput, ReplyInput},
	read:  ruleReader.readTurn,
	check: (*evaluation).turn,
	probe: probeTurn,
}

const turnShape = `{"type": "object", "additionalProperties": false, "properties": {
	"max_calls": {"description": "The most calls in one turn.", "type": "integer", "minimum": 1},
	"text": {"description": "Whether prose may stand beside a call.", "type": "boolean"}}}`

func (r ruleReader) readTurn(body *value.Value) {
	faultsBefore := len(*r.Faults)
	r.Section(body, "`turn`", []string{"max_calls", "text"})
	r.rule.most = r.Count(body.Get("max_calls"), 1, 0)
	r.rule.silent = !r.Flag(body.Get("text"), true)
	if r.rule.most == 0 && !r.rule.silent && len(*r.Faults) == faultsBefore {
		r.Fail(body, "this `turn` limits nothing; give it `max_calls` or `text: false`")
	}
}

func (e *evaluation) turn() {
	turn := e.Turn
	if turn == nil || !e.applies() {
		return
	}
	if most := e.rule.most; most > 0 && len(turn.Calls) > most {
		e.shown(turn.Number, "", "turn %d has %d calls; make at most %d at a time", turn.Number, len(turn.Calls), most)
	}
	if prose := strings.TrimSpace(turn.Text); e.rule.silent && prose != "" {
		e.shown(turn.Number, "", "turn %d also says %s; call %s or write to the user, not both",
			turn.Number, value.NewString(prose).Brief(), e.name())
	}
}

func probeTurn(rule *Rule) Probing {
	return Probing{
		Circumstances: []Circumstance{{Act: CalledBeside}, {Act: SaidBeside, Text: "One moment."}},
		Pivots:        countsAround(rule.most),
	}
}
