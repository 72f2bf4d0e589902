package logs

import (
	"cmp"
	"slices"
	"strings"

	"github.com/callpact/callpact/internal/base/value"
	"github.com/callpact/callpact/internal/conversation"
	"github.com/callpact/callpact/internal/protocol"
)

// isResponsesItem claims the items of OpenAI's Responses that are not plain messages.
func isResponsesItem(item *value.Value) bool {
	kind := item.Get("type").Str()
	if item.Get("role") != nil && kind != "function_call" && kind != "function_call_output" {
		return false
	}
	return strings.HasSuffix(kind, "_call") && kind != "tool_call" || strings.HasSuffix(kind, "_output") ||
		strings.HasPrefix(kind, "mcp_") ||
		slices.Contains(otherItems, kind)
}

// otherItems are the kinds of item whose names have no common ending.
var otherItems = strings.Fields(`function_call_result reasoning item_reference compaction context_compaction
	compaction_trigger additional_tools configuration_update reasoning_deadline current_time_reminder program
	agent_message`)

// readResponsesItem also takes the spellings of the Agents SDK for TypeScript.
func readResponsesItem(item *value.Value) []conversation.Event {
	if id := item.Get("callId"); id != nil {
		item = item.With("call_id", id)
	}
	if output := item.Get("output"); ofType("function_call_result")(item) {
		item = item.With("type", value.NewString("function_call_output")).
			With("output", cmp.Or(member(output, "text"), output))
	}
	return protocol.ByName("openai-responses").Messages([]value.Value{*item})
}
