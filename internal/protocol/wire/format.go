package wire

import (
	"cmp"
	"strconv"
	"strings"

	"github.com/callpact/callpact/internal/base/value"
	jsonschema "github.com/callpact/callpact/internal/contract/schema"
)

// ReplyFormat returns the schema of a SchemaText reply, which is one call or an answer as far as
// tool_choice allows each. With native calls it is the answer's, if any.
func (s Setup) ReplyFormat() *value.Value {
	if s.Style == Text {
		return nil
	} else if s.Style != SchemaText {
		return s.Answer
	}
	choice := cmp.Or(cmp.Or(s.Params.Get("tool_choice"), s.Settings.Get("tool_choice")).Str(), "auto")
	var options []*value.Value
	definitions := value.NewObject()
	for i, tool := range s.Tools {
		if choice == "auto" || choice == "required" || choice == tool.Name {
			name := value.NewObject("type", "string", "const", tool.Name)
			arguments := nested(ObjectSchema(tool), "tool"+strconv.Itoa(i+1), definitions)
			options = append(options, closedObject(value.NewObject("tool", name, "arguments", arguments)))
		}
	}
	if choice == "auto" || options == nil {
		answer := value.NewObject("type", "string")
		if s.Answer != nil {
			answer = nested(s.Answer, "answer", definitions)
		}
		options = append(options, closedObject(value.NewObject("answer", answer)))
	}
	if len(definitions.Kids) == 0 {
		definitions = nil
	}
	return value.NewObject("anyOf", options, "$defs", definitions)
}

func closedObject(properties *value.Value) *value.Value {
	return value.NewObject(
		"type", "object",
		"properties", properties,
		"required", properties.Keys(),
		"additionalProperties", false,
	)
}

// nested makes a schema fit to be part of another. References count from the outer root, so what
// they point at moves to its definitions, under names that start with the prefix.
func nested(schema *value.Value, prefix string, definitions *value.Value) *value.Value {
	groups := map[string]string{"$defs": prefix + "_", "definitions": prefix + "-"}
	refersToRoot := false
	var repoint func(string, *value.Value) *value.Value
	repoint = func(_ string, schema *value.Value) *value.Value {
		schema = jsonschema.MapSubschemas(schema, repoint)
		pointer, local := strings.CutPrefix(schema.Get("$ref").Str(), "#")
		if !local || pointer != "" && pointer[0] != '/' {
			return schema
		}
		target := prefix + pointer
		if group, name, _ := strings.Cut(strings.TrimPrefix(pointer, "/"), "/"); groups[group] != "" {
			target = groups[group] + name
		} else {
			refersToRoot = true
		}
		return schema.With("$ref", value.NewString("#/$defs/"+target))
	}
	schema = repoint("", schema)
	for _, group := range schema.Members() {
		if groups[group.Key] == "" {
			continue
		}
		for _, definition := range group.Members() {
			definitions.Kids = append(definitions.Kids, definition.Named(groups[group.Key]+definition.Key))
		}
	}
	schema = schema.Without("$defs", "definitions", "$schema", "$id")
	if refersToRoot {
		definitions.Kids = append(definitions.Kids, schema.Named(prefix))
	}
	return schema
}
