// Package anthropic is Anthropic's Messages.
package anthropic

import (
	"strings"

	"github.com/callpact/callpact/internal/base/value"
	"github.com/callpact/callpact/internal/protocol/wire"
)

// Codec is the protocol's wire.Codec.
type Codec struct{ wire.Usual }

var traits = wire.Traits{
	Provider:        "anthropic",
	CountPath:       "/messages/count_tokens",
	UserBegins:      true,
	UsagePaths:      []string{"usage", "message.usage"},
	KeepAlive:       wire.Comment,
	ToolsKey:        "tools",
	InstructionKeys: []string{"system"},
	RequiredKeys:    []string{"max_tokens"},
	MarkKeys:        []string{"cache_control"},
	IndexKeys:       []string{"index"},
}

func (Codec) Name() string         { return "anthropic" }
func (Codec) ItemsKey() string     { return "messages" }
func (Codec) Traits() *wire.Traits { return &traits }

func (Codec) Path(string, bool) string { return "/v1/messages" }

func (Codec) Serves(path string) bool {
	// Vertex has rawPredict and streamRawPredict.
	if strings.Contains(path, "/publishers/anthropic/") && strings.HasSuffix(path, "awPredict") {
		return !strings.Contains(path, "count-tokens")
	}
	if model, isInvoke := wire.Invoked(path); isInvoke {
		return wire.InvokeFormOf(model) == wire.InvokesMessages
	}
	// OpenAI's Assistants also has messages.
	return strings.HasSuffix(path, "/messages") && !strings.Contains(path, "/threads/")
}

func (Codec) ModelIn(path string) string { return wire.ModelBeforeMethod(path) }

func (Codec) Streams(path string, request *value.Value) bool {
	return strings.HasSuffix(path, ":streamRawPredict") || wire.Usual{}.Streams(path, request)
}
