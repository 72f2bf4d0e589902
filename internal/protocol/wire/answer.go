package wire

import (
	"cmp"
	"slices"

	"github.com/callpact/callpact/internal/base/value"
	"github.com/callpact/callpact/internal/conversation"
)

// AskedFormat reads what a request, in any protocol, asks of a reply's text: whether it is JSON, and under which schema.
// A schema that carries calls asks for no answer.
func AskedFormat(request *value.Value) (format *conversation.Tool, isJSON bool) {
	stated := cmp.Or(member(request, "response_format", "output_format", "format"), member(request.Get("text"), "format"), member(request.Get("output_config"), "format"))
	config := member(request, "generationConfig", "generation_config", "config")
	var schema *value.Value
	switch kind := cmp.Or(stated.Str(), stated.Get("type").Str()); {
	case member(config, "responseMimeType", "response_mime_type").Str() == "application/json":
		schema = member(config, "responseJsonSchema", "response_json_schema", "responseSchema", "response_schema")
	case kind == "json_schema" || kind == "json_object" || kind == "json" || stated.Get("mime_type").Str() == "application/json":
		stated = cmp.Or(member(stated, "json_schema"), stated)
		schema = stated.Get("schema")
	case request.Get("format").Is(value.Object):
		schema = request.Get("format")
	default:
		return nil, false
	}
	if !schema.Is(value.Object) {
		return nil, true
	} else if carriesCalls(schema) {
		return nil, false
	}
	return &conversation.Tool{Name: "the answer", Parameters: schema, Strict: stated.Get("strict").True()}, true
}

func carriesCalls(schema *value.Value) bool {
	fields := schema.Get("properties")
	names := member(member(fields, nameKeys...), "const", "enum")
	return fields.Get("tool_calls") != nil || fields.Get("tool") != nil && fields.Get("arguments") != nil || names != nil && fields.Get("arguments") != nil ||
		slices.ContainsFunc(member(schema, "anyOf", "oneOf").Items(), func(option value.Value) bool { return carriesCalls(&option) })
}

// Final returns what the reply says to the user, without its reasoning or the style's wrapping. Where JSON
// is wanted, it first takes back the calls that were only guessed at in a text that is JSON.
func (r *Reply) Final(style Style, wantsJSON bool, offered func(string) bool) string {
	if len(r.Calls) > 0 && (!wantsJSON || slices.ContainsFunc(r.Calls, func(call conversation.Call) bool { return !isGuess(call, offered) })) {
		return ""
	}
	text := trimSpace(withoutReasoning(r.Text))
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
	return call.Fault != nil && (call.Fault.Code == conversation.FaultNoCallObject || call.Fault.Code == conversation.FaultInText && !offered(call.Tool))
}

// openAIFormat returns the members of OpenAI's json_schema format, or nil.
func (s Setup) openAIFormat() *value.Value {
	switch format := s.replyFormat(); {
	case format == nil:
		return nil
	case s.Style == SchemaText:
		return value.NewObject("name", "reply", "strict", true, "schema", format)
	default:
		return value.NewObject("name", "answer", "strict", s.Style == StrictTools, "schema", openAIStrict.schemaFor(conversation.Tool{Parameters: format}, s.Style))
	}
}
