package wire

import (
	"cmp"
	"slices"
	"strings"

	"github.com/callpact/callpact/internal/base/value"
	"github.com/callpact/callpact/internal/conversation"
)

// ErrorIn returns the error that an object reports, as a string or an object, or nil.
func ErrorIn(object *value.Value) *value.Value {
	failure := object.Get("error")
	if failure.Str() != "" && object.Get("message").Str() != "" {
		return object // the error is only a title
	}
	if failure.Str() != "" || slices.ContainsFunc(failure.Members(), isFilled) {
		return failure
	}
	if object.Get("type").Str() == "error" || object.Get("object").Str() == "error" {
		return object
	}
	return nil
}

func isFilled(v value.Value) bool { return len(v.Kids) > 0 || v.Kind < value.Array && v.Text != "" }

// badCallReports are the words, in lower case, of errors that only report the model's bad call.
var badCallReports = []string{
	"tool_use_failed",                     // Groq
	"error parsing tool call",             // Ollama
	"xml syntax error",                    // Ollama
	"failed to parse input at pos",        // llama.cpp
	"does not match the expected peg-",    // llama.cpp
	"malformed_function_call",             // Gemini, also behind gateways
	"unexpected_tool_call",                // Gemini
	"failed to parse tool call",           // llama.cpp
	"failed to generate tool_call",        // Cerebras
	"malformed_tool_use",                  // Bedrock
	"invalid_tool_generation",             // Cohere
	"invalid sequence as part of tooluse", // Bedrock
}

var filterReports = []string{"content_filter", "content_policy_violation", "invalid_prompt"}

func mentions(text string, words []string) bool {
	text = strings.ToLower(text)
	return slices.ContainsFunc(words, func(word string) bool { return strings.Contains(text, word) })
}

// ReportsBadCall reports whether an error or a finish reason only says that the model's call was bad.
func ReportsBadCall(text string) bool { return mentions(text, badCallReports) }

// Failed is the reply to an error that the server reports.
func Failed(failure *value.Value) Reply {
	message := errorMessage(failure)
	if upstream := failure.Get("metadata").Get("raw").Str(); upstream != "" { // OpenRouter
		message += ": " + Excerpt(upstream)
	}
	code := failure.Get("code").Str() + " " + failure.Get("type").Str() + " " + failure.Get("error_type").Str()
	if ReportsBadCall(code + " " + message) {
		return Reply{Calls: ReportedCall(message, failure.Get("failed_generation").Str())}
	}
	return Reply{Error: message, Blocked: mentions(code, filterReports)}
}

func errorMessage(failure *value.Value) string {
	message := cmp.Or(failure.Str(), failure.Get("message").Str(), failure.Get("detail").Str(),
		failure.Get("errors").At(0).Get("message").Str())
	if TrimSpace(message) == "" {
		return Excerpt(failure.JSON())
	}
	return message
}

// ReportedCall is the entry for a call that the server would not pass on.
func ReportedCall(message, generation string) []conversation.Call {
	fault := newFault(conversation.FaultReported, "the server could not use the model's call: "+message)
	call := conversation.Call{Raw: generation, Fault: fault}
	if left := callsLeftIn(generation, func(string) bool { return false }); len(left) > 0 {
		call.Tool = left[0].Tool
	}
	return []conversation.Call{call}
}

// CutOff is the reply to a stream that lacks its end.
func CutOff() Reply { return Reply{Error: "the stream was cut off before its end", Broken: true} }

// Foreign is the reply to JSON that has none of what the protocol's responses have.
func Foreign(c Codec, s Stream) Reply {
	message := "the response is not one of the " + c.Name() + " protocol: " + Excerpt(s.First.JSON())
	return Reply{Error: message, Broken: true}
}

// Excerpt makes one short line of a body.
func Excerpt(body string) string {
	const characters = 300
	line := strings.Join(strings.Fields(ValidUnicode(value.Shorten(body, 10*characters))), " ")
	return cmp.Or(value.Shorten(line, characters), "the body is empty")
}
