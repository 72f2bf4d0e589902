package chat

import (
	"cmp"
	"slices"
	"strings"

	"github.com/callpact/callpact/internal/base/value"
	"github.com/callpact/callpact/internal/conversation"
	"github.com/callpact/callpact/internal/protocol/openai"
	"github.com/callpact/callpact/internal/protocol/wire"
)

func (Codec) Message(role, text string) *value.Value { return wire.RoleMessage(role, text) }

func (Codec) Envelope(s wire.Setup) *value.Value {
	tools := s.ToolList(func(tool conversation.Tool) *value.Value {
		function := wire.Declaration(tool, "parameters", openai.Strict.SchemaFor(tool, s.Style))
		return value.NewObject(
			"type", "function",
			"function", function.With("strict", value.UnlessZero(s.Style == wire.StrictTools)),
		)
	})
	request := value.NewObject(
		"model", s.Model,
		"messages", s.SystemItems(),
		"tools", tools,
		"stream", value.UnlessZero(s.Stream),
	)
	if s.Stream && !s.Dialect.NoStreamOptions {
		request = wire.SetPath(request, "stream_options.include_usage", value.NewBool(true))
	}
	if format := openai.Format(s); format != nil {
		request = request.With("response_format", value.NewObject("type", "json_schema", "json_schema", format))
	}
	return wire.Layout{
		Places: map[string]string{
			"temperature": "temperature", "top_p": "top_p", "tool_choice": "tool_choice",
			"max_tokens": cmp.Or(s.Dialect.MaxTokensKey, "max_tokens"), "seed": cmp.Or(s.Dialect.SeedKey, "seed"),
		},
		Synonyms: map[string]string{"max_completion_tokens": "max_tokens", "random_seed": "seed"},
		ToolChoice: func(choice string) *value.Value {
			if wire.IsChoiceMode(choice) {
				return value.NewString(choice)
			}
			return value.NewObject("type", "function", "function", value.NewObject("name", choice))
		},
	}.Apply(request, s)
}

func (c Codec) Continue(r wire.Reply, outcomes []wire.Outcome) []*value.Value {
	return wire.ContinueNative(c, r, outcomes, func(echoes []wire.Echo) []*value.Value {
		var calls, results []*value.Value
		for _, e := range echoes {
			calls = append(calls, value.NewObject(
				"id", e.ID,
				"type", "function",
				"function", value.NewObject("name", e.Tool, "arguments", e.ArgumentText()),
				"extra_content", wire.Member(e.Call.Source, "extra_content"),
				"thought_signature", wire.Member(e.Call.Source, "thought_signature"),
			))
			results = append(results, value.NewObject("role", "tool", "tool_call_id", e.ID, "content", e.Text))
		}
		content := value.NewNull()
		if len(r.Turn) == 1 && len(r.Turn[0].Get("content").Items()) > 0 {
			content = r.Turn[0].Get("content") // Mistral's thinking is one of its parts
		} else if r.Text != "" {
			content = value.NewString(r.Text)
		}
		// Each server refuses the reasoning members of the others, so only those that came go back.
		message := value.NewObject(
			"role", "assistant",
			"content", content,
			"reasoning_content", wire.JoinedMember(r.Turn, "reasoning_content"),
			"reasoning", wire.JoinedMember(r.Turn, "reasoning"),
			"reasoning_details", reasoningDetails(r.Turn),
			"extra_content", wire.LastMember(r.Turn, "extra_content"),
			"thought_signature", wire.LastMember(r.Turn, "thought_signature"),
			"tool_calls", calls,
		)
		return append([]*value.Value{message}, results...)
	})
}

// reasoningDetails puts OpenRouter's reasoning blocks back together: a signature covers the whole
// text of one, and a stream cuts that up.
func reasoningDetails(pieces []value.Value) *value.Value {
	var blocks [][]value.Value
	for i := range pieces {
		for _, detail := range pieces[i].Get("reasoning_details").Items() {
			n := len(blocks) - 1
			if n >= 0 && len(pieces) > 1 &&
				continuesDetail(&blocks[n][len(blocks[n])-1], &detail) {
				blocks[n] = append(blocks[n], detail)
			} else {
				blocks = append(blocks, []value.Value{detail})
			}
		}
	}
	if blocks == nil {
		return nil
	}
	details := make([]*value.Value, len(blocks))
	for i, block := range blocks {
		details[i] = block[0].With("text", wire.JoinedMember(block, "text")).
			With("summary", wire.JoinedMember(block, "summary")).
			With("signature", wire.JoinedMember(block, "signature"))
	}
	return value.NewArray(details...)
}

func continuesDetail(last, next *value.Value) bool {
	return next.Get("data") == nil && last.Get("signature").Str() == "" &&
		value.Equal(last.Get("type"), next.Get("type")) && value.Equal(last.Get("index"), next.Get("index"))
}

func (Codec) Offered(request *value.Value) (tools []conversation.Tool) {
	for _, key := range []string{"tools", "functions"} {
		for _, entry := range wire.ListOf(request.Get(key)) {
			tools = openai.AppendTool(tools, &entry)
		}
	}
	return tools
}

func (Codec) Instructions(*value.Value) string { return "" }

func (Codec) Messages(items []value.Value) (events []conversation.Event) {
	events = slices.Grow(events, len(items))
	for i := range items {
		events = append(events, Message(&items[i]))
	}
	return events
}

// Message reads one item of a request's messages.
func Message(item *value.Value) conversation.Event {
	role := item.Get("role").Str()
	if role != "tool" && role != "function" {
		return wire.Said(role, textIn(item), Calls(item))
	}
	return wire.ToolResult(
		item.Get("tool_call_id").Str(),
		wire.Member(item, "tool_name", "name").Str(),
		wire.ResultText(item, "content"),
		false,
	)
}

func (Codec) Illustrated(parts []conversation.Part) (*value.Value, error) {
	return value.NewObject(
		"role", "user",
		"content", wire.EachPart(parts, wire.TypedText("text"), func(part conversation.Part) *value.Value {
			return value.NewObject(
				"type", "image_url",
				"image_url", value.NewObject("url", part.Image, "detail", value.UnlessZero(part.Detail)),
			)
		}),
	), nil
}

func (Codec) Adopt(call *conversation.Call, model string, leads bool) {
	if leads && strings.Contains(model, "gemini") {
		signature := value.NewObject("thought_signature", wire.ForeignSignature)
		call.Source = value.NewObject("extra_content", value.NewObject("google", signature))
	}
}

func (Codec) Links(item *value.Value) (links []wire.Link) {
	if item.Get("role").Str() == "tool" {
		links = append(links, linkIn(item, "tool_call_id", true))
	}
	for i, entry := range item.Get("tool_calls").Items() {
		links = append(links, linkIn(&entry, "id", false).At("tool_calls", i))
	}
	return links
}

func linkIn(holder *value.Value, idKey string, isResult bool) wire.Link {
	link := wire.LinkIn(holder, idKey, isResult)
	link.Tool = cmp.Or(link.Tool, holder.Get("tool_name").Str(), holder.Get("function").Get("name").Str())
	return link
}

func (Codec) Format(request *value.Value) *wire.Format {
	return wire.StatedFormat(request.Get("response_format"))
}

func (Codec) ConstrainsText(request *value.Value) bool { return request.Get("response_format") != nil }

func (Codec) WithOutcome(result *value.Value, o wire.Outcome) *value.Value {
	return result.With("content", value.NewString(o.Text))
}
