package logs

import (
	"cmp"

	"github.com/callpact/callpact/internal/base/value"
)

// hasLogfiresMessages reports whether a span's attributes are Logfire's own.
func hasLogfiresMessages(attributes *value.Value) bool {
	return member(decoded(attributes), "all_messages_events", "pydantic_ai.all_messages", "request_data") != nil
}

// readLogfire reads what Logfire keeps of a request by a provider's client, and of a whole run of pydantic-ai.
func readLogfire(a *attribute, s *segment) {
	if sent := a.get("request_data"); requestIn(decoded(sent)) != nil {
		s.kind = asked
		s.readInput(sent)
		s.readOutput(a.get("response_data"))
	}
	events := s.parsed(a.get("all_messages_events"))
	messages := a.get("pydantic_ai.all_messages")
	if events == nil && messages == nil || s.hasMessages() {
		s.glimpse(events)
		s.glimpse(messages)
		return
	}
	s.kind = summary
	s.describe(a.text("model_name"), nil)
	if eventName(events.At(0)) != "" {
		s.readEvents(events.Kids)
	} else {
		s.readInput(cmp.Or(messages, events))
	}
	s.instruct(decoded(a.get("gen_ai.system_instructions")))
}
