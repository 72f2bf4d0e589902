package logs

import (
	"errors"
	"slices"

	"github.com/callpact/callpact/internal/base/dfa"
	"github.com/callpact/callpact/internal/conversation"
	"github.com/callpact/callpact/internal/protocol/wire"
)

// findCallsInText notes each message that has a call in its text, and none that was made.
func (s *segment) findCallsInText() {
	for _, events := range [][]conversation.Event{s.inputs, s.outputs} {
		for i := range events {
			e := &events[i]
			if e.Kind != conversation.Assistant || isCalling(events, i) {
				continue
			}
			mayCall := s.reply.Offers
			if s.isPromptedCall(e.Text) {
				mayCall = func(string) bool { return true }
			}
			if calls := wire.CallsLeftIn(e.Text, s.wantsJSON, mayCall); calls != nil {
				e.Unmade = &calls[0]
			}
		}
	}
}

// isCalling reports whether a reply has a call, in that message or in one beside it.
func isCalling(events []conversation.Event, at int) bool {
	hasCalls := func(e conversation.Event) bool { return len(e.Calls) > 0 }
	return slices.ContainsFunc(events[max(0, at-1):min(at+2, len(events))], hasCalls)
}

// promptedCall starts a line or a sentence, which one that is quoted, or is part of a program, does not.
var promptedCall = dfa.New(`(?m)(^|[^"]:|[.!]) *\[?\{\s*"tool"\s*:\s*"[^"]+"\s*,\s*"arguments"\s*:\s*\{`)

// isPromptedCall is for an agent that asks for calls in the text. Its requests offer no tools, so the form decides.
func (s *segment) isPromptedCall(text string) bool {
	if len(s.reply.Offered) > 0 || s.wantsJSON {
		return false
	}
	return promptedCall.MatchString(text) || wire.HasStep(text)
}

// RefusePrompted is for a suite in prompted mode. Messages are read for native calls alone, so it is an error if the
// model has written one into its text.
func RefusePrompted(events []conversation.Event) error {
	for _, e := range events {
		if e.Kind == conversation.Assistant && len(wire.PromptedCalls(e.Text, true)) > 0 {
			return errors.New("a message has a call in its text, and those are not read from a list of messages; " +
				"use the gateway, or give `check` each reply as a line with `text`, or with `protocol` and `body`")
		}
	}
	return nil
}
