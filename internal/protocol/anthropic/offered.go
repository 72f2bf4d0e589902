package anthropic

import (
	"strings"

	"github.com/callpact/callpact/internal/base/value"
	"github.com/callpact/callpact/internal/conversation"
	"github.com/callpact/callpact/internal/protocol/wire"
)

const pointing = `screenshot zoom left_click right_click middle_click double_click triple_click left_click_drag
	left_mouse_down left_mouse_up mouse_move scroll type key hold_key wait `

// toolsets list the members of each family of tools that a client runs. Requests do not give their schemas.
var toolsets = map[string]string{
	"computer": pointing + "cursor_position",
	"browser": pointing + `navigate new_tab close_tab switch_tab list_tabs find form_input file_upload hover scroll_to
		get_page_text read_page read_console read_network javascript_exec`,
}

func (c Codec) Offered(request *value.Value) []conversation.Tool {
	return c.ChangeTools(toolsIn(request.Get("tools")), request.Get("messages").Items())
}

// ChangeTools makes the codec a wire.ToolChanger.
func (c Codec) ChangeTools(tools []conversation.Tool, items []value.Value) []conversation.Tool {
	offering := wire.Offering{Codec: c, Tools: tools}
	return offering.Follow(items, func(message *value.Value) {
		for _, block := range message.Get("content").Items() {
			switch tool := block.Get("tool"); block.Get("type").Str() {
			case "tool_addition":
				offering.Add(toolsIn(tool.Get("definition")))
				offering.Restore(wire.Named(tool.Get("name").Str()))
			case "tool_removal":
				offering.Withdraw(wire.Named(tool.Get("name").Str()))
			}
		}
	})
}

func toolsIn(list *value.Value) (tools []conversation.Tool) {
	for _, entry := range wire.ListOf(list) {
		family, _, isToolset := strings.Cut(entry.Get("type").Str(), "_toolset")
		if !isToolset {
			tools = wire.AppendTool(tools, &entry)
			continue
		}
		for name := range strings.FieldsSeq(toolsets[family]) {
			if enabled := entry.Get("configs").Get(name).Get("enabled"); !enabled.Given() || enabled.True() {
				tools = append(tools, conversation.Tool{Name: name, Namespace: family})
			}
		}
	}
	return tools
}

// callIn reads a tool_use block, whose arguments may have come apart from it.
func callIn(block *value.Value, arguments string) conversation.Call {
	call := wire.NativeCall(block.Get("id").Str(), block.Get("name").Str(), arguments)
	call.Namespace = block.Get("toolset_name").Str()
	return call
}
