package logs

import (
	"strings"

	"github.com/callpact/callpact/internal/base/source"
	"github.com/callpact/callpact/internal/base/value"
	"github.com/callpact/callpact/internal/conversation"
)

// isBedrock claims a message of Bedrock's Converse, whose blocks have no type.
func isBedrock(message *value.Value) bool {
	return hasPart(message.Get("content"), func(block *value.Value) bool {
		return member(block, "toolUse", "toolResult") != nil
	})
}

func readBedrock(message *value.Value) []conversation.Event {
	var d draft
	for _, block := range message.Get("content").Items() {
		d.say(block.Get("text").Str())
		if use := block.Get("toolUse"); use.Given() && !ofType("server_tool_use")(use) {
			d.call(use.Get("toolUseId"), use.Get("name"), use.Get("input"))
		}
		if result := block.Get("toolResult"); result.Given() {
			d.answer(
				result.Get("toolUseId"),
				nil,
				bedrockResult(result.Get("content")),
				result.Get("status").Str() == "error",
			)
		}
	}
	return d.events(message.Get("role").Str())
}

func bedrockResult(blocks *value.Value) *value.Value {
	var d draft
	for _, block := range source.OneOrMore(blocks) {
		d.say(block.Str() + written(member(&block, "json", "text")))
	}
	return value.NewString(strings.Join(d.texts, "\n"))
}
