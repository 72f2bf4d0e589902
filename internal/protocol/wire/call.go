package wire

import (
	"fmt"
	"strings"

	"github.com/callpact/callpact/internal/base/limits"
	"github.com/callpact/callpact/internal/base/value"
	"github.com/callpact/callpact/internal/conversation"
)

// NewCall judges arguments as they came in an envelope: an object, a string of JSON, or nothing.
func NewCall(tool string, arguments *value.Value) conversation.Call {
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
func nativeCall(id, tool, raw string) conversation.Call {
	call := conversation.Call{ID: id, Tool: tool, Raw: raw}
	switch trimmed := trimSpace(raw); {
	case tool == "":
		call.Fault = &conversation.Fault{Code: conversation.FaultMissing, Message: "the call names no tool"}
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
func freeFormCall(id, tool, input string) conversation.Call {
	call := nativeCall(id, tool, value.NewObject("input", input).JSON())
	call.FreeForm = true
	return call
}

// argumentsIn is argumentText for a member of an envelope, with any bad Unicode kept.
func argumentsIn(parent *value.Value, key string) string {
	if arguments := parent.Get(key); !arguments.Is(value.String) {
		return argumentText(arguments)
	}
	return writtenString(parent, key)
}

func parseArguments(raw string) (*value.Value, *conversation.Fault) {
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

func notObject(arguments *value.Value) *conversation.Fault {
	return &conversation.Fault{Code: conversation.FaultNotObject, Message: "the arguments must be a JSON object, not " + arguments.Brief()}
}

func tooLong() *conversation.Fault {
	return &conversation.Fault{Code: "limit", Message: fmt.Sprintf("the arguments are longer than the limit of %d bytes", limits.ArgumentBytes)}
}

func syntaxFault(subject string, err error) *conversation.Fault {
	cause := err.(*value.SyntaxError)
	return &conversation.Fault{Code: cause.Code, Message: subject + ": " + cause.Message}
}

const jsonSpace = " \t\r\n"

func trimSpace(text string) string { return strings.Trim(text, jsonSpace) }

func skipSpace(text string) string { return strings.TrimLeft(text, jsonSpace) }
