package wire

import (
	"cmp"

	"github.com/callpact/callpact/internal/base/value"
	"github.com/callpact/callpact/internal/conversation"
)

// member returns the first of an object's members, among several spellings, that is given.
func member(object *value.Value, keys ...string) *value.Value {
	for _, key := range keys {
		if found := object.Get(key); found.Given() {
			return found
		}
	}
	return nil
}

// listOf returns an array's items. Clients and servers also put a lone object where a list belongs.
func listOf(v *value.Value) []value.Value {
	if v.Is(value.Object) {
		return []value.Value{*v}
	}
	return v.Items()
}

// textOf returns the visible text of a member that is a string or a list of parts.
func textOf(parent *value.Value, key string) string {
	content := parent.Get(key)
	if !content.Is(value.Array) && !content.Is(value.Object) {
		return writtenString(parent, key)
	}
	return partsText(listOf(content))
}

func partsText(parts []value.Value) string {
	var text fragments
	for i := range parts {
		switch part := &parts[i]; part.Get("type").Str() {
		case "", "text", "input_text", "output_text":
			if !part.Get("thought").True() {
				text.add(part.Str() + writtenString(part, "text"))
			}
		case "refusal":
			text.add(part.Get("refusal").Str())
		}
	}
	return text.String()
}

// resultText returns a tool result's content, as JSON if it is not text.
func resultText(parent *value.Value, key string) string {
	content := parent.Get(key)
	if !content.Given() || content.Kind == value.String {
		return content.Str()
	}
	if text := partsText(content.Items()); text != "" && content.At(0).Get("type") != nil {
		return validUnicode(text)
	}
	return content.JSON()
}

func roleMessage(role, text string) *value.Value {
	return value.NewObject("role", role, "content", text)
}

// declaredTool reads a tool's declaration, in any protocol. Built-in tools may have no name.
func declaredTool(tools []conversation.Tool, declaration *value.Value) []conversation.Tool {
	name := declaration.Get("name").Str()
	if name == "" {
		return tools
	}
	schema := member(declaration, "parametersJsonSchema", "parameters_json_schema", "parameters", "input_schema")
	return append(tools, conversation.Tool{Name: name, Description: declaration.Get("description").Str(), Parameters: schema, Strict: declaration.Get("strict").True()})
}

// freeFormInput is the schema of what freeFormCall gives.
var freeFormInput = value.MustParse(`{"type": "object", "properties": {"input": {"type": "string"}}, "required": ["input"], "additionalProperties": false}`)

// openAITool reads an entry of OpenAI's `tools`, where a custom tool takes a text and no JSON.
func openAITool(tools []conversation.Tool, entry *value.Value) []conversation.Tool {
	declaration := cmp.Or(member(entry, "function", "custom"), entry)
	if entry.Get("type").Str() == "custom" && member(declaration, "parameters", "input_schema") == nil {
		declaration = declaration.With("parameters", freeFormInput)
	}
	return declaredTool(tools, declaration)
}

// declarationOf writes a tool with a schema under that key.
func declarationOf(t conversation.Tool, schemaKey string, schema *value.Value) *value.Value {
	return value.NewObject("name", t.Name, "description", value.UnlessZero(t.Description), schemaKey, schema)
}

// objectSchema returns the tool's parameters in a form that servers take: they all want an object's.
func objectSchema(t conversation.Tool) *value.Value {
	if len(t.Parameters.Members()) == 0 {
		return value.NewObject("type", "object", "properties", value.NewObject())
	}
	if t.Parameters.Get("type") == nil {
		return t.Parameters.With("type", value.NewString("object"))
	}
	return t.Parameters
}
