package wire

import (
	"cmp"
	"slices"
	"strings"

	"github.com/callpact/callpact/internal/base/dfa"
	"github.com/callpact/callpact/internal/base/value"
	"github.com/callpact/callpact/internal/conversation"
)

// Glimpse is something that has the shape of a call, in any form, known or not. A reader has accounted for a value
// only if each glimpse in it is among the calls that it read.
type Glimpse struct {
	ID, Tool  string
	Arguments *value.Value
	// Place is the value that has the shape.
	Place *value.Value
	// garbled marks one whose name or arguments stand where no reader looks.
	garbled bool
}

var (
	toolNameKeys = []string{"name", "tool_name", "toolName", "function_name", "functionName", "tool", "function"}
	// ownArgumentKeys are found only in calls, while many other things have an input or parameters.
	ownArgumentKeys = []string{
		"arguments",
		"args",
		"tool_kwargs",
		"tool_args",
		"tool_input",
		"toolInput",
		"tool_arguments",
	}
	anyArgumentKeys = append(slices.Clip(ownArgumentKeys), "input", "rawInput", "parameters", "params", "kwargs")
	callIDKeys      = []string{"call_id", "callId", "tool_call_id", "toolCallId", "toolUseId", "tool_use_id", "id"}
	// asideKeys hold what a call is not made of: definitions, results, and a call's own metadata.
	asideKeys = strings.Fields(`tools functions tool_choice toolConfig tool_config functionResponse function_response
		toolResult toolResponse toolCall extra_content provider_specific_fields providerOptions providerMetadata
		callProviderMetadata provider_details providerData caller extras approval output result executed_tools`)
)

var callKey = dfa.New(`(?i)(tool|function)_?(call|use|invocation|request)s?$`)

// announces reports whether a key says that its value is calls.
func announces(key string) bool {
	return callKey.MatchString(key)
}

// Glimpses returns all that has the shape of a call in a value, and in the strings of JSON or Python in it.
// It does not look into results, or into what anyone said.
func Glimpses(v *value.Value) []Glimpse {
	var found glimpser
	found.look(v, false, "")
	return found
}

type glimpser []Glimpse

func (g *glimpser) look(v *value.Value, announced bool, id string) {
	switch {
	case v.Is(value.String):
		g.lookInText(v, announced)
	case v.Is(value.Array):
		for i := range v.Kids {
			g.look(&v.Kids[i], announced, id)
		}
	case v.Is(value.Object):
		g.lookInObject(v, announced, id)
	}
}

func (g *glimpser) lookInText(v *value.Value, announced bool) {
	if inner := Unwritten(v.Text); inner != nil {
		g.look(inner, announced, "")
	} else if announced && strings.ContainsAny(v.Text, "{(") {
		*g = append(*g, Glimpse{Place: v, garbled: true})
	}
}

// Unwritten returns the list or object that a text is, as JSON or as Python prints it, or nil.
func Unwritten(text string) *value.Value {
	text = TrimSpace(text)
	if opensContainer(text) {
		if parsed, err := value.ParseLenient(text); err == nil {
			return parsed
		}
	}
	return value.ParsePython(text)
}

func (g *glimpser) lookInObject(v *value.Value, announced bool, id string) {
	class := classOfKind(v)
	if class == freePart || class == resultPart || isResultMessage(v) {
		return
	}
	id = cmp.Or(Member(v, callIDKeys...).Str(), id)
	announced = announced || class == callPart && !isDefinition(v) || class == unknownPart && announces(kindOf(v))
	if inner := Member(v, "function", "custom", "toolInvocation"); inner.Is(value.Object) {
		g.lookInObject(inner, announced || inner.Get("arguments") != nil, id)
		return
	}
	if glimpse, isCall := shapeOf(v, announced); isCall {
		glimpse.ID = id
		*g = append(*g, glimpse)
		return
	}
	for i := range v.Kids {
		member := &v.Kids[i]
		isProse := member.Kind == value.String && !announces(member.Key) && (isSaid(member) || announced)
		isAside := slices.Contains(asideKeys, member.Key) &&
			(announced || member.Key != "output" && member.Key != "result")
		if member.Kind >= value.String && !isProse && !isAside {
			g.look(member, announces(member.Key), "")
		}
	}
}

