package logs

import (
	"cmp"
	"slices"
	"strings"
	"sync/atomic"

	"github.com/callpact/callpact/internal/base/source"
	"github.com/callpact/callpact/internal/base/value"
	"github.com/callpact/callpact/internal/conversation"
	"github.com/callpact/callpact/internal/protocol"
	"github.com/callpact/callpact/internal/protocol/wire"
)

// lastTools are those that were read last, which the next line of a log nearly always repeats.
var lastTools atomic.Pointer[toolList]

type toolList struct {
	text  string
	tools []conversation.Tool
}

// Tools reads a list of tools in any known form. The result must not be changed.
func Tools(list *value.Value) []conversation.Tool {
	if len(list.Items()) == 0 || list.Text == "" {
		return readTools(list)
	}
	last := lastTools.Load()
	if last == nil || last.text != list.Text {
		last = &toolList{list.Text, slices.Clip(readTools(list))}
		lastTools.Store(last)
	}
	return last.tools
}

func readTools(list *value.Value) (tools []conversation.Tool) {
	for _, entry := range source.OneOrMore(decoded(list)) {
		entry := decoded(&entry)
		entry = cmp.Or(entry.Get("toolSpec"), entry)
		if schema := decoded(member(entry, "inputSchema", "parameters", "input_schema")); schema != nil {
			entry = entry.With("parameters", decoded(cmp.Or(member(schema, "json", "jsonSchema"), schema)))
		}
		name := "openai-chat"
		if member(entry, "functionDeclarations", "function_declarations") != nil {
			name = "gemini"
		} else if strings.Contains(entry.Get("type").Str(), "_toolset") {
			name = "anthropic"
		} else if entry.Get("tools") != nil || member(entry, "name", "function", "custom") == nil {
			name = "openai-responses"
		}
		tools = append(tools, protocol.ByName(name).Offered(value.NewObject("tools", entry))...)
	}
	return tools
}

// offeredAfter returns the tools once the messages, in whichever protocol, have added some and removed others.
func offeredAfter(tools []conversation.Tool, messages []value.Value) []conversation.Tool {
	tools = slices.Clone(tools)
	for _, codec := range protocol.All() {
		if changer, changes := codec.(wire.ToolChanger); changes {
			tools = changer.ChangeTools(tools, messages)
		}
	}
	return tools
}
