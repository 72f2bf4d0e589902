// Package chat is OpenAI's Chat Completions, which most other servers speak too.
package chat

import (
	"strings"

	"github.com/callpact/callpact/internal/protocol/openai"
	"github.com/callpact/callpact/internal/protocol/wire"
)

// Codec is the protocol's wire.Codec.
type Codec struct{ wire.Usual }

var traits = wire.Traits{
	Provider:   "openai",
	Successor:  "openai-responses",
	OwnPath:    true,
	UsagePaths: []string{"usage", "x_groq.usage"},
	KeepAlive:  wire.Comment,
	ToolsKey:   "tools",
	UnseenKeys: openai.UnseenKeys,
	IndexKeys:  []string{"index"},
}

func (Codec) Name() string         { return "openai-chat" }
func (Codec) ItemsKey() string     { return "messages" }
func (Codec) Traits() *wire.Traits { return &traits }

func (Codec) Path(string, bool) string { return "/chat/completions" }

func (Codec) Serves(path string) bool {
	if model, isInvoke := wire.Invoked(path); isInvoke {
		return wire.InvokeFormOf(model) == wire.InvokesChat
	}
	return strings.HasSuffix(path, "/chat/completions")
}

func (Codec) ModelIn(path string) string { return openai.Deployment(path) }
