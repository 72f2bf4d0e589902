package interactions

import (
	"strings"

	"github.com/callpact/callpact/internal/base/value"
	"github.com/callpact/callpact/internal/conversation"
	"github.com/callpact/callpact/internal/protocol/wire"
)

func (Codec) Message(role, text string) *value.Value {
	kind := "user_input"
	if role == "assistant" {
		kind = "model_output"
	}
	return value.NewObject("type", kind, "content", value.NewArray(value.NewObject("type", "text", "text", text)))
}

func (Codec) Illustrated(parts []conversation.Part) (*value.Value, error) {
	return value.NewObject(
		"type", "user_input",
		"content", wire.EachPart(parts, wire.TypedText("text"), func(part conversation.Part) *value.Value {
			if mediaType, data, ok := wire.InlineImage(part.Image); ok {
				return value.NewObject("type", "image", "mime_type", mediaType, "data", data)
			}
			return value.NewObject("type", "image", "uri", part.Image)
		}),
	), nil
}

func (Codec) Envelope(s wire.Setup) *value.Value {
	tools := s.ToolList(func(tool conversation.Tool) *value.Value {
		return wire.Declaration(tool, "parameters", wire.ObjectSchema(tool)).With("type", value.NewString("function"))
	})
	request := value.NewObject(
		"model", s.Model,
		"system_instruction", value.UnlessZero(s.System),
		"input", value.NewArray(),
		"tools", tools,
		"stream", value.UnlessZero(s.Stream),
		"store", false,
	)
	if format := s.ReplyFormat(); format != nil {
		request = request.With(
			"response_format",
			value.NewObject("type", "text", "mime_type", "application/json", "schema", format),
		)
	}
	const config = "generation_config"
	return wire.Layout{
		Places: map[string]string{
			"temperature": config + ".temperature", "top_p": config + ".top_p", "seed": config + ".seed",
			"max_tokens": config + ".max_output_tokens", "tool_choice": config + ".tool_choice",
		},
		ToolChoice: func(choice string) *value.Value {
			if wire.IsChoiceMode(choice) {
				return value.NewString(strings.Replace(choice, "required", "any", 1))
			}
			return value.NewObject("allowed_tools", value.NewObject("mode", "any", "tools", []string{choice}))
		},
	}.Apply(request, s)
}

func (c Codec) Continue(r wire.Reply, outcomes []wire.Outcome) []*value.Value {
	write := func(e *wire.Echo) *value.Value {
		return value.NewObject("type", "function_call", "id", e.ID, "name", e.Tool, "arguments", e.Arguments)
	}
	keep := func(step *value.Value) *value.Value {
		if step.Get("type").Str() == "function_call" {
			return nil
		}
		return step
	}
	return wire.ContinueNative(c, r, outcomes, func(echoes []wire.Echo) []*value.Value {
		steps := wire.EchoTurn(r, echoes, c.Message("assistant", r.Text), write, keep)
		for _, e := range echoes {
			steps = append(steps, value.NewObject(
				"type", "function_result",
				"call_id", e.ID,
				"name", e.Tool,
				"result", e.Text,
				"is_error", value.UnlessZero(e.IsError),
			))
		}
		return steps
	})
}

func (Codec) Offered(request *value.Value) (tools []conversation.Tool) {
	for _, entry := range wire.ListOf(request.Get("tools")) {
		if entry.Get("type").Str() != "mcp_server" { // whose name is the server's
			tools = wire.AppendTool(tools, &entry)
		}
	}
	return tools
}

func (Codec) Instructions(request *value.Value) string {
	return request.Get("system_instruction").Str()
}

func (Codec) Messages(items []value.Value) (events []conversation.Event) {
	for i := range items {
		switch step := &items[i]; step.Get("type").Str() {
		case "function_call":
			events = wire.AppendCall(events, stepCall(step))
		case "function_result":
			events = append(events, wire.ToolResult(
				step.Get("call_id").Str(),
				step.Get("name").Str(),
				wire.ResultText(step, "result"),
				step.Get("is_error").True(),
			))
		case "model_output":
			events = append(events, wire.Said("assistant", wire.TextOf(step, "content"), nil))
		case "system_input":
			events = append(events, wire.Said("system", wire.TextOf(step, "content"), nil))
		case "user_input", "text", "":
			events = append(
				events,
				wire.Said(step.Get("role").Str(), step.Str()+step.Get("text").Str()+wire.TextOf(step, "content"), nil),
			)
		}
	}
	return events
}

func (Codec) Links(item *value.Value) []wire.Link {
	switch kind := item.Get("type").Str(); {
	case item.Get("call_id") != nil:
		return []wire.Link{wire.LinkIn(item, "call_id", !strings.HasSuffix(kind, "_call"))}
	case kind == "function_call":
		return []wire.Link{wire.LinkIn(item, "id", false)}
	}
	return nil
}

func (Codec) Format(request *value.Value) *wire.Format {
	format := request.Get("response_format")
	if format.Get("mime_type").Str() != "application/json" {
		return nil
	}
	return &wire.Format{Schema: format.Get("schema"), Strict: format.Get("strict").True()}
}

func (Codec) ConstrainsText(request *value.Value) bool { return request.Get("response_format") != nil }

func (Codec) WithOutcome(result *value.Value, o wire.Outcome) *value.Value {
	return result.With("result", value.NewString(o.Text)).With("is_error", value.NewBool(o.IsError))
}
