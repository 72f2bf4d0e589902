package anthropic

import (
	"cmp"

	"github.com/callpact/callpact/internal/base/value"
	"github.com/callpact/callpact/internal/conversation"
	"github.com/callpact/callpact/internal/protocol/wire"
)

// defaultMaxTokens is sent when the suite gives no max_tokens, which the protocol requires.
// It leaves room for reasoning, and is below what Anthropic's SDKs allow a request that is not streamed.
const defaultMaxTokens = 16000

var strict = wire.StrictSubset{Keywords: []string{"default"}, Formats: []string{"uri"}, BareEnums: true}

func (Codec) Message(role, text string) *value.Value { return wire.RoleMessage(role, text) }

func (Codec) Envelope(s wire.Setup) *value.Value {
	tools := s.ToolList(func(tool conversation.Tool) *value.Value {
		return wire.Declaration(tool, "input_schema", strict.SchemaFor(tool, s.Style)).
			With("strict", value.UnlessZero(s.Style == wire.StrictTools))
	})
	request := value.NewObject("model", s.Model, "max_tokens", defaultMaxTokens, "system", value.UnlessZero(s.System),
		"messages", value.NewArray(), "tools", tools, "stream", value.UnlessZero(s.Stream))
	if format := s.ReplyFormat(); format != nil {
		request = wire.SetPath(
			request,
			"output_config.format",
			value.NewObject("type", "json_schema", "schema", strict.Narrow(format)),
		)
	}
	return wire.Layout{
		Places: map[string]string{
			"temperature": "temperature",
			"top_p":       "top_p",
			"max_tokens":  "max_tokens",
			"tool_choice": "tool_choice",
		},
		ToolChoice: func(choice string) *value.Value {
			switch choice {
			case "auto", "none":
				return value.NewObject("type", choice)
			case "required":
				return value.NewObject("type", "any")
			}
			return value.NewObject("type", "tool", "name", choice)
		},
	}.Apply(request, s)
}

func (c Codec) Continue(r wire.Reply, outcomes []wire.Outcome) []*value.Value {
	write := func(e *wire.Echo) *value.Value {
		return value.NewObject(
			"type", "tool_use",
			"id", e.ID,
			"name", e.Tool,
			"toolset_name", value.UnlessZero(e.Call.Namespace),
			"input", e.Arguments,
			"caller", wire.Member(e.Call.Source, "caller"),
		)
	}
	keep := func(block *value.Value) *value.Value {
		kind := block.Get("type").Str()
		if kind == "tool_use" ||
			kind == "text" && wire.TrimSpace(block.Get("text").Str()) == "" {
			return nil // the server sends blank text blocks, and refuses to take them back
		}
		return block
	}
	return wire.ContinueNative(c, r, outcomes, func(echoes []wire.Echo) []*value.Value {
		results := make([]*value.Value, len(echoes))
		for i, e := range echoes {
			if e.IsError && wire.TrimSpace(e.Text) == "" {
				e.Text = "The tool failed, and gave no message." // the server refuses an empty error
			}
			results[i] = value.NewObject(
				"type", "tool_result",
				"tool_use_id", e.ID,
				"content", e.Text,
				"is_error", value.UnlessZero(e.IsError),
			)
		}
		blocks := wire.EchoTurn(r, echoes, value.NewObject("type", "text", "text", r.Text), write, keep)
		return []*value.Value{
			value.NewObject("role", "assistant", "content", blocks),
			value.NewObject("role", "user", "content", results),
		}
	})
}

func (Codec) Instructions(request *value.Value) string { return wire.TextOf(request, "system") }

func (Codec) Messages(items []value.Value) (events []conversation.Event) {
	for i := range items {
		var calls []conversation.Call
		var results []conversation.Event
		for _, block := range items[i].Get("content").Items() {
			switch block.Get("type").Str() {
			case "tool_use":
				calls = append(calls, callIn(&block, wire.ArgumentsIn(&block, "input")))
			case "tool_result":
				results = append(results, wire.ToolResult(
					block.Get("tool_use_id").Str(),
					"",
					wire.ResultText(&block, "content"),
					block.Get("is_error").True(),
				))
			}
		}
		events = wire.AppendMixed(
			events,
			results,
			wire.Said(items[i].Get("role").Str(), wire.TextOf(&items[i], "content"), calls),
		)
	}
	return events
}

func (Codec) Illustrated(parts []conversation.Part) (*value.Value, error) {
	return value.NewObject(
		"role", "user",
		"content", wire.EachPart(parts, wire.TypedText("text"), func(part conversation.Part) *value.Value {
			source := value.NewObject("type", "url", "url", part.Image)
			if mediaType, data, ok := wire.InlineImage(part.Image); ok {
				source = value.NewObject("type", "base64", "media_type", mediaType, "data", data)
			}
			return value.NewObject("type", "image", "source", source)
		}),
	), nil
}

func (Codec) Links(item *value.Value) (links []wire.Link) {
	for i, block := range item.Get("content").Items() {
		switch block.Get("type").Str() {
		case "tool_use":
			links = append(links, wire.LinkIn(&block, "id", false).At("content", i))
		case "tool_result":
			links = append(links, wire.LinkIn(&block, "tool_use_id", true).At("content", i))
		}
	}
	return links
}

func (Codec) Format(request *value.Value) *wire.Format {
	return wire.StatedFormat(cmp.Or(wire.Member(request, "output_format"), request.Get("output_config").Get("format")))
}

func (Codec) WithOutcome(result *value.Value, o wire.Outcome) *value.Value {
	return result.With("content", value.NewString(o.Text)).With("is_error", value.NewBool(o.IsError))
}
