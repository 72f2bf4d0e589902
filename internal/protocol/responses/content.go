package responses

import (
	"cmp"
	"slices"
	"strings"

	"github.com/callpact/callpact/internal/base/value"
	"github.com/callpact/callpact/internal/protocol/wire"
)

// callFree are the kinds of event that never ask the client to run anything.
var callFree = []string{
	"created",
	"queued",
	"in_progress",
	"keepalive",
	"message",
	"content_part",
	"output_text",
	"refusal",
	"audio",
	"reasoning",
	"reasoning_text",
	"reasoning_summary_part",
	"reasoning_summary_text",
	"web_search_call",
	"file_search_call",
	"image_generation_call",
	"code_interpreter_call",
	"code_interpreter_call_code",
	"mcp_call",
	"mcp_call_arguments",
	"mcp_list_tools",
	"tool_search_call",
	"tool_search_output",
	"clock_call",
	"compaction",
	"program",
	"multi_agent_call",
}

func (a *assembler) Holds(event *value.Value) (content wire.Content) {
	kind := strings.TrimPrefix(event.Get("type").Str(), "response.")
	subject, _, _ := strings.Cut(kind, ".")
	switch {
	case event == a.closing:
		response := cmp.Or(event.Get("response"), event)
		content = a.itemsContent(response.Get("output").Items())
		content.End = true
		content.Usage = response.Get("usage").Given()
		content.Error = fails(event) || wire.ErrorIn(response) != nil
	case a.closing != nil && (completes(event) || isResponse(event)):
		content = a.itemsContent(cmp.Or(event.Get("response"), event).Get("output").Items())
	case a.closing != nil:
		content.Unknown = true
	case subject == "function_call_arguments" || subject == "custom_tool_call_input",
		strings.HasPrefix(subject, "shell_call"), strings.HasPrefix(subject, "apply_patch_call"):
		content.Call = true
	case kind == "output_text.delta" || kind == "refusal.delta":
		content.Text = wire.WrittenString(event, "delta")
	case subject == "output_item":
		content = a.itemsContent(wire.ListOf(event.Get("item")))
	default:
		content = a.itemsContent(event.Get("response").Get("output").Items())
		content.Unknown = content.Unknown || !slices.Contains(callFree, subject)
	}
	a.hasText = a.hasText || content.Text != ""
	return content
}

func (a *assembler) itemsContent(items []value.Value) (content wire.Content) {
	for _, item := range items {
		switch kind := item.Get("type").Str(); {
		case isCallItem(&item), isBuiltInCall(&item):
			content.Call = true
		case kind == "message" && !a.hasText:
			content.Text += wire.TextOf(&item, "content")
		case kind != "message" && !wire.IsCallFree(&item):
			content.Unknown = true
		}
	}
	return content
}
