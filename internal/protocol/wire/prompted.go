package wire

import (
	"strings"

	"github.com/callpact/callpact/internal/base/limits"
	"github.com/callpact/callpact/internal/base/value"
	"github.com/callpact/callpact/internal/conversation"
)

const callForm = `{"tool": "NAME", "arguments": {...}}`

// Preamble returns the system text that teaches a model the style Text or SchemaText. The answer's schema may be nil.
func Preamble(tools []conversation.Tool, style Style, answer *value.Value) string {
	var text strings.Builder
	text.WriteString("You can call these tools. The arguments of each must fit its JSON Schema.\n")
	for _, tool := range tools {
		text.WriteString("\n" + tool.Name)
		if description := TrimSpace(tool.Description); description != "" {
			text.WriteString(": " + description)
		}
		text.WriteString("\narguments: " + ObjectSchema(tool).JSON() + "\n")
	}
	text.WriteString("\nTo call a tool, reply with only this JSON object:\n" + callForm + "\n")
	switch text.WriteString("If no tool fits, or the task is done, reply "); {
	case answer != nil && style == SchemaText:
		text.WriteString(`with only {"answer": VALUE}, where VALUE fits this JSON Schema:` + "\n" + answer.JSON())
	case answer != nil:
		text.WriteString("with only JSON that fits this JSON Schema:\n" + answer.JSON())
	case style == SchemaText:
		text.WriteString("with only:\n" + `{"answer": "TEXT"}`)
	default:
		text.WriteString("in plain words.")
	}
	return text.String()
}

// PromptedCalls returns a call for each top-level {"tool", "arguments"} object that follows any
// reasoning. A text in which none can be read gives one entry with a Fault, but later in a
// conversation a text that does not try to make a call gives none.
func PromptedCalls(text string, later bool) []conversation.Call {
	var calls []conversation.Call
	readable := false
	for object := range objectsIn(withoutReasoning(text)) {
		if call, tried := promptedCall(object); tried {
			calls = append(calls, call)
			readable = readable || call.Fault == nil
		}
	}
	switch {
	case readable:
		return calls
	case len(calls) > 0:
		return []conversation.Call{calls[0]}
	case later:
		return nil
	}
	return []conversation.Call{
		{
			Raw:   ValidUnicode(text),
			Fault: newFault(conversation.FaultNoCallObject, "the reply holds no object of the form "+callForm),
		},
	}
}

func promptedCall(text string) (call conversation.Call, tried bool) {
	name, tried := sniff(text, "tool")
	if !tried {
		return conversation.Call{}, false
	}
	object, err := value.Parse(text)
	if err != nil {
		return conversation.Call{
			Tool:  name,
			Raw:   ValidUnicode(text),
			Fault: syntaxFault("the call is not valid JSON", err),
		}, true
	}
	tool, arguments := object.Get("tool"), object.Get("arguments")
	call = conversation.Call{Tool: tool.Str(), Raw: text}
	switch {
	case tool == nil || call.Tool == "" && arguments == nil:
		return conversation.Call{}, false
	case call.Tool == "":
		call.Fault = newFault(conversation.FaultMissing, `"tool" must be the name of a tool, not `+tool.Brief())
	case arguments == nil:
		call.Fault = newFault(conversation.FaultMissing, `the call has no "arguments": write it as `+callForm)
	case arguments.Kind != value.Object:
		call.Raw, call.Fault = arguments.JSON(), notObject(arguments)
	case len(arguments.Text) > limits.ArgumentBytes:
		call.Raw, call.Fault = arguments.Text, tooLong()
	default:
		call.Raw, call.Arguments = arguments.Text, arguments
	}
	return call, true
}

// isAnswer reports whether a text is the {"answer"} object by which SchemaText speaks in prose.
func isAnswer(text string) bool {
	object, err := value.Parse(unfenced(withoutReasoning(text)))
	return err == nil && object.Get("answer").Is(value.String)
}

// unfenced returns what is inside a text that is one Markdown code block, and else the text.
func unfenced(text string) string {
	text = TrimSpace(text)
	if inside, fenced := strings.CutPrefix(text, "```"); fenced {
		_, inside = cutName(inside) // the language
		return TrimSpace(strings.TrimSuffix(inside, "```"))
	}
	return text
}
