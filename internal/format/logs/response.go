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
	if isStreamText(output.Str()) {
		s.readStream(output.Text)
		return
	}
	output = s.parsed(output)
	if !output.Given() || (output.Text == "" || output.Kind >= value.Array) && len(output.Kids) == 0 {
		return
	}
	s.describe(modelIn(output), toolsIn(output))
	s.response = cmp.Or(s.response, output.Get("id").Str())
	s.stopReason = cmp.Or(s.stopReason, stopReasonIn(output), stopReasonIn(output.At(len(output.Items())-1)))
	if name := protocolOf(output); name != "" {
		s.decode(name, output)
	} else if output.Is(value.Array) {
		s.readOutputList(output)
	} else {
		s.readOutputRecord(output)
	}
	s.countTokens(output.Get("usage"))
	s.dropOverlap()
}

// protocolOf names the protocol whose plain response a value is, or gives "".
func protocolOf(body *value.Value) string {
	switch {
	case body.Get("choices").At(0).Given():
		return "openai-chat"
	case body.Get("candidates").At(0).Given(), member(body, "promptFeedback", "prompt_feedback") != nil:
		return "gemini"
	case body.Get("object").Str() == "response":
		return "openai-responses"
	case body.Get("steps").Is(value.Array) && body.Get("status").Is(value.String):
		return "gemini-interactions"
	case member(body, "stop_reason") != nil && body.Get("content").Is(value.Array):
		return "anthropic"
	}
	return ""
}

// isStreamText reports whether a text is server-sent events, or lines of JSON.
func isStreamText(text string) bool {
	return strings.HasPrefix(text, "data:") || strings.HasPrefix(text, "event:") ||
		strings.HasPrefix(text, "{") && strings.Contains(text, "}\n{")
}

func isStreamEvent(event *value.Value) bool {
	kind := event.Get("type").Str()
	return kind == "message_start" || strings.HasPrefix(kind, "response.") ||
		member(event, "choices", "candidates", "event_type", "done", "messageStart") != nil
}

func (s *segment) readOutputList(list *value.Value) {
	switch first := list.At(0); {
	case isStreamEvent(first):
		s.readStream(list.TextOrJSON())
	case formOf(first) != nil:
		s.outputs = s.messages(list)
	case first.Get("message") != nil, first.Get("text") != nil && first.Get("type").Str() == "Generation",
		first.Is(value.Array), first.Is(value.String):
		s.readOutput(first) // the others are other choices
		s.glimpse(&value.Value{Kind: value.Array, Kids: list.Kids[1:]})
	case first.Get("toolName") != nil:
		s.readOutput(value.NewObject("toolCalls", list))
	case first.Get("function") != nil:
		s.readOutput(value.NewObject("tool_calls", list))
	case member(first, "type", "text") != nil:
		s.readOutput(value.NewObject("role", "assistant", "content", list))
	default:
		s.readAnswer(list)
	}
}

func (s *segment) readOutputRecord(output *value.Value) {
	inner := member(output, "generations", "output", "outputs", "message", "messages", "response", "completion")
	if output.Get("content").Get("parts") != nil {
		inner = output.Get("content")
	}
	switch {
	case formOf(output) != nil:
		s.outputs = s.messages(output)
	case output.Kind != value.Object:
		s.readText(written(output))
	case s.wantsJSON && wire.Glimpses(output) == nil && formOf(inner) == nil && formOf(inner.At(0)) == nil:
		s.readAnswer(output)
	case inner != nil:
		s.readOutput(inner)
		s.glimpse(output.Without(inner.Key))
	case member(output, "content", "text") != nil:
		s.readOutput(
			output.With("role", value.NewString("assistant")).With("content", member(output, "content", "text")),
		)
	case member(output, "error") != nil:
		s.failure = cmp.Or(output.Get("error").Get("message").Str(), written(output.Get("error")))
	case output.Get("outputBodyS3Path") != nil:
		s.cannotRead("the response was moved to %s; put it in outputBodyJson", output.Get("outputBodyS3Path").Brief())
	default:
		s.readAnswer(output)
	}
}

func (s *segment) readText(text string) {
	if strings.Contains(text, "role") && callWords.MatchString(text) {
		s.cannotRead(
			"the response %s is a message that was printed as text; log it as JSON",
			value.NewString(text).Brief(),
		)
		return
	}
	s.outputs = s.messages(value.NewObject("role", "assistant", "content", text))
}

// readAnswer takes JSON in no known form as the model's answer, if that was asked for as JSON.
func (s *segment) readAnswer(output *value.Value) {
	if s.wantsJSON && wire.Glimpses(output) == nil {
		s.outputs = []conversation.Event{{Kind: conversation.Assistant, Text: written(output)}}
	} else {
		s.cannotRead("the response %s is in no known form; log it as the provider gave it", output.Brief())
	}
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

// readStream reads server-sent events, or a list of events, in whichever protocol they are.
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
	reply := wire.Read(protocol.ByName(name), wire.Tools, http.StatusOK, body.TextOrJSON(), true, s.reply.Offers)
	s.reply.Final = reply.Final(wire.Tools, s.wantsJSON, s.reply.Offers)
	if problem := unreadIn(reply); problem != "" {
		s.cannotRead("%s; log the response as the provider gave it", problem)
		return
	}
	if body.Kind == value.Object && reply.Error == "" {
		s.glimpse(body) // another choice, or a member beside those of the protocol
	}
	s.failure, s.reply.Ending = cmp.Or(s.failure, reply.Error), reply.Ending
	if reply.Error == "" {
		s.outputs = []conversation.Event{{Kind: conversation.Assistant, Text: reply.Text, Calls: reply.Calls}}
	}
	s.reply.InputTokens = cmp.Or(s.reply.InputTokens, reply.InputTokens)
	s.reply.OutputTokens = cmp.Or(s.reply.OutputTokens, reply.OutputTokens)
}

func unreadIn(reply wire.Reply) string {
	if reply.Broken {
		return reply.Error
	}
	return reply.Unread
}
