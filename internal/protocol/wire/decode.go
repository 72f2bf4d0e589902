package wire

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/callpact/callpact/internal/base/value"
	"github.com/callpact/callpact/internal/conversation"
)

// decode does what all protocols share, and leaves a body that reports no error to read.
func decode(status int, body string, read func(frames) Reply) Reply {
	f := readFrames(body)
	var reply Reply
	switch failure := firstError(f.objects); {
	case failure != nil:
		reply = failed(failure)
	case status != 0 && status/100 != 2:
		reply = refused(status, body, f)
	case len(f.objects) == 0 && f.streamed:
		reply = cutOff()
	case len(f.objects) == 0:
		reply = Reply{Error: "the response is not whole JSON: " + excerpt(body), Broken: true}
	default:
		reply = read(f)
	}
	reply.body, reply.written, reply.Text = body, reply.Text, validUnicode(reply.Text)
	return reply
}

func firstError(objects []value.Value) *value.Value {
	for i := range objects {
		if failure := errorIn(&objects[i]); failure != nil {
			return failure
		}
	}
	return nil
}

// errorIn returns the error that an object reports, as a string or an object, or nil.
func errorIn(object *value.Value) *value.Value {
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

// refused reads an error status whose body has no usual error member.
func refused(status int, body string, f frames) Reply {
	if len(f.objects) > 0 {
		return failed(&f.objects[0])
	}
	return Reply{Error: fmt.Sprintf("status %d: %s", status, excerpt(body))}
}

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
	"invalid_tool_generation",             // Cohere
	"invalid sequence as part of tooluse", // Bedrock
}

var filterReports = []string{"content_filter", "content_policy_violation", "invalid_prompt"}

func mentions(text string, words []string) bool {
	text = strings.ToLower(text)
	return slices.ContainsFunc(words, func(word string) bool { return strings.Contains(text, word) })
}

func failed(failure *value.Value) Reply {
	message := errorMessage(failure)
	if upstream := failure.Get("metadata").Get("raw").Str(); upstream != "" { // OpenRouter
		message += ": " + excerpt(upstream)
	}
	code := failure.Get("code").Str() + " " + failure.Get("type").Str() + " " + failure.Get("error_type").Str()
	if mentions(code+" "+message, badCallReports) {
		return Reply{Calls: reportedCall(message, failure.Get("failed_generation").Str())}
	}
	return Reply{Error: message, Blocked: mentions(code, filterReports)}
}

func errorMessage(failure *value.Value) string {
	message := cmp.Or(failure.Str(), failure.Get("message").Str(), failure.Get("detail").Str(),
		failure.Get("errors").At(0).Get("message").Str())
	if trimSpace(message) == "" {
		return excerpt(failure.JSON())
	}
	return message
}

// reportedCall is the entry for a call that the server would not pass on.
func reportedCall(message, generation string) []conversation.Call {
	call := conversation.Call{Raw: generation, Fault: &conversation.Fault{Code: conversation.FaultReported, Message: "the server could not use the model's call: " + message}}
	if left := callsLeftIn(generation, func(string) bool { return false }); len(left) > 0 {
		call.Tool = left[0].Tool
	}
	return []conversation.Call{call}
}

func cutOff() Reply { return Reply{Error: "the stream was cut off before its end", Broken: true} }

// foreign is for JSON that has none of what the protocol's responses have.
func foreign(c Codec, f frames) Reply {
	return Reply{Error: "the response is not one of the " + c.Name() + " protocol: " + excerpt(f.objects[0].JSON()), Broken: true}
}

// excerpt makes one short line of a body.
func excerpt(body string) string {
	const characters = 300
	line := strings.Join(strings.Fields(validUnicode(value.Shorten(body, 10*characters))), " ")
	return cmp.Or(value.Shorten(line, characters), "the body is empty")
}
