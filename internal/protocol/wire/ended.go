package wire

import (
	"slices"
	"strings"

	"github.com/callpact/callpact/internal/conversation"
)

// Ended is Read for a reply that a log keeps as a message and a stop reason, without its body.
func Ended(reason, text string, calls []conversation.Call) Reply {
	reply := Reply{Text: text, written: text, Calls: slices.Clone(calls), EndsInCall: EndsInOpenCall(calls)}
	if reply.End(strings.ReplaceAll(reason, "-", "_"), conversation.Complete); reply.isEmptied() {
		reply.Error = reply.Trouble() + " before any call or text; " + reply.Ending.Remedy()
	}
	reply.voidCalls()
	return reply
}
