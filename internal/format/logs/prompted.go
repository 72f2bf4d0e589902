package logs

import (
	"errors"

	"github.com/callpact/callpact/internal/conversation"
	"github.com/callpact/callpact/internal/protocol/wire"
)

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
