package wire

import (
	"strings"

	"github.com/callpact/callpact/internal/base/value"
	"github.com/callpact/callpact/internal/conversation"
)

// Codec is one protocol. It owns that protocol's paths and keys.
type Codec interface {
	Name() string
	// ItemsKey names the member of a request that lists the conversation.
	ItemsKey() string
	Traits() *Traits

	Router
	RequestWriter
	RequestReader
	ResponseReader
	Relayer
	// Render writes a response as a server would.
	Render(a Answer) Rendering
	// Failure writes an error as a server would: as a body, and as the end of a stream that has begun.
	Failure(status int, message string) Rendering
}

// Router is the part of a Codec that knows its URLs.
type Router interface {
	// Path is what the provider's SDK appends to its base URL.
	Path(model string, stream bool) string
	// Serves reports whether a URL's path, whatever its prefix, asks for an answer in this protocol.
	Serves(path string) bool
	// ModelIn returns the model that a path names, or "".
	ModelIn(path string) string
}

// RequestWriter is the part of a Codec that asks a model.
type RequestWriter interface {
	// Envelope is the request before any user message. Its list of items holds only the system
	// item, if the protocol keeps that there. Styles whose calls are in text send no tools.
	Envelope(s Setup) *value.Value
	// Message is an item of plain text, for the role user or assistant.
	Message(role, text string) *value.Value
	// Illustrated is a user's item with images.
	Illustrated(parts []conversation.Part) (*value.Value, error)
	// Continue returns the items that follow a native reply: the assistant's turn as the provider
	// needs it echoed, then the outcome of each of r.Calls.
	Continue(r Reply, outcomes []Outcome) []*value.Value
	// WithOutcome returns a result, which one of the Links stands for, with another outcome.
	WithOutcome(result *value.Value, o Outcome) *value.Value
	// Adopt makes another model's call fit to be shown to this one. It leads if it is its reply's first.
	Adopt(call *conversation.Call, model string, leads bool)
}

// RequestReader is the part of a Codec that reads what a client asked.
type RequestReader interface {
	// Streams reports whether a request to that path asks for a stream.
	Streams(path string, request *value.Value) bool
	// Offered returns the tools that a request offers.
	Offered(request *value.Value) []conversation.Tool
	// Instructions returns the system text that a request has outside its items.
	Instructions(request *value.Value) string
	// Messages reads a conversation's items, in order.
	Messages(items []value.Value) []conversation.Event
	// Links returns the calls and results within an item.
	Links(item *value.Value) []Link
	// Format returns the JSON that a request asks the reply's text to be, or nil.
	Format(request *value.Value) *Format
	// ConstrainsText reports whether a constrained request, which may be nil, has its calls in the text.
	ConstrainsText(request *value.Value) bool
}

// ResponseReader is the part of a Codec that reads what a server answered.
type ResponseReader interface {
	// Decode reads a plain or streamed body, by the function Decode. It finds native calls only.
	Decode(status int, body string) Reply
	// NewSplitter and NewAssembler give a Decoder its two halves, for one response.
	NewSplitter() Splitter
	NewAssembler() Assembler
	// NestedError returns the error that an event holds below its top, or nil.
	NestedError(event *value.Value) *value.Value
	// HoldsArguments reports whether a member of a response is a call's arguments, or a piece of them.
	HoldsArguments(parent, member *value.Value) bool
}

// Traits are the facts about a protocol that shared code acts on. They must not be changed.
type Traits struct {
	// Provider is the one whose own protocol this is.
	Provider string
	// Successor is the protocol that a server may tell a client to use instead, if any.
	Successor string
	// CountPath ends the path that counts a request's tokens, if there is one.
	CountPath string
	// OwnPath says that no other kind of service has a path like this protocol's.
	OwnPath bool
	// UserBegins says that servers refuse a conversation that the assistant begins.
	UserBegins bool

	// NameSigns are those that a tool's name may have beside letters, digits, `_` and `-`.
	NameSigns string
	// ToolsKey names the member of a request that offers tools.
	ToolsKey string
	// StoredPromptKey names the member that may stand in for a request's items, if any.
	StoredPromptKey string
	// PreviousKey names the member by which a request goes on from a reply that the server kept, if any.
	PreviousKey string
	// InstructionKeys name the members that hold the system text.
	InstructionKeys []string
	// GroupKeys name the members that hold parameters.
	GroupKeys []string
	// RequiredKeys name the parameters that cannot be left out.
	RequiredKeys []string
	// UnseenKeys name the members of a request that no model reads.
	UnseenKeys []string
	// MarkKeys name the members of an item, or of its blocks, that no model reads.
	MarkKeys []string
	// UnorderedKeys name the lists whose order means nothing.
	UnorderedKeys []string
	// UsagePaths lead, with dots, to the counts of tokens in a response or an event. Those that end alike are one.
	UsagePaths []string
	// ReplyIDPaths lead to the id that PreviousKey takes.
	ReplyIDPaths []string
	// KeptKey names the member by which a request joins a conversation that the server keeps, if any.
	KeptKey string
	// KeepAlive is what its clients pass over in a stream.
	KeepAlive string
	// IndexKeys name the members that tell a stream's parallel calls apart.
	IndexKeys []string
}

// Usual is for a codec to embed. It does what most protocols do.
type Usual struct{}

// ModelIn finds none, since the model is in the body.
func (Usual) ModelIn(string) string { return "" }

// Adopt changes nothing.
func (Usual) Adopt(*conversation.Call, string, bool) {}

// Streams goes by the body, but on Bedrock by the path.
func (Usual) Streams(path string, request *value.Value) bool {
	return SaysStream(request) || strings.HasSuffix(path, InvokeStream) || strings.HasSuffix(path, ConverseStream)
}

// ConstrainsText is false, since strict tools do that work.
func (Usual) ConstrainsText(*value.Value) bool { return false }

// NewSplitter returns one for JSON: whole, in lines, in an array or in server-sent events.
func (Usual) NewSplitter() Splitter { return new(jsonSplitter) }

// NestedError finds none.
func (Usual) NestedError(*value.Value) *value.Value { return nil }

// SaysStream reports whether a request's body itself asks for a stream.
func SaysStream(request *value.Value) bool { return request.Get("stream").True() }

// ModelBeforeMethod returns the model in a path that ends in MODEL:METHOD, as on Google's servers, or "".
func ModelBeforeMethod(path string) string {
	colon := strings.LastIndexByte(path, ':')
	slash := strings.LastIndexByte(path, '/')
	if colon <= slash {
		return ""
	}
	if _, model, found := strings.Cut(path[:colon], "/models/"); found {
		return model
	}
	return path[slash+1 : colon]
}

// Continues returns the id of the reply that a request goes on from, or "".
func Continues(c Codec, request *value.Value) string {
	if key := c.Traits().PreviousKey; key != "" {
		return request.Get(key).Str()
	}
	return ""
}
