package wire

import (
	"fmt"
	"strings"

	"github.com/callpact/callpact/internal/base/limits"
	"github.com/callpact/callpact/internal/base/value"
)

// Call is one call that a model made or tried. It has either Arguments or a Fault, and with a
// Fault its Tool may be unknown.
type Call struct {
	ID, Tool string
	// Raw is the text of the arguments as it was written.
	Raw       string
	Arguments *value.Value
	Fault     *Fault

	source   *value.Value // the envelope's entry for the call, which may carry a signature
	misnamed bool         // Tool was not offered, and has characters that servers refuse in a name
}

// Fault says why a call cannot be read.
type Fault struct {
	// Code is one of the constants below, or a value.SyntaxError's. Goldens hold it, so it is stable.
	Code    string
	Message string
}

const (
	// FaultNotObject is for arguments that are JSON of another kind.
	FaultNotObject = "not_object"
	// FaultInText is for a call that was left in the text of a native reply.
	FaultInText = "in_text"
	// FaultMissing is for a call that was announced and did not come, or that lacks a part.
	FaultMissing = "missing"
	// FaultReported is for a bad call that only the server saw.
	FaultReported = "reported"
	// FaultNoCallObject is for a prompted reply that holds no call.
	FaultNoCallObject = "no_call_object"
)

// NewCall judges arguments as they came in an envelope: an object, a string of JSON, or nothing.
func NewCall(tool string, arguments *value.Value) Call {
	return nativeCall("", tool, argumentText(arguments))
}

// argumentText returns what the model wrote, whether or not the server wrapped it in a string.
func argumentText(arguments *value.Value) string {
	switch {
	case !arguments.Given():
		return ""
	case arguments.Kind == value.String || arguments.Text != "":
		return arguments.Text
	}
	return arguments.JSON()
}

// nativeCall judges a native call, in which servers have several spellings for no arguments.
func nativeCall(id, tool, raw string) Call {
	call := Call{ID: id, Tool: tool, Raw: raw}
	switch trimmed := trimSpace(raw); {
	case tool == "":
		call.Fault = &Fault{FaultMissing, "the call names no tool"}
	case trimmed == "" || trimmed == "null":
		call.Arguments = value.NewObject()
	default:
		call.Arguments, call.Fault = parseArguments(raw)
	}
	if call.Fault != nil {
		call.Raw = validUnicode(raw)
	}
	return call
}

// freeFormCall is a call to one of OpenAI's custom tools, whose input is a text and not JSON.
func freeFormCall(id, tool, input string) Call {
	return nativeCall(id, tool, value.NewObject("input", input).JSON())
}

// argumentsIn is argumentText for a member of an envelope, with any bad Unicode kept.
func argumentsIn(parent *value.Value, key string) string {
	if arguments := parent.Get(key); !arguments.Is(value.String) {
		return argumentText(arguments)
	}
	return writtenString(parent, key)
}

func parseArguments(raw string) (*value.Value, *Fault) {
	if len(raw) > limits.ArgumentBytes {
		return nil, tooLong()
	}
	arguments, err := value.Parse(raw)
	if err != nil {
		return nil, syntaxFault("the arguments are not valid JSON", err)
	}
	if arguments.Kind != value.Object {
		return nil, notObject(arguments)
	}
	return arguments, nil
}

func notObject(arguments *value.Value) *Fault {
	return &Fault{FaultNotObject, "the arguments must be a JSON object, not " + arguments.Brief()}
}

func tooLong() *Fault {
	return &Fault{"limit", fmt.Sprintf("the arguments are longer than the limit of %d bytes", limits.ArgumentBytes)}
}

func syntaxFault(subject string, err error) *Fault {
	cause := err.(*value.SyntaxError)
	return &Fault{cause.Code, subject + ": " + cause.Message}
}

const jsonSpace = " \t\r\n"

func trimSpace(text string) string { return strings.Trim(text, jsonSpace) }

func skipSpace(text string) string { return strings.TrimLeft(text, jsonSpace) }
