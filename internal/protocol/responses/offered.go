package responses

import (
	"cmp"

	"github.com/callpact/callpact/internal/base/value"
	"github.com/callpact/callpact/internal/conversation"
	"github.com/callpact/callpact/internal/protocol/openai"
	"github.com/callpact/callpact/internal/protocol/wire"
)

func (c Codec) Offered(request *value.Value) []conversation.Tool {
	return c.ChangeTools(appendTools(nil, request.Get("tools"), ""), request.Get("input").Items())
}

// ChangeTools makes the codec a wire.ToolChanger.
func (c Codec) ChangeTools(tools []conversation.Tool, items []value.Value) []conversation.Tool {
	offering := wire.Offering{Codec: c, Tools: tools}
	return offering.Follow(items, func(item *value.Value) {
		switch item.Get("type").Str() {
		case "", "mcp_list_tools": // the first is no item, and the server runs the second's itself
		case "configuration_update":
			update(&offering, item.Get("tools"))
		default:
			offering.Add(appendTools(nil, item.Get("tools"), ""))
		}
	})
}

// appendTools adds a list of tools, which may have namespaces among them.
func appendTools(tools []conversation.Tool, list *value.Value, namespace string) []conversation.Tool {
	for _, entry := range wire.ListOf(list) {
		if entry.Get("tools") != nil {
			tools = appendTools(tools, entry.Get("tools"), entry.Get("name").Str())
		} else if name := builtInOffer(&entry); name != "" {
			tools = append(tools, conversation.Tool{Name: name})
		} else if more := openai.AppendTool(tools, &entry); len(more) > len(tools) {
			more[len(tools)].Namespace = namespace
			tools = more
		}
	}
	return tools
}

func update(offering *wire.Offering, change *value.Value) {
	if change.Get("replace").Given() {
		offering.Withdraw(func(conversation.Tool) bool { return true })
	}
	for _, reference := range change.Get("remove").Items() {
		offering.Withdraw(meantBy(&reference))
	}
	for _, entry := range wire.Member(change, "add", "replace").Items() {
		offering.Add(appendTools(nil, entry.Get("definition"), ""))
		if reference := entry.Get("reference"); reference.Given() {
			offering.Restore(meantBy(reference))
		}
	}
}

func meantBy(reference *value.Value) func(conversation.Tool) bool {
	name := cmp.Or(reference.Get("name").Str(), builtInOffer(reference))
	return func(tool conversation.Tool) bool {
		if reference.Get("type").Str() == "namespace" {
			return tool.Namespace == name
		}
		return tool.Name == name && tool.Namespace == reference.Get("namespace").Str()
	}
}
