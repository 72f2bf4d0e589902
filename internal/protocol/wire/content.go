package wire

import (
	"cmp"

	"github.com/callpact/callpact/internal/base/value"
	"github.com/callpact/callpact/internal/conversation"
)

// Member returns the first of an object's members, among several spellings, that is given.
func Member(object *value.Value, keys ...string) *value.Value {
	for _, key := range keys {
		if found := object.Get(key); found.Given() {
			return found
		}
	}
	return nil
}

// ListOf returns an array's items. Clients and servers also put a lone object where a list belongs.
func ListOf(v *value.Value) []value.Value {
	if v.Is(value.Object) {
		return []value.Value{*v}
	}
	return v.Items()
}

// TextOf returns the visible text of a member that is a string or a list of parts.
func TextOf(parent *value.Value, key string) string {
	content := parent.Get(key)
	if !content.Is(value.Array) && !content.Is(value.Object) {
		return WrittenString(parent, key)
	}
	return PartsText(ListOf(content))
}

// PartsText joins the visible text of parts. Gateways mix the protocols' kinds of part, so all share one list.
func PartsText(parts []value.Value) string {
	var text Fragments
	for i := range parts {
		switch part := &parts[i]; part.Get("type").Str() {
		case "", "text", "input_text", "output_text":
			if !part.Get("thought").True() {
				text.Add(part.Str() + WrittenString(part, "text"))
			}
		case "refusal":
			text.Add(part.Get("refusal").Str())
		}
	}
	return text.String()
}

// ResultText returns a tool result's content, as JSON if it is not text.
func ResultText(parent *value.Value, key string) string {
	content := parent.Get(key)
	if !content.Given() || content.Kind == value.String {
		return content.Str()
	}
	if text := PartsText(content.Items()); text != "" && content.At(0).Get("type") != nil {
		return ValidUnicode(text)
	}
	return content.JSON()
}

// RoleMessage is an item with a role and a text.
func RoleMessage(role, text string) *value.Value {
	return value.NewObject("role", role, "content", text)
}

// AppendTool reads a tool's declaration, in any protocol. Built-in tools may have no name.
func AppendTool(tools []conversation.Tool, declaration *value.Value) []conversation.Tool {
	name := declaration.Get("name").Str()
	if name == "" {
		return tools
	}
	schema := Member(declaration, "parametersJsonSchema", "parameters_json_schema", "parameters", "input_schema")
	return append(tools, conversation.Tool{
		Name:        name,
		Description: declaration.Get("description").Str(),
		Parameters:  schema,
		Strict:      declaration.Get("strict").True(),
	})
}

// Declaration writes a tool with a schema under that key.
func Declaration(t conversation.Tool, schemaKey string, schema *value.Value) *value.Value {
	return value.NewObject("name", t.Name, "description", value.UnlessZero(t.Description), schemaKey, schema)
}

// ObjectSchema returns the tool's parameters in a form that servers take: they all want an object's.
func ObjectSchema(t conversation.Tool) *value.Value {
	if len(t.Parameters.Members()) == 0 {
		return value.NewObject("type", "object", "properties", value.NewObject())
	}
	if t.Parameters.Get("type") == nil {
		return t.Parameters.With("type", value.NewString("object"))
	}
	return t.Parameters
}

// JoinedMember joins the string that each piece has under a key. It is nil if none has one.
func JoinedMember(pieces []value.Value, key string) *value.Value {
	var text Fragments
	seen := false
	for i := range pieces {
		seen = seen || pieces[i].Get(key).Is(value.String)
		text.Add(WrittenString(&pieces[i], key))
	}
	if !seen {
		return nil
	}
	return value.NewString(ValidUnicode(text.String()))
}

// LastMember returns the last member that any piece gives under a key.
func LastMember(pieces []value.Value, key string) (last *value.Value) {
	for i := range pieces {
		last = cmp.Or(Member(&pieces[i], key), last)
	}
	return last
}
