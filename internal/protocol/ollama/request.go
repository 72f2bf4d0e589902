package ollama

import (
	"fmt"
	"strings"

	"github.com/callpact/callpact/internal/base/value"
	"github.com/callpact/callpact/internal/conversation"
	"github.com/callpact/callpact/internal/protocol/wire"
)

// defaultContext is the num_ctx that is sent unless the user gives one. The server's own default
// depends on the machine, and may be too small for a list of tools.
const defaultContext = 8192

func (Codec) Envelope(s wire.Setup) *value.Value {
	tools := s.ToolList(func(tool conversation.Tool) *value.Value {
		return value.NewObject(
			"type", "function",
			"function", wire.Declaration(tool, "parameters", wire.ObjectSchema(tool)),
		)
	})
	// Left to itself, the server streams, and cuts a long prompt short without saying so.
	request := value.NewObject("model", s.Model, "messages", s.SystemItems(), "tools", tools, "format", s.ReplyFormat(),
		"stream", s.Stream, "truncate", false, "shift", false, "options", value.NewObject("num_ctx", defaultContext))
	return wire.Layout{
		Places: map[string]string{
			"temperature": "options.temperature",
			"top_p":       "options.top_p",
			"max_tokens":  "options.num_predict",
			"seed":        "options.seed",
		},
		Container: "options",
		TopLevel:  []string{"think", "keep_alive", "format", "truncate", "shift", "stream", "logprobs", "top_logprobs"},
	}.Apply(request, s)
}

func (c Codec) Continue(r wire.Reply, outcomes []wire.Outcome) []*value.Value {
	return wire.ContinueNative(c, r, outcomes, func(echoes []wire.Echo) []*value.Value {
		var calls, results []*value.Value
		for _, e := range echoes {
			id := e.GivenID() // older servers have none
			calls = append(
				calls,
				value.NewObject("id", id, "function", value.NewObject("name", e.Tool, "arguments", e.Arguments)),
			)
			results = append(
				results,
				value.NewObject("role", "tool", "tool_call_id", id, "tool_name", e.Tool, "content", e.Text),
			)
		}
		message := value.NewObject(
			"role", "assistant",
			"content", r.Text,
			"thinking", wire.JoinedMember(r.Turn, "thinking"),
			"tool_calls", calls,
		)
		return append([]*value.Value{message}, results...)
	})
}

func (Codec) Illustrated(parts []conversation.Part) (*value.Value, error) {
	var texts, images []string
	for _, part := range parts {
		if _, data, ok := wire.InlineImage(part.Image); ok {
			images = append(images, data)
		} else if part.Image == "" {
			texts = append(texts, part.Text)
		} else {
			return nil, fmt.Errorf(
				"the ollama protocol cannot take an image by its address; save %s beside the suite, and name that file",
				value.Shorten(part.Image, 100),
			)
		}
	}
	return value.NewObject("role", "user", "content", strings.Join(texts, "\n"), "images", images), nil
}

func (Codec) Streams(_ string, request *value.Value) bool {
	return wire.SaysStream(request) || !request.Get("stream").Given()
}

func (Codec) Format(request *value.Value) *wire.Format {
	format := request.Get("format")
	if stated := wire.StatedFormat(format); stated != nil || !format.Is(value.Object) {
		return stated
	}
	return &wire.Format{Schema: format, Strict: format.Get("strict").True()}
}

func (Codec) ConstrainsText(*value.Value) bool { return true }
