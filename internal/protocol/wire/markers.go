package wire

import (
	"cmp"
	"slices"
	"strings"

	"github.com/callpact/callpact/internal/base/dfa"
	"github.com/callpact/callpact/internal/base/value"
	"github.com/callpact/callpact/internal/conversation"
)

// namingMarkers are followed directly by the name of the tool, once for each call.
var namingMarkers = []string{
	"<function=",           // Llama, Qwen's XML
	"to=functions.",        // gpt-oss
	`invoke name="`,        // DeepSeek's DSML, MiniMax
	"function<｜tool▁sep｜>", // DeepSeek V3 and R1
}

// openingMarkers are followed by a call, in JSON or starting with the tool's name.
var openingMarkers = []string{
	"<tool_call>", // Hermes, Qwen, GLM
	"<|python_tag|>",
	"<|python_start|>",          // Llama
	"[TOOL_CALLS]",              // Mistral
	"<|channel|>commentary to=", // gpt-oss
	"<｜tool▁call▁begin｜>",
	"<｜tool▁calls▁begin｜>", // DeepSeek
	"<|tool▁call▁begin|>",
	"<|tool▁calls▁begin|>",
	"<｜DSML｜function_calls>",
	"<｜DSML｜tool_calls>",
	"<|tool_call_begin|>",
	"<|tool_calls_section_begin|>", // Kimi
	"<|tool_call>",
	"<start_function_call>", // Gemma
	"<|tool_call|>",
	"<|tool_call_start|>",
	"<tool_calls>",
	"<TOOLCALL>",
	"<function_call>",
	"[TOOL_REQUEST]",
	"✿FUNCTION✿:",
}

// mostCallsInText keeps a model that repeats itself without end from flooding a golden.
const mostCallsInText = 32

// CallsLeftIn is for a reply of which only the text is kept. It gives the calls that Read and Final would leave it,
// unless they are examples.
func CallsLeftIn(text string, wantsJSON bool, offered func(string) bool) []conversation.Call {
	calls := callsLeftIn(text, offered)
	if calls == nil || areExamples(calls, text, offered) {
		return nil
	}
	reply := Reply{Text: text, Calls: calls}
	reply.Final(Tools, wantsJSON, offered)
	return reply.Calls
}

var fencedCode = dfa.New("(?s)```.*?```")

// areExamples reports whether calls are of no tool on offer, and stand only in blocks of code that prose explains.
func areExamples(calls []conversation.Call, text string, offered func(string) bool) bool {
	if slices.ContainsFunc(calls, func(call conversation.Call) bool { return offered(call.Tool) }) {
		return false
	}
	prose := TrimSpace(fencedCode.ReplaceAllString(withoutReasoning(text), ""))
	isMarker := func(marker string) bool { return strings.HasPrefix(prose, marker) }
	return prose != "" && !slices.ContainsFunc(openingMarkers, isMarker) && callsLeftIn(prose, offered) == nil
}

// marksOfCalls has a part of each marker, and of any JSON call. Most prose has none.
var marksOfCalls = []string{"{", "<", "[", "=", "✿"}

func hasMarkOfCall(text string) bool {
	return slices.ContainsFunc(marksOfCalls, func(mark string) bool { return strings.Contains(text, mark) })
}

// callsLeftIn returns a faulty entry for each call that a native reply left in its text.
func callsLeftIn(text string, offered func(string) bool) []conversation.Call {
	answer := withoutReasoning(text)
	if !hasMarkOfCall(answer) && !mayHaveStep(answer) && pythonCall(answer, offered) == nil {
		return nil
	}
	tools := markedCalls(answer, namingMarkers, func(rest string, _ bool) (string, bool) {
		name, _ := cutName(rest)
		return name, name != ""
	})
	if tools == nil {
		tools = markedCalls(answer, openingMarkers, func(rest string, startsLine bool) (string, bool) {
			return openedCall(rest, startsLine, offered)
		})
		if bare := jsonCalls(answer, tools != nil, offered); len(bare) >= len(tools) {
			tools = bare
		}
	}
	if tools == nil {
		tools = stepCalls(answer, offered)
	}
	if tools == nil {
		tools = pythonCall(answer, offered)
	}
	var calls []conversation.Call
	raw := ValidUnicode(TrimSpace(answer))
	fault := newFault(
		conversation.FaultInText,
		"the call was written in the text of the reply, and not made as a tool call",
	)
	for _, tool := range tools[:min(len(tools), mostCallsInText)] {
		calls = append(calls, conversation.Call{Tool: tool, Raw: raw, Fault: fault})
	}
	return calls
}

