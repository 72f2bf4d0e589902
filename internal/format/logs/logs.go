// Package logs reads conversations as other programs keep them.
package logs

import (
	"github.com/callpact/callpact/internal/base/value"
	"github.com/callpact/callpact/internal/conversation"
)

// formats each return nil for a record that is not theirs.
var formats = []func(record *value.Value) *conversation.Conversation{readMessages}

// Read returns the conversation in a record, or nil if it is in no known format.
func Read(record *value.Value) *conversation.Conversation {
	for _, read := range formats {
		if talk := read(record); talk != nil {
			talk.Logged = true
			return talk
		}
	}
	return nil
}
