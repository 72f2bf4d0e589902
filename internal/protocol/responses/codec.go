// Package responses is OpenAI's Responses. Its own requests use no state on the server.
package responses

import (
	"strings"

	"github.com/callpact/callpact/internal/protocol/openai"
	"github.com/callpact/callpact/internal/protocol/wire"
)

// Codec is the protocol's wire.Codec.
type Codec struct{ wire.Usual }

var traits = wire.Traits{
	Provider:        "openai",
	CountPath:       "/responses/input_tokens",
	PreviousKey:     "previous_response_id",
	UsagePaths:      []string{"usage", "response.usage"},
	ReplyIDPaths:    []string{"id", "response.id"},
	KeptKey:         "conversation",
	KeepAlive:       wire.Comment,
	ToolsKey:        "tools",
	StoredPromptKey: "prompt",
	InstructionKeys: []string{"instructions"},
	UnseenKeys:      openai.UnseenKeys,
	IndexKeys:       []string{"output_index"},
}

func (Codec) Name() string         { return "openai-responses" }
func (Codec) ItemsKey() string     { return "input" }
func (Codec) Traits() *wire.Traits { return &traits }

func (Codec) Path(string, bool) string { return "/responses" }

func (Codec) Serves(path string) bool { return strings.HasSuffix(path, "/responses") }

func (Codec) ModelIn(path string) string { return openai.Deployment(path) }
