// Package interactions is Gemini's Interactions API, in which a conversation and a reply are both lists of steps.
package interactions

import (
	"strings"

	"github.com/callpact/callpact/internal/protocol/wire"
)

// Codec is the protocol's wire.Codec.
type Codec struct{ wire.Usual }

var traits = wire.Traits{
	Provider:        "gemini",
	PreviousKey:     "previous_interaction_id",
	UsagePaths:      []string{"usage", "interaction.usage"},
	ReplyIDPaths:    []string{"id", "interaction.id"},
	KeepAlive:       wire.Comment,
	ToolsKey:        "tools",
	InstructionKeys: []string{"system_instruction"},
	IndexKeys:       []string{"index"},
}

func (Codec) Name() string         { return "gemini-interactions" }
func (Codec) ItemsKey() string     { return "input" }
func (Codec) Traits() *wire.Traits { return &traits }

func (Codec) Path(string, bool) string { return "/v1beta/interactions" }

func (Codec) Serves(path string) bool { return strings.HasSuffix(path, "/interactions") }
