package wire

import (
	"strings"

	"github.com/callpact/callpact/internal/base/value"
)

// PlainCalls counts the calls of a message that is in Chat Completions' own form and has nothing else. Most messages
// are, and have no place for a call to hide. It is false for any other.
func PlainCalls(message *value.Value) (calls int, isPlain bool) {
	for i := range message.Members() {
		switch member := &message.Kids[i]; {
		case member.Key == "role":
			isPlain = member.Kind == value.String
		case member.Key == "tool_calls" && member.Kind == value.Array && calls == 0:
			for j := range member.Kids {
				if !isPlainCall(&member.Kids[j]) {
					return 0, false
				}
			}
			calls = len(member.Kids)
		case member.Key == "content" && member.Kind == value.String && !namesFunctionCall(member.Text):
		case member.Key == "name" || member.Key == "tool_call_id":
			if member.Kind > value.String || strings.ContainsAny(member.Text, "{[(") {
				return 0, false
			}
		case member.Kind == value.Null && (member.Key == "content" || member.Key == "tool_calls" ||
			member.Key == "refusal" || member.Key == "function_call"):
		case member.Key == "annotations" && member.Kind == value.Array && len(member.Kids) == 0:
		case member.Key == "index" && member.Kind == value.Number:
		default:
			return 0, false
		}
	}
	return calls, isPlain
}

// namesFunctionCall first looks for the capital, which is far quicker to pass over prose.
func namesFunctionCall(text string) bool {
	return strings.Contains(text, "Call") && strings.Contains(text, "functionCall")
}

func isPlainCall(entry *value.Value) bool {
	function := entry.Get("function")
	return len(entry.Kids) == 3 && entry.Get("id").Is(value.String) && entry.Get("type").Str() == "function" &&
		len(function.Members()) == 2 && function.Get("name").Str() != "" && function.Get("arguments").Is(value.String)
}