// markedCalls returns the tools, known or "", of the calls behind the first marker that has any.
func markedCalls(
	text string,
	markers []string,
	read func(rest string, startsLine bool) (tool string, isCall bool),
) (tools []string) {
	for _, marker := range markers {
		pieces := strings.Split(text, marker)
		for i := 1; i < len(pieces); i++ {
			before := pieces[i-1]
			if inInlineCode(before, len(before)) {
				continue
			}
			before = strings.TrimRight(before, " ")
			if tool, isCall := read(pieces[i], before == "" || strings.HasSuffix(before, "\n")); isCall {
				tools = append(tools, tool)
			}
		}
		if tools != nil {
			break
		}
	}
	return tools
}

// openedCall tells a call after a marker from a sentence that only mentions the marker.
func openedCall(rest string, startsLine bool, offered func(string) bool) (tool string, isCall bool) {
	rest = SkipSpace(rest)
	switch {
	case rest == "" || strings.HasPrefix(rest, "</"):
		return "", startsLine && !strings.Contains(TrimSpace(rest), " ")
	case strings.Contains("{[<", rest[:1]) || strings.HasPrefix(rest, "```"):
		tool, _ = sniff(rest, "name")
		return tool, true
	}
	name, tail := cutName(strings.TrimPrefix(strings.TrimPrefix(rest, "call:"), "functions."))
	if name == "" || name[0] == '.' {
		return "", false
	}
	next := SkipSpace(tail)
	hasArguments := tail != "" && strings.Contains("([", tail[:1]) || next != "" && strings.Contains("{<", next[:1])
	if hasArguments || offered(name) {
		return name, true
	}
	return "", startsLine && !strings.HasPrefix(tail, " ")
}

// jsonCalls returns the tools of the JSON calls in a text. A plain JSON answer may have a name
// too, so one that is not offered counts only behind a marker, or when the text is nothing else.
func jsonCalls(text string, marked bool, offered func(string) bool) (tools []string) {
	whole := unfenced(text)
	alone := opensContainer(whole) && new(Nesting).Feed(whole) == len(whole)
	for candidate := range objectsIn(text) {
		if !strings.Contains(candidate, "name") && !strings.Contains(candidate, "tool") &&
			!strings.Contains(candidate, "function") && !strings.Contains(candidate, "action_input") {
			continue
		}
		object, err := value.ParseLenient(candidate)
		if err != nil {
			if tool := brokenJSONCall(candidate); tool != "" && (marked || offered(tool)) {
				tools = append(tools, tool)
			}
			continue
		}
		entries := object.Get("tool_calls").Items()
		if entries == nil {
			entries = []value.Value{*object}
		}
		for i := range entries {
			if tool, onlyACall := jsonCall(&entries[i]); tool != "" && (marked || offered(tool) || alone && onlyACall) {
				tools = append(tools, tool)
			}
		}
	}
	return tools
}

var (
	nameKeys     = []string{"name", "tool", "function", "tool_name", "function_name"}
	argumentKeys = []string{"arguments", "parameters", "args", "input", "params", "tool_input"}
)

// jsonCall returns the tool that an object calls, and whether it can be nothing but a call.
func jsonCall(object *value.Value) (tool string, onlyACall bool) {
	for _, wrapper := range []string{"function", "function_call", "tool_call"} {
		if inner := object.Get(wrapper); inner.Is(value.Object) {
			object = inner
		}
	}
	if action := object.Get("action").Str(); object.Get("action_input") != nil && namesTool(action) {
		return action, false
	}
	if object.Get("description") != nil && object.Get("arguments") == nil {
		return "", false // a tool's definition
	}
	if Member(object, argumentKeys...) == nil {
		return "", false
	}
	others := object.Without("type", "id").Members()
	onlyACall = len(others) == 2 && (object.Get("arguments") != nil || object.Get("parameters").Is(value.Object))
	return Member(object, nameKeys...).Str(), onlyACall
}

func brokenJSONCall(text string) (tool string) {
	for _, key := range nameKeys {
		name, _ := sniff(text, key)
		tool = cmp.Or(tool, name)
	}
	if !slices.ContainsFunc(argumentKeys, func(key string) bool { return strings.Contains(text, key) }) {
		return ""
	}
	return tool
}

// pythonCall finds Llama's unmarked form, a whole reply of [tool(name=value)].
func pythonCall(text string, offered func(string) bool) []string {
	name, rest := cutName(strings.TrimPrefix(unfenced(text), "["))
	if name != "" && strings.HasPrefix(rest, "(") && strings.HasSuffix(strings.TrimSuffix(rest, "]"), ")") &&
		offered(name) {
		return []string{name}
	}
	return nil
}
