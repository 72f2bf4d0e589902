// Package openai holds what Chat Completions and Responses have in common.
package openai

import (
	"cmp"
	"net/http"
	"strings"

	"github.com/callpact/callpact/internal/base/value"
	"github.com/callpact/callpact/internal/conversation"
	"github.com/callpact/callpact/internal/protocol/wire"
)

// freeFormInput is the schema of what FreeFormCall gives.
var freeFormInput = value.MustParse(
	`{"type": "object", "properties": {"input": {"type": "string"}}, "required": ["input"], "additionalProperties": false}`,
)

// AppendTool reads an entry of OpenAI's `tools`, where a custom tool takes a text and no JSON.
func AppendTool(tools []conversation.Tool, entry *value.Value) []conversation.Tool {
	declaration := cmp.Or(wire.Member(entry, "function", "custom"), entry)
	if entry.Get("type").Str() == "custom" && wire.Member(declaration, "parameters", "input_schema") == nil {
		declaration = declaration.With("parameters", freeFormInput)
	}
	return wire.AppendTool(tools, declaration)
}

// FreeFormCall is a call to one of OpenAI's custom tools, whose input is a text and not JSON.
func FreeFormCall(id, tool, input string) conversation.Call {
	call := wire.NativeCall(id, tool, value.NewObject("input", input).JSON())
	call.FreeForm = true
	return call
}

// Call reads a call to a function or a custom tool, and keeps its source for the echo.
func Call(source *value.Value, id, name, arguments string, freeForm bool) conversation.Call {
	read := wire.NativeCall
	if freeForm {
		read = FreeFormCall
	}
	call := read(id, name, arguments)
	call.Source = source
	call.Namespace = source.Get("namespace").Str()
	return call
}

// Strict is the part of JSON Schema that OpenAI enforces.
var Strict = wire.StrictSubset{
	Keywords: []string{
		"pattern", "minimum", "maximum", "exclusiveMinimum", "exclusiveMaximum", "multipleOf", "minItems", "maxItems",
	},
	RequireAll: true,
}

// UnseenKeys are the members of a request that no model reads. The last is vLLM's.
var UnseenKeys = []string{"user", "safety_identifier", "prompt_cache_key", "prompt_cache_retention", "cache_salt"}

// Format returns the members of the json_schema format that a request is to have, or nil.
func Format(s wire.Setup) *value.Value {
	format := s.ReplyFormat()
	switch {
	case format == nil:
		return nil
	case s.Style == wire.SchemaText:
		return value.NewObject("name", "reply", "strict", true, "schema", format)
	}
	schema := Strict.SchemaFor(conversation.Tool{Parameters: format}, s.Style)
	return value.NewObject("name", "answer", "strict", s.Style == wire.StrictTools, "schema", schema)
}

// Deployment returns the model that a path on Azure names, or "".
func Deployment(path string) string {
	_, rest, _ := strings.Cut(path, "/deployments/")
	deployment, _, _ := strings.Cut(rest, "/")
	return deployment
}

// Error returns what OpenAI's errors hold under `error`.
func Error(status int, message string) *value.Value {
	kind := "invalid_request_error"
	if status == http.StatusTooManyRequests {
		kind = "rate_limit_exceeded"
	} else if status >= http.StatusInternalServerError {
		kind = "server_error"
	}
	return value.NewObject("message", message, "type", kind, "param", value.NewNull(), "code", kind)
}
