package logs

import (
	"cmp"
	"net/http"
	"slices"
	"strings"

	"github.com/callpact/callpact/internal/base/value"
	"github.com/callpact/callpact/internal/conversation"
	"github.com/callpact/callpact/internal/protocol"
	"github.com/callpact/callpact/internal/protocol/wire"
)

// readOutput reads what a model answered: a provider's response, a framework's result, messages or a text.
func (s *segment) readOutput(output *value.Value) {
	if s.outputs != nil {
		return
	}
	if strings.HasPrefix(output.Str(), "data:") || strings.HasPrefix(output.Str(), "event:") {
		s.readStream(output.Text)
		return
	}
	output = s.parsed(output)
	if !output.Given() || (output.Text == "" || output.Kind >= value.Array) && len(output.Kids) == 0 {
		return
	}
	s.describe(modelIn(output), toolsIn(output))
	s.response = cmp.Or(s.response, output.Get("id").Str())
	first := output.At(0)
	s.stopReason = cmp.Or(s.stopReason, stopReasonIn(output), stopReasonIn(output.At(len(output.Items())-1)))
	switch inner := member(output, "output", "message", "messages", "response", "completion"); {
	case output.Get("choices").At(0).Given():
		s.decode("openai-chat", output)
	case output.Get("candidates").At(0).Given():
		s.decode("gemini", output)
	case output.Get("object").Str() == "response":
		s.decode("openai-responses", output)
	case member(output, "stop_reason") != nil && output.Get("content").Is(value.Array):
		s.decode("anthropic", output)
	case output.Get("generations").Is(value.Array):
		s.readOutput(output.Get("generations").At(0))
	case formOf(output) != nil, formOf(first) != nil:
		s.outputs = s.messages(output)
	case first.Get("message") != nil, first.Is(value.Array): // only the first choice is read
		s.readOutput(first)
	case first.Get("toolName") != nil:
		s.readOutput(value.NewObject("toolCalls", output))
	case first.Get("function") != nil:
		s.readOutput(value.NewObject("tool_calls", output))
	case first.Get("type") != nil:
		s.readOutput(value.NewObject("role", "assistant", "content", output))
	case output.Get("content").Get("parts") != nil:
		s.readOutput(output.Get("content"))
	case inner != nil:
		s.readOutput(inner)
	case output.Get("content").Is(value.Array):
		s.readOutput(output.With("role", value.NewString("assistant")))
	case member(output, "error") != nil:
		s.failure = cmp.Or(output.Get("error").Get("message").Str(), written(output.Get("error")))
	default:
		s.outputs = []conversation.Event{
			{Kind: conversation.Assistant, Text: written(cmp.Or(member(output, "text", "content"), output))},
		}
	}
	s.countTokens(output.Get("usage"))
	s.dropOverlap()
}

// dropOverlap mends a log whose output starts with all the messages, or whose messages end with the output.
func (s *segment) dropOverlap() {
	in, out := len(s.inputs), len(s.outputs)
	same := func(a, b []conversation.Event) bool {
		return slices.Equal(conversation.Marks(a), conversation.Marks(b))
	}
	switch {
	case in == 0 || out == 0:
	case out >= in && same(s.inputs, s.outputs[:in]):
		s.outputs = s.outputs[in:]
	case out < in && s.inputs[in-1].Kind == conversation.Assistant && s.outputs[out-1].Calls != nil && same(s.inputs[in-out:], s.outputs):
		s.inputs = s.inputs[:in-out]
	}
}

func stopReasonIn(holder *value.Value) string {
	return member(holder, "finish_reason", "finishReason", "stop_reason", "stopReason", "done_reason").Str()
}

// end gives a reply its ending, which may void its calls.
func end(e *conversation.Event, stopReason string) {
	if stopReason != "" && e.Reply.Ending == "" {
		ended := wire.Ended(stopReason, e.Text, e.Calls)
		e.Calls = ended.Calls
		e.Reply.Ending = ended.Ending
		e.Reply.Error = cmp.Or(e.Reply.Error, ended.Error)
	}
}

func (s *segment) countTokens(usage *value.Value) {
	s.reply.InputTokens = cmp.Or(
		s.reply.InputTokens,
		count(member(usage, "input_tokens", "inputTokens", "prompt_tokens", "input")),
	)
	s.reply.OutputTokens = cmp.Or(
		s.reply.OutputTokens,
		count(member(usage, "output_tokens", "outputTokens", "completion_tokens", "output")),
	)
}

// readStream reads server-sent events in whichever protocol they are.
func (s *segment) readStream(body string) {
	for _, name := range protocol.Names() {
		if !protocol.ByName(name).Decode(http.StatusOK, body).Broken {
			s.decode(name, value.NewString(body))
			return
		}
	}
	s.cannotRead("the streamed response is cut off, or in no known protocol; log it whole")
}

func (s *segment) decode(name string, body *value.Value) {
	reply := wire.Read(
		protocol.ByName(name),
		wire.Tools,
		http.StatusOK,
		cmp.Or(body.Text, body.JSON()),
		true,
		func(name string) bool { return offers(&s.reply, name) },
	)
	s.reply.Final = reply.Final(wire.Tools, s.wantsJSON, func(name string) bool { return offers(&s.reply, name) })
	s.failure, s.reply.Ending = cmp.Or(s.failure, reply.Error), reply.Ending
	if reply.Error == "" {
		s.outputs = []conversation.Event{{Kind: conversation.Assistant, Text: reply.Text, Calls: reply.Calls}}
	}
	s.reply.InputTokens = cmp.Or(s.reply.InputTokens, reply.InputTokens)
	s.reply.OutputTokens = cmp.Or(s.reply.OutputTokens, reply.OutputTokens)
}

func offers(reply *conversation.Reply, name string) bool {
	return slices.ContainsFunc(reply.Offered, func(tool conversation.Tool) bool { return tool.Name == name })
}

// readRun reads a tool's run, of which frameworks wrap both ends. It keeps what is already known.
func (s *segment) readRun(tool, id string, input, output *value.Value) {
	s.kind = ran
	s.tool = cmp.Or(s.tool, tool)
	s.callID = cmp.Or(s.callID, id)
	if s.arguments == nil && input.Given() {
		s.arguments = runArguments(input)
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

func runArguments(input *value.Value) *value.Value {
	text := strings.TrimSpace(input.Str())
	arguments := decoded(input)
	if arguments.Is(value.String) {
		arguments = cmp.Or(value.ParsePython(text), arguments)
	}
	switch {
	case arguments.Get("kwargs").Is(value.Object) && arguments.Get("args").Is(value.Array):
		return arguments.Get("kwargs")
	case ofType("tool_call")(arguments) && arguments.Get("args") != nil:
		return arguments.Get("args")
	case arguments.Get("input_str") != nil:
		return runArguments(cmp.Or(member(arguments, "inputs"), arguments.Get("input_str")))
	case arguments.Is(value.String) && text != "" && text[0] != '{':
		return value.NewObject("input", arguments)
	}
	return arguments
}
