// Package wire holds what the protocols have in common: the Codec that each implements, the Decoder
// that drives it, and the parts that codecs are built from. It never touches the network. It
// tolerates a server's odd envelope, and never mends what a model wrote.
package wire

import (
	"time"

	"github.com/callpact/callpact/internal/base/value"
	"github.com/callpact/callpact/internal/conversation"
)

// Style is how calls travel.
type Style string

const (
	// Tools is native tool calling.
	Tools Style = "tools"
	// StrictTools is native tool calling in which the provider enforces the schema.
	StrictTools Style = "strict-tools"
	// Text is prompted mode: calls are JSON objects in the model's text.
	Text Style = "text"
	// SchemaText is Text under a JSON-schema response format, which admits a call or an answer.
	SchemaText Style = "schema-text"
)

// InText reports whether calls travel in the model's text.
func (s Style) InText() bool { return s == Text || s == SchemaText }

// Exchange is a request to a model and, once it has come, the response.
type Exchange struct {
	Codec Codec
	// Model is the name that the request asks for or, on its way into a transcript, PROVIDER/NAME.
	Model   string
	Request *value.Value
	Stream  bool
	Response
}

// Response is what a server answered.
type Response struct {
	Status            int
	ContentType, Body string
	Elapsed           time.Duration
}

// Reply is one response, decoded.
type Reply struct {
	// Error is the server's message if the response is a provider error. Calls is then empty.
	Error string
	// Broken marks an Error of transport: a stream cut off, or a 2xx body of some other kind.
	Broken bool
	// Blocked marks an Error by which a content filter refused the prompt.
	Blocked bool

	Text                      string
	Calls                     []conversation.Call
	InputTokens, OutputTokens int
	Ending                    conversation.Ending

	// Turn holds the pieces of the assistant's turn as the server sent them, for Continue.
	Turn []value.Value
	// InMessages says that those pieces are messages or their deltas, and not the parts of one.
	InMessages bool
	// InFragments says that their calls came in fragments.
	InFragments bool
	// Unread says which piece may hold a call that was not read. It is "" if all are accounted for.
	Unread string
	// Announced says that the finish reason promised a call.
	Announced bool
	// EndsInCall says that the reply ends in a call that may lack its end, though it can be read.
	EndsInCall bool
	// Swallowed says that the server counted tokens, and passed none of them on.
	Swallowed bool

	body    string
	written string // Text with any bad Unicode still in it
	reason  string // the provider's word for the Ending
	offers  func(tool string) bool
}

// Setup is everything about a request but its conversation.
type Setup struct {
	Model, System string
	Tools         []conversation.Tool
	Style         Style
	Stream        bool
	// Answer, if set, is the schema that a reply without calls is asked to keep to.
	Answer *value.Value
	// Settings are the portable ones: temperature, top_p, max_tokens, seed and tool_choice
	// (auto, required, none or a tool's name). What a protocol lacks is left out.
	Settings *value.Value
	// Params are the user's overrides, applied last. A key that names a portable setting or its
	// translation replaces it, and a dotted key is a path from the top of the body. Any other goes
	// where the protocol keeps such parameters. Null removes the key.
	Params  *value.Value
	Dialect Dialect
}

// Dialect is how one openai-chat server differs from most. The zero value sends max_tokens and
// seed, and asks a stream for its usage.
type Dialect struct {
	MaxTokensKey, SeedKey string
	NoStreamOptions       bool
}

// Outcome is what the model is told about one call.
type Outcome struct {
	Text    string
	IsError bool
}
