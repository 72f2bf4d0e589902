package logs

import (
	"cmp"
	"slices"

	"github.com/callpact/callpact/internal/base/dfa"
	"github.com/callpact/callpact/internal/base/value"
	"github.com/callpact/callpact/internal/conversation"
	"github.com/callpact/callpact/internal/protocol"
	"github.com/callpact/callpact/internal/protocol/wire"
)

// request is a list of messages: bare, in a request, or beside its response in a line of a log.
var request = format{
	claims: func(record *value.Value) bool { return IsMessageList(record) || requestIn(record) != nil },
	read: func(record *value.Value, s *segment) {
		s.kind, s.id = asked, idOf(record)
		sent := cmp.Or(requestIn(record), record)
		s.readInput(sent)
		s.reply.Model = cmp.Or(
			s.reply.Model,
			modelIn(record),
			protocol.ModelInPath(cmp.Or(member(record, "path", "url"), record.Get("request").Get("url")).Str()),
		)
		if s.reply.Offered == nil {
			s.reply.Offered = toolsIn(record)
		}
		response := decoded(responseIn(record))
		s.readOutput(cmp.Or(member(response, "body", "outputBodyJson"), response))
		s.session = sessionOfLine(record)
		s.glimpseBeside(record, sent)
	},
}

// isLabel matches the keys under which datasets keep the calls that a model should have made.
var isLabel = dfa.New(
	`(?i)expect|reference|ground_?truth|label|gold|ideal|target|reward|^info$|^task|preferred`,
)

// glimpseBeside looks through the rest of a line whose reply was not found.
func (s *segment) glimpseBeside(record, sent *value.Value) {
	last := len(s.inputs) - 1
	if s.outputs != nil || last >= 0 && s.inputs[last].Kind == conversation.Assistant {
		return
	}
	for i := range record.Members() {
		other := &record.Kids[i]
		if other != sent && other != listIn(sent) && other.Key != "tools" && !isLabel.MatchString(other.Key) {
			s.glimpse(value.NewObject(other.Key, other))
		}
	}
}

func responseIn(record *value.Value) *value.Value {
	if record.Get("choices") != nil {
		return record
	}
	response := member(record, "response", "response_body", "responseBody", "completion", "output", "outputs", "modelOutput")
	if response == nil && record.Get("request") != nil {
		return record.Get("body")
	}
	return response
}

// isExchange tells a line that is one request to a model from one that has a conversation's whole messages.
func isExchange(record *value.Value) bool {
	return responseIn(record) != nil || record.Is(value.Object) && listIn(record) == nil ||
		serverConversation(record) != ""
}

func idOf(record *value.Value) *value.Value { return member(record, "id", "custom_id") }

var requestKeys = []string{
	"request", "body", "request_body", "requestBody", "params", "kwargs", "input", "inputs", "inputBodyJson", "modelInput",
}

// requestIn finds the object that lists the messages.
func requestIn(record *value.Value) *value.Value {
	if listIn(record) != nil {
		return record
	}
	for _, key := range requestKeys {
		if inner := decoded(record.Get(key)); inner.Is(value.Object) {
			if found := requestIn(inner); found != nil {
				return found
			}
		}
	}
	return nil
}

func listIn(request *value.Value) *value.Value {
	if messages := decoded(request.Get("messages")); messages.Is(value.Array) {
		return messages
	}
	for _, key := range []string{"contents", "input", "items", "prompt", "history", "conversation"} {
		list := request.Get(key)
		if IsMessageList(list) || key == "contents" && list.Given() ||
			key == "input" && list.Is(value.String) && request.Get("model").Given() && !opensAsJSON(list.Text) {
			return list
		}
	}
	return nil
}

func modelIn(holder *value.Value) string {
	return member(holder, "model", "modelId", "model_name", "modelVersion", "model_version").Str()
}

func toolsIn(request *value.Value) (tools []conversation.Tool) {
	for _, holder := range []*value.Value{request, request.Get("toolConfig"), request.Get("config")} {
		for _, key := range []string{"tools", "functions"} {
			if more := Tools(holder.Get(key)); tools == nil {
				tools = slices.Clip(more)
			} else {
				tools = append(tools, more...)
			}
		}
	}
	return tools
}

// readInput reads what a model was sent: a request, a list of messages, one message or a text.
func (s *segment) readInput(input *value.Value) {
	input = decoded(input)
	if s.inputs == nil {
		input = s.parsed(input)
	}
	list := input
	if sent := requestIn(input); sent != nil {
		list = listIn(sent)
		s.follows = member(sent, "previous_response_id", "previous_interaction_id").Str()
		s.session = cmp.Or(s.session, serverConversation(sent))
		s.stateful = s.follows != "" || serverConversation(sent) != ""
		s.describe(modelIn(sent), toolsIn(sent))
		s.reply.Format, s.wantsJSON = protocol.AskedFormat(sent)
		defer s.instruct(cmp.Or(
			member(sent, "system", "instructions", "systemInstruction", "system_instruction"),
			member(sent.Get("config"), "system_instruction", "systemInstruction"),
		))
	} else if input.Is(value.Object) && formOf(input) == nil {
		s.glimpse(input)
		return
	}
	if len(list.Items()) == 1 && list.At(0).Is(value.Array) { // a batch of one
		list = list.At(0)
	}
	if slices.ContainsFunc(list.Items(), func(item value.Value) bool { return wire.ChangesTools(&item) }) {
		s.reply.Offered = offeredAfter(s.reply.Offered, list.Kids)
	}
	if s.inputs == nil {
		s.inputs = s.messages(list)
	}
}

// describe notes the model and the tools, unless they are known.
func (s *segment) describe(model string, tools []conversation.Tool) {
	s.reply.Model = cmp.Or(s.reply.Model, model)
	if len(s.reply.Offered) == 0 {
		s.reply.Offered = tools
	}
}

// instruct puts a system text that stands apart before the messages.
func (s *segment) instruct(instructions *value.Value) {
	text := prose(instructions)
	if text != "" &&
		!slices.ContainsFunc(s.inputs, func(e conversation.Event) bool {
			return e.Kind == conversation.System && e.Text == text
		}) {
		s.inputs = slices.Insert(s.inputs, 0, conversation.Event{Kind: conversation.System, Text: text})
	}
}
