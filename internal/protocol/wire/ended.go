package wire

import (
	"slices"
	"strings"

	"github.com/callpact/callpact/internal/conversation"
)

// Ended is Read for a reply that a log keeps as a message and a stop reason, without its body.
func Ended(reason, text string, calls []conversation.Call) Reply {
	reason = strings.ReplaceAll(reason, "-", "_")
	if len(calls) == 0 && ReportsBadCall(reason) {
		return Reply{Text: text, Calls: ReportedCall(reason, ""), Ending: conversation.Complete}
	}
	reply := Reply{Text: text, written: text, Calls: slices.Clone(calls), EndsInCall: EndsInOpenCall(calls)}
	reply.End(reason, conversation.Complete)
	if reply.isEmptied() {
		reply.Error = reply.Trouble() + " before any call or text; " + reply.Ending.Remedy()
	}
	reply.voidCalls()
	return reply
}

// AnnouncesCall reports whether a finish reason promises a call.
func AnnouncesCall(reason string) bool {
	word := strings.ToLower(strings.ReplaceAll(reason, "-", "_"))
	return slices.Contains([]string{"tool_calls", "function_call", "tool_call", "tool_use"}, word)
}
