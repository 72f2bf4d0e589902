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
	return NativeCall("", tool, ArgumentText(arguments))
}

// ArgumentText returns what the model wrote, whether or not the server wrapped it in a string.
func ArgumentText(arguments *value.Value) string {
	switch {
	case !arguments.Given():
		return ""
	case arguments.Kind == value.String || arguments.Text != "":
		return arguments.Text
	}
	return arguments.JSON()
}

// NativeCall judges a native call, in which servers have several spellings for no arguments.
func NativeCall(id, tool, raw string) conversation.Call {
	call := conversation.Call{ID: id, Tool: tool, Raw: raw}
	switch trimmed := TrimSpace(raw); {
	case tool == "":
		call.Fault = newFault(conversation.FaultMissing, "the call names no tool")
	case trimmed == "" || trimmed == "null":
		call.Arguments = value.NewObject()
	default:
		call.Arguments, call.Fault = parseArguments(raw)
	}
	if call.Fault != nil {
		call.Raw = ValidUnicode(raw)
	}
	return call
}

// ArgumentsIn is ArgumentText for a member of an envelope, with any bad Unicode kept.
func ArgumentsIn(parent *value.Value, key string) string {
	if arguments := parent.Get(key); !arguments.Is(value.String) {
		return ArgumentText(arguments)
	}
	return WrittenString(parent, key)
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
	return newFault(conversation.FaultNotObject, "the arguments must be a JSON object, not "+arguments.Brief())
}

func tooLong() *conversation.Fault {
	return newFault("limit", fmt.Sprintf("the arguments are longer than the limit of %d bytes", limits.ArgumentBytes))
}

func syntaxFault(subject string, err error) *conversation.Fault {
	cause := err.(*value.SyntaxError)
	return newFault(cause.Code, subject+": "+cause.Message)
}

const jsonSpace = " \t\r\n"

// TrimSpace trims JSON's white space.
func TrimSpace(text string) string {
	if text != "" && text[len(text)-1] > ' ' {
		return SkipSpace(text)
	}
	return strings.Trim(text, jsonSpace)
}

// SkipSpace is TrimSpace for the start alone.
func SkipSpace(text string) string {
	if text != "" && text[0] > ' ' {
		return text
	}
	return strings.TrimLeft(text, jsonSpace)
}

func newFault(code, message string) *conversation.Fault {
	return &conversation.Fault{Code: code, Message: message}
}
