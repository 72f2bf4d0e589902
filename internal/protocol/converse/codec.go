// Package converse is Amazon Bedrock's Converse. Its streams are read as the package awsstream writes them out.
package converse

import (
	"github.com/callpact/callpact/internal/protocol/wire"
)

// Codec is the protocol's wire.Codec.
type Codec struct{ wire.Usual }

var traits = wire.Traits{
	Provider:        "bedrock",
	OwnPath:         true,
	UserBegins:      true,
	UsagePaths:      []string{"usage", "metadata.usage"},
	ToolsKey:        "toolConfig",
	StoredPromptKey: "promptVariables",
	InstructionKeys: []string{"system"},
	GroupKeys:       []string{"inferenceConfig"},
	UnseenKeys:      []string{"requestMetadata"},
	IndexKeys:       []string{"contentBlockIndex"},
}

func (Codec) Name() string         { return "bedrock-converse" }
func (Codec) ItemsKey() string     { return "messages" }
func (Codec) Traits() *wire.Traits { return &traits }

func (Codec) Path(model string, stream bool) string {
	if stream {
		return wire.BedrockPath(model, wire.ConverseStream)
	}
	return wire.BedrockPath(model, wire.Converse)
}

func (Codec) Serves(path string) bool {
	if model, isInvoke := wire.Invoked(path); isInvoke {
		return wire.InvokeFormOf(model) == wire.InvokesConverse
	}
	_, found := wire.BedrockModel(path, wire.Converse, wire.ConverseStream)
	return found
}

func (Codec) ModelIn(path string) string {
	model, _ := wire.BedrockModel(path, wire.Converse, wire.ConverseStream, wire.Invoke, wire.InvokeStream, wire.CountTokens)
	return model
}
