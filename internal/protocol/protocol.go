// Package protocol lists the protocols that models are served over, and answers what depends on that
// list. Each has a package of its own below this one, built from the parts in wire.
package protocol

import (
	"cmp"
	"slices"
	"strings"

	"github.com/callpact/callpact/internal/base/value"
	"github.com/callpact/callpact/internal/conversation"
	"github.com/callpact/callpact/internal/protocol/anthropic"
	"github.com/callpact/callpact/internal/protocol/chat"
	"github.com/callpact/callpact/internal/protocol/converse"
	"github.com/callpact/callpact/internal/protocol/gemini"
	"github.com/callpact/callpact/internal/protocol/interactions"
	"github.com/callpact/callpact/internal/protocol/ollama"
	"github.com/callpact/callpact/internal/protocol/responses"
	"github.com/callpact/callpact/internal/protocol/wire"
)

// codecs has a line for each protocol. Where several could read a body, the first does.
var codecs = wire.Codecs{
	chat.Codec{},
	responses.Codec{},
	anthropic.Codec{},
	gemini.Codec{},
	ollama.Codec{},
	interactions.Codec{},
	converse.Codec{},
}

var stripper = codecs.Stripper()

// All returns every protocol.
func All() wire.Codecs { return slices.Clone(codecs) }

func first(matches func(wire.Codec) bool) wire.Codec {
	if i := slices.IndexFunc(codecs, matches); i >= 0 {
		return codecs[i]
	}
	return nil
}

// ByName returns a protocol's codec, or nil.
func ByName(name string) wire.Codec {
	return first(func(c wire.Codec) bool { return c.Name() == name })
}

// Names returns the names of the protocols.
func Names() []string {
	names := make([]string, len(codecs))
	for i, codec := range codecs {
		names[i] = codec.Name()
	}
	return names
}

// ByPath returns the codec that a URL's path speaks, whatever its prefix, or nil.
func ByPath(urlPath string) wire.Codec {
	path, _, _ := strings.Cut(urlPath, "?")
	path = strings.TrimRight(path, "/")
	return first(func(c wire.Codec) bool { return c.Serves(path) })
}

// Counted returns the protocol of the request whose tokens a path counts, or nil.
func Counted(urlPath string) wire.Codec {
	return first(func(c wire.Codec) bool {
		suffix := c.Traits().CountPath
		return suffix != "" && strings.HasSuffix(urlPath, suffix)
	})
}

// ModelInPath returns the model that a URL's path names, or "".
func ModelInPath(urlPath string) string {
	path, _, _ := strings.Cut(urlPath, "?")
	for _, codec := range codecs {
		if model := codec.ModelIn(path); model != "" {
			return model
		}
	}
	return ""
}

// AskedFormat reads what a request, in any protocol, asks of a reply's text: under which schema it
// is, and whether it is JSON.
func AskedFormat(request *value.Value) (format *conversation.Tool, isJSON bool) {
	for i := 0; i < len(codecs) && request != nil; i++ {
		if asked := codecs[i].Format(request); asked != nil {
			return asked.Answer()
		}
	}
	return nil, false
}

// Bare returns a request without what no model reads, and with its tools and each `required` in one order.
func Bare(request *value.Value) *value.Value { return stripper.Bare(request) }

// NewArranger returns an arranger for the requests of one conversation.
func NewArranger() *wire.Arranger { return wire.NewArranger(stripper) }

// RewriteArguments returns a response, in any protocol, whose calls have the arguments that change gives.
func RewriteArguments(body string, change func(arguments *value.Value) *value.Value) string {
	return codecs.RewriteArguments(body, change)
}

// OwnOf returns a provider's first protocol, or that of Chat Completions for a provider that has none of its own.
func OwnOf(provider string) wire.Codec {
	return cmp.Or(first(func(c wire.Codec) bool { return c.Traits().Provider == provider }), codecs[0])
}
