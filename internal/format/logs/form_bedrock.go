package logs

import "github.com/callpact/callpact/internal/base/value"

// isBedrock claims a message of Bedrock's Converse, whose blocks have no type.
func isBedrock(message *value.Value) bool {
	return hasPart(message.Get("content"), func(block *value.Value) bool {
		return member(block, "toolUse", "toolResult", "guardContent", "citationsContent") != nil
	})
}
