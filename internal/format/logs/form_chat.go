package logs

import (
	"cmp"
	"strings"

	"github.com/callpact/callpact/internal/base/value"
	"github.com/callpact/callpact/internal/conversation"
	"github.com/callpact/callpact/internal/protocol/chat"
)

func isChat(message *value.Value) bool {
	return message.Get("role").Is(value.String) || message.Get("tool_calls").Is(value.Array)
}

func readChat(message *value.Value) []conversation.Event {
	if calls := message.Get("tool_calls"); calls.Is(value.String) {
		message = message.With("tool_calls", decoded(calls))
	}
	if !message.Get("role").Given() {
		message = message.With("role", value.NewString("assistant"))
	}
	if message.Get("tool_call_id").Str() != "" && message.Get("role").Str() != "tool" {
		message = message.With("role", value.NewString("tool"))
	}
	events := []conversation.Event{chat.Message(message)}
	if entries := message.Get("tool_calls"); events[0].Kind == conversation.Assistant && hasPart(entries, isLooseCall) {
		var d draft
		d.callEach(entries.Items())
		events[0].Calls = d.calls
	}
	if events[0].Kind == conversation.ToolResult {
		isFlagged := member(message, "is_error", "isError").True() || message.Get("status").Str() == "error"
		failure := message.Get("error").Get("message").Str()
		events[0].IsError = isFlagged || failure != ""
		events[0].Text = cmp.Or(events[0].Text, failure)
	}
	return events
}

// isLooseCall reports whether an entry of tool_calls has a framework's keys, and not those of Chat Completions.
func isLooseCall(entry *value.Value) bool {
	return entry.Get("function").Is(value.String) || entry.Get("function").Get("args") != nil
}

// roles gives the standard name for each known role.
var roles = map[string]string{
	"user": "user", "human": "user",
	"system": "system", "developer": "system",
	"tool": "tool", "ipython": "tool", "tool-response": "tool", "function": "function",
	"assistant": "assistant", "ai": "assistant", "model": "assistant", "agent": "assistant", "chatbot": "assistant",
	"bot": "assistant", "gpt": "assistant", "tool-call": "assistant", "": "assistant",
}

// standardRole also takes a member of an enum as Python prints it. It gives "" for an unknown role.
func standardRole(role string) string {
	return roles[strings.ToLower(role[strings.LastIndexByte(role, '.')+1:])]
}
