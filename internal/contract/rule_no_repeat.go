package contract

import "github.com/callpact/callpact/internal/base/value"

var noRepeatKind = kind{
	name:  "no_repeat",
	shape: `{"const": true}`,
	manual: ManualEntry{
		Topic: sequenceTopic,
		Forms: []string{"no_repeat: true"},
		Holds: "It does not repeat an earlier call, failed or not, with no user message or other successful call " +
			"in between.",
	},
	on:    onCalls,
	reads: []Input{MessagesInput},
	read:  ruleReader.readNoRepeat,
	check: (*evaluation).noRepeat,
	probe: amid(Circumstance{Act: Repeated}, Circumstance{Act: MovedOn, Text: "One more thing."}),
}

func (r ruleReader) readNoRepeat(body *value.Value) {
	if !body.True() {
		r.WrongType(body, "true, or remove the rule")
	}
}

func (e *evaluation) noRepeat() {
	if !e.applies() {
		return
	}
	repeated := e.repeatedCall()
	if repeated == nil {
		return
	}
	remedy := "use its result"
	if repeated.Failed() {
		remedy = "it failed, so change the call or ask the user"
	} else if repeated.Doubtful {
		remedy = "it may have gone through, so check that or ask the user"
	}
	e.shown(
		repeated.Turn,
		"",
		"this repeats an earlier call %s with nothing new since; %s",
		repeated.evidence(),
		remedy,
	)
}

// repeatedCall returns the latest call that is the same as this one with nothing new since, or nil.
func (e *evaluation) repeatedCall() *Earlier {
	since := e.Past.lastNews()
	recent := e.Past.calls[since:]
	if len(recent) == 0 || len(recent) == 1 && recent[0].Tool != e.name() {
		return nil
	}
	latest := ofCalls(e.Past, indexKey{owner: e.rule}, func(call *Earlier, latest map[string]*Earlier) {
		if call.number >= since && e.governs(call) {
			latest[ofTool(call.Tool, call.Arguments.Canonical())] = call
		}
	})[ofTool(e.name(), e.Arguments.Canonical())]
	if latest == nil || latest.number < since {
		return nil
	}
	return latest
}

// lastNews counts the calls that came before the last user message or the last success.
func (m Moment) lastNews() (calls int) {
	if m.lastUser != nil {
		calls = m.lastUser.calls
	}
	if m.lastSuccess != nil {
		calls = max(calls, m.lastSuccess.number)
	}
	return calls
}
