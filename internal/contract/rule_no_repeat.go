package contract

import "github.com/callpact/callpact/internal/base/value"

var noRepeatKind = kind{
	name: "no_repeat", holds: "It does not repeat an earlier call with nothing new in between.", shape: `{"const": true}`, only: onCalls, reads: "messages", check: (*evaluation).noRepeat,
	read: func(r ruleReader, body *value.Value) {
		if !body.True() {
			r.WrongType(body, "true, or remove the rule")
		}
	},
}

func (e *evaluation) noRepeat() {
	past := e.Past
	if !e.applies() || len(past.calls) == 0 {
		return
	}
	// Only the calls since the last user message and the last success can be repeated.
	since := 0
	if past.lastUser != nil {
		since = past.lastUser.calls
	}
	if past.lastSuccess != nil {
		since = max(since, past.lastSuccess.number)
	}
	tool := e.name()
	if since == len(past.calls) || since == len(past.calls)-1 && past.calls[since].Tool != tool {
		return
	}
	latest := ofCalls(past, indexKey{"no_repeat", tool}, func(call *Earlier, latest map[string]*Earlier) {
		if call.Tool == tool && call.number >= since {
			latest[call.Arguments.Canonical()] = call
		}
	})[e.Arguments.Canonical()]
	if latest == nil || latest.number < since {
		return
	}
	outcome := "use its result"
	if latest.Failed() {
		outcome = "it failed, so change the call or ask the user"
	}
	e.shown(latest.Turn, "", "this repeats an earlier call %s with nothing new since; %s", latest.evidence(), outcome)
}
