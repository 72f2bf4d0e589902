// Package ollama is Ollama's own chat protocol. Its items and tools are read as those of Chat Completions are.
package ollama

import (
	"strings"

	"github.com/callpact/callpact/internal/protocol/chat"
	"github.com/callpact/callpact/internal/protocol/wire"
)

// Codec is the protocol's wire.Codec.
type Codec struct{ chat.Codec }

var traits = wire.Traits{
	Provider:   "ollama",
	UsagePaths: []string{"prompt_eval_count", "eval_count"},
	NameSigns:  ".:",
	ToolsKey:   "tools",
	GroupKeys:  []string{"options"},
	UnseenKeys: []string{"keep_alive"},
}

func (Codec) Name() string         { return "ollama" }
func (Codec) ItemsKey() string     { return "messages" }
func (Codec) Traits() *wire.Traits { return &traits }

func (Codec) Path(string, bool) string { return "/api/chat" }

func (Codec) Serves(path string) bool { return strings.HasSuffix(path, "/api/chat") }
