package logs

import (
	"cmp"
	"slices"
	"strings"

	"github.com/callpact/callpact/internal/base/value"
)

// readRun reads a tool's run, of which frameworks wrap both ends. It keeps what is already known.
func (s *segment) readRun(tool, id string, input, output *value.Value) {
	s.kind = ran
	s.tool = cmp.Or(s.tool, tool)
	s.callID = cmp.Or(s.callID, id)
	if s.arguments == nil && input.Given() {
		s.arguments = s.runArguments(input)
	}
	if s.result != nil || !output.Given() {
		return
	}
	s.result = output
	message := decoded(output)
	if message.Get("tool_call_id") != nil && message.Get("content") != nil {
		message = message.With("type", value.NewString("tool"))
	}
	if role, _ := langChainParts(message); role == "tool" {
		result := readLangChain(message)[0]
		s.result = value.NewString(result.Text)
		s.callID = cmp.Or(s.callID, result.CallID)
		if result.IsError {
			s.failure = cmp.Or(s.failure, "error")
		}
	}
}

func (s *segment) runArguments(input *value.Value) *value.Value {
	text := strings.TrimSpace(input.Str())
	arguments := decoded(input)
	if arguments.Is(value.String) {
		arguments = cmp.Or(value.ParsePython(text), arguments)
	}
	switch {
	case arguments.Get("kwargs").Is(value.Object) && arguments.Get("args").Is(value.Array):
		return s.withPositional(arguments.Get("kwargs"), arguments.Get("args").Items())
	case isMask(text):
		return nil
	case ofType("tool_call")(arguments) && arguments.Get("args") != nil:
		return arguments.Get("args")
	case arguments.Get("input_str") != nil:
		return s.runArguments(cmp.Or(member(arguments, "inputs"), arguments.Get("input_str")))
	case arguments.Is(value.String) && text != "" && text[0] != '{':
		return value.NewObject("input", arguments)
	}
	return arguments
}

// withPositional names the arguments that were passed by position. It gives nil where their names are not known.
func (s *segment) withPositional(named *value.Value, positional []value.Value) *value.Value {
	if len(named.Kids) == 0 && len(positional) == 1 && positional[0].Kind == value.Object {
		isParameter := func(key string) bool { return slices.Contains(s.parameters, key) }
		if s.parameters == nil || slices.ContainsFunc(positional[0].Keys(), isParameter) {
			return &positional[0]
		}
	}
	if len(positional) > len(s.parameters) {
		return nil
	}
	for i := range positional {
		named = named.With(s.parameters[i], &positional[i])
	}
	return named
}
