package wire

import (
	"slices"

	"github.com/callpact/callpact/internal/base/value"
	"github.com/callpact/callpact/internal/conversation"
)

// Offering follows the tools of a request through the items that add and remove some.
type Offering struct {
	Codec Codec
	Tools []conversation.Tool
	// calls are the ids of those in the first items, as many as counted.
	calls   []string
	counted int
}

// ToolChanger is a Codec whose conversations can change the tools on offer.
type ToolChanger interface {
	// ChangeTools returns the tools after those items. It may change the list that it is given.
	ChangeTools(tools []conversation.Tool, items []value.Value) []conversation.Tool
}

// ChangesTools reports whether an item, in any protocol, adds tools or removes some.
func ChangesTools(item *value.Value) bool {
	changes := func(part value.Value) bool {
		kind := part.Get("type").Str()
		return kind == "tool_addition" || kind == "tool_removal" || Member(&part, "toolAddition", "toolRemoval") != nil
	}
	return item.Get("tools") != nil || slices.ContainsFunc(item.Get("content").Items(), changes)
}

// Follow calls change for each item that ChangesTools, and returns the tools after the last.
func (o *Offering) Follow(items []value.Value, change func(item *value.Value)) []conversation.Tool {
	for i := range items {
		if !ChangesTools(&items[i]) {
			continue
		}
		for ; o.counted < i; o.counted++ {
			for _, link := range o.Codec.Links(&items[o.counted]) {
				o.calls = append(o.calls, link.ID)
			}
		}
		change(&items[i])
	}
	return o.Tools
}

// Add offers tools, each in the place of any that has its name.
func (o *Offering) Add(tools []conversation.Tool) {
	for _, tool := range tools {
		at := slices.IndexFunc(o.Tools, func(old conversation.Tool) bool { return !old.Withdrawn && isSame(old, tool) })
		if at >= 0 && value.Equal(o.Tools[at].Parameters, tool.Parameters) {
			continue
		}
		o.Withdraw(func(old conversation.Tool) bool { return isSame(old, tool) })
		o.Tools = append(o.Tools, tool)
	}
}

func isSame(a, b conversation.Tool) bool { return a.Name == b.Name && a.Namespace == b.Namespace }

// Withdraw takes back the tools that are meant.
func (o *Offering) Withdraw(isMeant func(conversation.Tool) bool) {
	for i, tool := range o.Tools {
		if !tool.Withdrawn && isMeant(tool) {
			o.Tools[i].Withdrawn = true
			o.Tools[i].Past = o.calls
		}
	}
}

// Restore offers again the latest form of each tool that is meant.
func (o *Offering) Restore(isMeant func(conversation.Tool) bool) {
	for i, tool := range o.Tools {
		isNewer := func(later conversation.Tool) bool { return isSame(later, tool) }
		if isMeant(tool) && !slices.ContainsFunc(o.Tools[i+1:], isNewer) {
			o.Tools[i].Withdrawn = false
		}
	}
}

// Named returns a test for the tool with that name and no namespace.
func Named(name string) func(conversation.Tool) bool {
	return func(tool conversation.Tool) bool { return isSame(tool, conversation.Tool{Name: name}) }
}