func isSaid(member *value.Value) bool {
	switch member.Key {
	case "content": // Gemini's is a whole message
		return !strings.Contains(member.Text, "parts") || !strings.Contains(member.Text, "functionCall")
	case "delta": // Responses' is a piece of text
		return !strings.Contains(member.Text, "tool_calls")
	case "text", "role", "thinking":
		return true
	}
	return strings.HasPrefix(member.Key, "reasoning")
}

func isResultMessage(v *value.Value) bool {
	role := Member(v, "role", "type").Str()
	return (role == "tool" || role == "function") && v.Get("content") != nil && v.Get("tool_calls") == nil
}

func isDefinition(v *value.Value) bool {
	v = cmp.Or(Member(v, "function", "custom"), v)
	schema := Member(v, "parameters", "input_schema")
	return Member(v, ownArgumentKeys...) == nil && (v.Get("description") != nil || schema.Get("type") != nil)
}

// shapeOf reads an object as a call. Where nothing announces one, it must have both a name and arguments.
func shapeOf(v *value.Value, announced bool) (g Glimpse, isCall bool) {
	kind := kindOf(v)
	g = Glimpse{Place: v, Tool: Member(v, toolNameKeys...).Str()}
	if !announced {
		g.Arguments = Member(v, ownArgumentKeys...)
		if g.Arguments == nil && v.Get("name") != nil && Member(v, callIDKeys...) != nil && len(v.Kids) <= 4 {
			g.Arguments = v.Get("input")
		}
		return g, g.Tool != "" && g.Arguments != nil && !isDefinition(v)
	}
	if name, isBuiltIn := BuiltInTools[kind]; isBuiltIn {
		g.Tool = name
		return g, true
	}
	if name, isNamed := strings.CutPrefix(kind, "tool-"); isNamed && partClasses[kind] == unknownPart {
		g.Tool = cmp.Or(g.Tool, name)
	}
	g.Arguments = Member(v, anyArgumentKeys...)
	if state := v.Get("state").Str(); state == "input-streaming" || state == "partial-call" {
		return g, false // not made yet
	}
	hasStray := g.Arguments == nil && slices.ContainsFunc(v.Kids, mayBeArguments)
	if g.Tool == "" {
		// A name that is there and empty is the model's doing, or the server's filler.
		g.garbled = (g.Arguments != nil && (g.Arguments.Kind != value.String || g.Arguments.Text != "") || hasStray) &&
			!v.Get("name").Is(value.String)
		return g, g.garbled
	}
	g.garbled = hasStray
	return g, true
}

func mayBeArguments(member value.Value) bool {
	isKnown := slices.Contains(asideKeys, member.Key) || strings.HasPrefix(member.Key, "partial")
	return !isKnown && (len(member.Kids) > 0 || len(member.Str()) > len("{}") && opensContainer(member.Text))
}

// BuiltInTools names the tool of each kind of Responses item that the client runs, and that has no name of its own.
var BuiltInTools = map[string]string{
	"shell_call":       "shell",
	"local_shell_call": "local_shell",
	"apply_patch_call": "apply_patch",
	"computer_call":    "computer",
	// A request's `video` tool offers both.
	"video_metadata_call": "video",
	"video_read_call":     "video",
}

// IsAmong reports whether one of the calls is what was glimpsed.
func (g Glimpse) IsAmong(calls []conversation.Call) bool {
	return !g.garbled && slices.ContainsFunc(calls, g.is)
}

func (g Glimpse) is(call conversation.Call) bool {
	switch {
	case call.Tool != g.Tool:
		return false
	case !g.Arguments.Given(), call.Fault != nil, call.FreeForm:
		return true
	case call.Raw == "":
		return len(cmp.Or(Unwritten(g.Arguments.Str()), g.Arguments).Kids) == 0
	}
	return g.ID != "" && g.ID == call.ID || call.Raw == g.Arguments.Text ||
		value.Equal(call.Arguments, cmp.Or(Unwritten(g.Arguments.Str()), g.Arguments))
}

// Unaccounted returns a part of a message that may hold a call other than those, or nil.
func Unaccounted(message *value.Value, calls []conversation.Call) *value.Value {
	if count, isPlain := PlainCalls(message); isPlain && count == len(calls) {
		return nil
	}
	for _, glimpse := range Glimpses(message) {
		if !glimpse.IsAmong(calls) {
			return glimpse.Place
		}
	}
	return nil
}
