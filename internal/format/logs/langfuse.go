package logs

import (
	"cmp"
	"slices"
	"strings"

	"github.com/callpact/callpact/internal/base/value"
	"github.com/callpact/callpact/internal/conversation"
)

// langfuse is one observation of a trace, as Langfuse's page, API and exports give it.
var langfuse = format{
	claims: func(record *value.Value) bool {
		return member(record, "traceId", "trace_id") != nil && record.Get("id").Given() &&
			member(record, "startTime", "start_time") != nil &&
			record.Get("type").Is(value.String) &&
			member(record, "attributes", "messages") == nil
	},
	locate: func(record *value.Value) (trace, span string) {
		return member(record, "traceId", "trace_id").Str(), record.Get("id").Str()
	},
	read: readObservation,
}

func readObservation(record *value.Value, s *segment) {
	s.parent = member(record, "parentObservationId", "parent_observation_id").Str()
	s.start = instant(member(record, "startTime", "start_time"))
	s.end = instant(member(record, "endTime", "end_time"))
	metadata := decoded(record.Get("metadata"))
	a := attributesOf(metadata.Get("attributes"))
	input, output := record.Get("input"), record.Get("output")
	s.session = sessionOf(record)
	switch kind := strings.ToUpper(record.Get("type").Str()); {
	case kind == "TOOL" || kindOfSpan(a) == ran:
		s.kind = ran
		s.readAttributes(a, nil)
		if s.kind == ran && (input.Given() || output.Given()) {
			s.readRun(record.Get("name").Str(), metadata.Get("tool_call_id").Str(), input, output)
		}
	case kind == "GENERATION" && !strings.Contains(strings.ToLower(record.Get("name").Str()), "embed"):
		// Langfuse makes an observation's input of some of its span's attributes, so those come first.
		s.kind = cmp.Or(kindOfSpan(a), asked)
		s.readAttributes(a, nil)
		s.describe(
			cmp.Or(modelIn(record), member(record, "providedModelName", "provided_model_name").Str()),
			toolsIn(metadata),
		)
		s.describe("", toolsIn(decoded(member(record, "modelParameters", "model_parameters"))))
		s.readOwn(s.withoutTools(input), output)
		s.countTokens(member(record, "usageDetails", "usage_details", "usage"))
	default:
		s.kind = summary
		s.readOwn(input, output)
	}
	if s.kind != ran && s.outputs == nil {
		s.glimpse(record.Without("metadata"))
	}
	if record.Get("level").Str() == "ERROR" {
		s.failure = cmp.Or(member(record, "statusMessage", "status_message").Str(), "error")
	}
}

// withoutTools takes out the definitions that Langfuse's handler for LangChain lists among the messages.
func (s *segment) withoutTools(input *value.Value) *value.Value {
	if !decoded(input).Is(value.Array) {
		return input
	}
	var tools []conversation.Tool
	messages := slices.DeleteFunc(slices.Clone(decoded(input).Kids), func(message value.Value) bool {
		content := message.Get("content")
		if message.Get("role").Str() != "tool" || message.Get("tool_call_id") != nil ||
			member(content, "function", "input_schema", "parameters") == nil {
			return false
		}
		tools = append(tools, Tools(content)...)
		return true
	})
	s.describe("", tools)
	return &value.Value{Kind: value.Array, Kids: messages}
}
