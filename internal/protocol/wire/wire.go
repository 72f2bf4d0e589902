// Package wire writes requests and reads responses in the six protocols that models are served
// over. It never touches the network. It tolerates a server's odd envelope, and never mends what
// a model wrote.
package wire

import (
	"strings"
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

	body      string
	written   string        // Text with any bad Unicode still in it
	turn      []value.Value // the pieces of the assistant's turn as the server sent them, for Continue
	offers    func(tool string) bool
	announced bool // the finish reason promised a call

	reason     string // the provider's word for the Ending
	endsInCall bool   // the reply ends in a call that may lack its end, though it can be read
	fromOllama bool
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

// Codec is one protocol.
type Codec interface {
	Name() string
	// Path is what the provider's SDK appends to its base URL.
	Path(model string, stream bool) string
	// Serves reports whether a URL's path, whatever its prefix, asks for an answer in this protocol.
	Serves(path string) bool
	// ItemsKey names the member of a request that lists the conversation.
	ItemsKey() string
	// Envelope is the request before any user message. Its list of items holds only the system
	// item, if the protocol keeps that there. Styles whose calls are in text send no tools.
	Envelope(s Setup) *value.Value
	// Message is an item of plain text, for the role user or assistant.
	Message(role, text string) *value.Value
	// Illustrated is a user's item with images.
	Illustrated(parts []conversation.Part) (*value.Value, error)
	// Decode reads a plain or streamed body. It finds native calls only.
	Decode(status int, body string) Reply
	// Continue returns the items that follow a native reply: the assistant's turn as the provider
	// needs it echoed, then the outcome of each of r.Calls.
	Continue(r Reply, outcomes []Outcome) []*value.Value
	// Offered returns the tools that a request offers.
	Offered(request *value.Value) []conversation.Tool
	// Instructions returns the system text that a request has outside its items.
	Instructions(request *value.Value) string
	// Messages reads a conversation's items, in order.
	Messages(items []value.Value) []conversation.Event
}

var codecs = [...]Codec{chat{}, responses{}, anthropic{}, gemini{}, ollama{}, interactions{}}

// ByName returns a protocol's codec, or nil.
func ByName(protocol string) Codec {
	for _, codec := range codecs {
		if codec.Name() == protocol {
			return codec
		}
	}
	return nil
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
func ByPath(urlPath string) Codec {
	path, _, _ := strings.Cut(urlPath, "?")
	for _, codec := range codecs {
		if codec.Serves(strings.TrimRight(path, "/")) {
			return codec
		}
	}
	return nil
}

// ModelInPath returns the model that a Gemini, Vertex or Azure path names, or "".
func ModelInPath(urlPath string) string {
	path, _, _ := strings.Cut(urlPath, "?")
	if _, rest, found := strings.Cut(path, "/deployments/"); found {
		deployment, _, _ := strings.Cut(rest, "/")
		return deployment
	}
	if colon := strings.LastIndexByte(path, ':'); colon > strings.LastIndexByte(path, '/') {
		if _, model, found := strings.Cut(path[:colon], "/models/"); found {
			return model
		}
		return path[strings.LastIndexByte(path, '/')+1 : colon]
	}
	return ""
}
