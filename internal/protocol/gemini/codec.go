// Package gemini is Google's generateContent. Its JSON may spell each key in camel case or snake case.
package gemini

import (
	"net/url"
	"strings"

	"github.com/callpact/callpact/internal/base/value"
	"github.com/callpact/callpact/internal/protocol/wire"
)

// Codec is the protocol's wire.Codec.
type Codec struct{ wire.Usual }

var traits = wire.Traits{
	Provider:        "gemini",
	CountPath:       ":countTokens",
	NameSigns:       ".:",
	OwnPath:         true,
	UserBegins:      true,
	UsagePaths:      []string{"usageMetadata"},
	KeepAlive:       "\n", // a comment crashes Google's Python client
	ToolsKey:        "tools",
	InstructionKeys: []string{"systemInstruction", "system_instruction"},
	GroupKeys:       []string{"generationConfig"},
	UnseenKeys:      []string{"labels"},
	UnorderedKeys:   []string{"functionDeclarations", "function_declarations"},
	IndexKeys:       []string{"index"},
}

func (Codec) Name() string         { return "gemini" }
func (Codec) ItemsKey() string     { return "contents" }
func (Codec) Traits() *wire.Traits { return &traits }

func (Codec) Path(model string, stream bool) string {
	collection, name, found := strings.Cut(model, "/")
	if !found || collection != "models" && collection != "tunedModels" {
		collection, name = "models", model
	}
	path := "/v1beta/" + collection + "/" + url.PathEscape(name)
	if stream {
		return path + ":streamGenerateContent?alt=sse"
	}
	return path + ":generateContent"
}

func (Codec) Serves(path string) bool {
	return strings.HasSuffix(path, ":generateContent") || strings.HasSuffix(path, ":streamGenerateContent")
}

func (Codec) ModelIn(path string) string { return wire.ModelBeforeMethod(path) }

func (Codec) Streams(path string, request *value.Value) bool {
	return strings.HasSuffix(path, ":streamGenerateContent") || wire.SaysStream(request)
}
