package wire

import (
	"cmp"
	"slices"

	"github.com/callpact/callpact/internal/base/value"
	"github.com/callpact/callpact/internal/conversation"
)

// Format is the JSON that a request asks a reply's text to be.
type Format struct {
	// Schema is nil if any JSON will do.
	Schema *value.Value
	Strict bool
}

// StatedFormat reads a format that is given by its type, as most protocols do. It is nil for one that is not JSON.
func StatedFormat(stated *value.Value) *Format {
	switch cmp.Or(stated.Str(), stated.Get("type").Str()) {
	case "json_schema", "json_object", "json":
		stated = cmp.Or(Member(stated, "json_schema"), stated)
		return &Format{Schema: stated.Get("schema"), Strict: stated.Get("strict").True()}
	}
	return nil
}

// Answer returns the contract of the answer, if there is a schema, and whether the answer is JSON.
// A schema that carries calls asks for no answer.
func (f *Format) Answer() (format *conversation.Tool, isJSON bool) {
	switch {
	case !f.Schema.Is(value.Object):
		return nil, true
	case carriesCalls(f.Schema):
		return nil, false
	}
	return &conversation.Tool{Name: "the answer", Parameters: f.Schema, Strict: f.Strict}, true
}

func carriesCalls(schema *value.Value) bool {
	fields := schema.Get("properties")
	namesTool := fields.Get("tool") != nil || Member(Member(fields, nameKeys...), "const", "enum") != nil
	if fields.Get("tool_calls") != nil || namesTool && fields.Get("arguments") != nil {
		return true
	}
	options := Member(schema, "anyOf", "oneOf").Items()
	return slices.ContainsFunc(options, func(option value.Value) bool { return carriesCalls(&option) })
}

// Final returns what the reply says to the user, without its reasoning or the style's wrapping. Where JSON
// is wanted, it first takes back the calls that were only guessed at in a text that is JSON.
func (r *Reply) Final(style Style, wantsJSON bool, offered func(string) bool) string {
	stands := func(call conversation.Call) bool { return !wantsJSON || !isGuess(call, offered) }
	if slices.ContainsFunc(r.Calls, stands) {
		return ""
	}
	text := TrimSpace(withoutReasoning(r.Text))
	if !wantsJSON && style != SchemaText {
		return text
	}
	if style.InText() {
		text = unfenced(text)
	}
	whole, err := value.Parse(text)
	if err != nil {
		return text
	}
	r.Calls = nil
	if inner := whole.Get("answer"); style == SchemaText && inner != nil {
		return cmp.Or(inner.Str(), inner.JSON())
	}
	return text
}

func isGuess(call conversation.Call, offered func(string) bool) bool {
	if call.Fault == nil {
		return false
	}
	code := call.Fault.Code
	return code == conversation.FaultNoCallObject || code == conversation.FaultInText && !offered(call.Tool)
}
