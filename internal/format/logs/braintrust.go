package logs

import (
	"cmp"

	"github.com/callpact/callpact/internal/base/value"
)

// braintrust is one span of a Braintrust export.
var braintrust = format{
	claims: func(record *value.Value) bool {
		return record.Get("root_span_id") != nil && record.Get("span_id") != nil
	},
	locate: func(record *value.Value) (trace, span string) {
		return record.Get("root_span_id").Str(), record.Get("span_id").Str()
	},
	read: readBraintrustSpan,
}

func readBraintrustSpan(span *value.Value, s *segment) {
	about, metadata := decoded(span.Get("span_attributes")), decoded(span.Get("metadata"))
	input, output := fromAISDK(decoded(span.Get("input")), decoded(span.Get("output")))
	s.parent = span.Get("span_parents").At(0).Str()
	s.start = instant(cmp.Or(span.Get("metrics").Get("start"), span.Get("created")))
	s.end = instant(span.Get("metrics").Get("end"))
	s.failure = written(span.Get("error"))
	s.session = sessionOf(metadata)
	switch kind := about.Get("type").Str(); {
	case kind == "score" || about.Get("purpose").Str() == "scorer":
	case kind == "tool":
		if len(input.Items()) > 0 && input.At(1).Get("toolCallId") != nil { // all that the AI SDK passes to a tool
			s.readRun(about.Get("name").Str(), input.At(1).Get("toolCallId").Str(), input.At(0), output)
		}
		s.readRun(about.Get("name").Str(), member(metadata, "tool_call_id", "toolCallId").Str(), input, output)
	// A span with steps repeats those of the requests within it.
	case kind == "llm" && span.Get("output").Get("steps") == nil:
		s.kind = asked
		s.describe(modelIn(metadata), toolsIn(metadata))
		s.readOwn(input, output)
	default:
		s.kind = summary
		s.describe(modelIn(metadata), nil)
		s.readOwn(input, output)
	}
}

// aiSDKCall is the input and the output of one call of Vercel's AI SDK, as Braintrust keeps them.
var aiSDKCall = format{
	claims: func(record *value.Value) bool {
		input, output := record.Get("input"), record.Get("output")
		return member(input, "prompt", "messages") != nil && member(output, "steps", "finishReason") != nil
	},
	isWhole: true,
	read: func(record *value.Value, s *segment) {
		s.kind = asked
		s.id = idOf(record)
		s.readOwn(fromAISDK(record.Get("input"), record.Get("output")))
	},
}

// fromAISDK makes a request and a list of messages of the SDK's options and result. It leaves any others as they are.
func fromAISDK(input, output *value.Value) (request, messages *value.Value) {
	if prompt := input.Get("prompt"); prompt.Is(value.String) && input.Get("messages") == nil {
		input = input.With("messages", value.NewArray(value.NewObject("role", "user", "content", prompt)))
	}
	if model := input.Get("model").Get("modelId"); model != nil {
		input = input.With("model", model)
	}
	if tools := input.Get("tools"); tools.Is(value.Object) { // by name, with schemas that may be zod's own objects
		input = input.With("tools", value.Map(tools.Kids, func(tool value.Value) *value.Value {
			schema := member(&tool, "inputSchema", "parameters")
			schema = cmp.Or(schema.Get("jsonSchema"), schema)
			if schema.Get("properties") == nil {
				schema = nil
			}
			return value.NewObject("name", tool.Key, "description", tool.Get("description"), "parameters", schema)
		}))
	}
	steps := output.Get("steps").Items()
	if len(steps) == 0 || output.Get("status") != nil {
		return input, output
	}
	for _, holder := range []*value.Value{output, &steps[len(steps)-1]} {
		if all := holder.Get("response").Get("messages"); IsMessageList(all) {
			return input, value.NewObject("messages", all, "steps", steps)
		}
	}
	return input, value.Map(steps, func(step value.Value) *value.Value {
		return value.NewObject("role", "assistant", "content", member(&step, "content", "text"), "toolCalls", step.Get("toolCalls"))
	})
}
