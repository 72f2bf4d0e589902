package wire

import (
	"slices"
	"strings"

	"github.com/callpact/callpact/internal/base/value"
	"github.com/callpact/callpact/internal/conversation"
)

// longestName is what every provider takes.
const longestName = 64

// Aliases name one provider's tools so that another takes them.
type Aliases struct {
	Codec Codec
	Tools []conversation.Tool
}

// Of returns the name under which a tool, which need not be on offer, is sent.
func (a Aliases) Of(namespace, name string) string {
	isMeant := func(tool conversation.Tool) bool { return tool.Namespace == namespace && tool.Name == name }
	if slices.ContainsFunc(a.Tools, isMeant) {
		name = conversation.Qualified(namespace, name)
	}
	alias := a.allowed(name)
	isTaken := func(tool conversation.Tool) bool {
		other := conversation.Qualified(tool.Namespace, tool.Name)
		return other != name && a.allowed(other) == alias
	}
	if len(alias) > longestName || alias != name && slices.ContainsFunc(a.Tools, isTaken) {
		mark := "_" + value.Hash(name)[:6]
		return alias[:min(len(alias), longestName-len(mark))] + mark
	}
	return alias
}

func (a Aliases) allowed(name string) string {
	name = strings.Map(func(r rune) rune {
		if isLetter(r) || '0' <= r && r <= '9' || strings.ContainsRune("-"+a.Codec.Traits().NameSigns, r) {
			return r
		}
		return '_'
	}, name)
	if name != "" && !isLetter(rune(name[0])) {
		return "_" + name
	}
	return name
}

func isLetter(r rune) bool { return r == '_' || 'a' <= r && r <= 'z' || 'A' <= r && r <= 'Z' }

// Sent returns the tools under their aliases.
func (a Aliases) Sent() []conversation.Tool {
	sent := slices.Clone(a.Tools)
	for i, tool := range sent {
		sent[i].Name = a.Of(tool.Namespace, tool.Name)
		sent[i].Namespace = ""
	}
	return sent
}

// Meant returns the tool that an alias stands for. It is false for a name that is no alias.
func (a Aliases) Meant(alias string) (conversation.Tool, bool) {
	for _, tool := range a.Tools {
		if a.Of(tool.Namespace, tool.Name) == alias {
			return tool, true
		}
	}
	return conversation.Tool{}, false
}
