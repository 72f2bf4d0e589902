package converse

import (
	"cmp"
	"errors"
	"slices"
	"strings"

	"github.com/callpact/callpact/internal/base/value"
	"github.com/callpact/callpact/internal/conversation"
	"github.com/callpact/callpact/internal/protocol/wire"
)

var strict = wire.StrictSubset{Keywords: []string{"default"}, Formats: []string{"uri"}, BareEnums: true}

func textBlock(text string) *value.Value { return value.NewObject("text", text) }

func message(role string, blocks ...*value.Value) *value.Value {
	return value.NewObject("role", role, "content", value.NewArray(blocks...))
}

func (Codec) Message(role, text string) *value.Value { return message(role, textBlock(text)) }

func (Codec) Envelope(s wire.Setup) *value.Value {
	request := value.NewObject("messages", value.NewArray())
	if s.System != "" {
		request = request.With("system", value.NewArray(textBlock(s.System)))
	}
	request = wire.SetPath(request, "toolConfig.tools", s.ToolList(func(tool conversation.Tool) *value.Value {
		spec := wire.Declaration(tool, "inputSchema", value.NewObject("json", strict.SchemaFor(tool, s.Style)))
		return value.NewObject("toolSpec", spec.With("strict", value.UnlessZero(s.Style == wire.StrictTools)))
	}))
	if format := s.ReplyFormat(); format != nil {
		schema := value.NewObject("name", "answer", "schema", strict.Narrow(format).JSON())
		stated := value.NewObject("type", "json_schema", "structure", value.NewObject("jsonSchema", schema))
		request = wire.SetPath(request, "outputConfig.textFormat", stated)
	}
	request = wire.Layout{
		Places: map[string]string{
			"temperature": "inferenceConfig.temperature",
			"top_p":       "inferenceConfig.topP",
			"max_tokens":  "inferenceConfig.maxTokens",
			"tool_choice": "toolConfig.toolChoice",
		},
		Container: "additionalModelRequestFields",
		TopLevel: []string{
			"inferenceConfig", "guardrailConfig", "outputConfig", "performanceConfig", "serviceTier", "requestMetadata",
		},
		ToolChoice: toolChoice,
	}.Apply(request, s)
	if request.Get("toolConfig").Get("toolChoice").Get("none") != nil { // the protocol has no such choice
		return request.Without("toolConfig")
	}
	return request
}

func toolChoice(choice string) *value.Value {
	switch choice {
	case "auto", "none":
		return value.NewObject(choice, value.NewObject())
	case "required":
		return value.NewObject("any", value.NewObject())
	}
	return value.NewObject("tool", value.NewObject("name", choice))
}

func (Codec) Illustrated(parts []conversation.Part) (illustrated *value.Value, err error) {
	blocks := wire.EachPart(parts, textBlock, func(part conversation.Part) *value.Value {
		mediaType, data, isInline := wire.InlineImage(part.Image)
		if !isInline {
			err = errors.New("an image at a URL is not fetched by Bedrock; give a file")
		}
		image := value.NewObject("format", strings.TrimPrefix(mediaType, "image/"), "source", value.NewObject("bytes", data))
		return value.NewObject("image", image)
	})
	return value.NewObject("role", "user", "content", blocks), err
}

func (c Codec) Continue(r wire.Reply, outcomes []wire.Outcome) []*value.Value {
	write := func(e *wire.Echo) *value.Value {
		return value.NewObject("toolUse", value.NewObject("toolUseId", e.ID, "name", e.Tool, "input", e.Arguments))
	}
	keep := func(block *value.Value) *value.Value {
		if isCall(block) || block.Get("text") != nil && wire.TrimSpace(block.Get("text").Str()) == "" {
			return nil // the server sends blank text, and refuses to take it back
		}
		return block
	}
	return wire.ContinueNative(c, r, outcomes, func(echoes []wire.Echo) []*value.Value {
		results := make([]*value.Value, len(echoes))
		for i, e := range echoes {
			results[i] = value.NewObject("toolResult", c.WithOutcome(value.NewObject("toolUseId", e.ID), e.Outcome))
		}
		blocks := wire.EchoTurn(r, echoes, textBlock(r.Text), write, keep)
		return []*value.Value{message("assistant", blocks...), message("user", results...)}
	})
}

// WithOutcome gives a status only to an error, since some models refuse one.
func (Codec) WithOutcome(result *value.Value, o wire.Outcome) *value.Value {
	if wire.TrimSpace(o.Text) == "" {
		o.Text = "(no text)" // the server refuses a blank block
	}
	result = result.Without("status").With("content", value.NewArray(textBlock(o.Text)))
	if o.IsError {
		return result.With("status", value.NewString("error"))
	}
	return result
}

func (c Codec) Offered(request *value.Value) []conversation.Tool {
	var tools []conversation.Tool
	for _, entry := range request.Get("toolConfig").Get("tools").Items() {
		spec := entry.Get("toolSpec")
		tools = wire.AppendTool(tools, spec.With("parameters", spec.Get("inputSchema").Get("json")))
	}
	return c.ChangeTools(tools, request.Get("messages").Items())
}

// ChangeTools makes the codec a wire.ToolChanger.
func (c Codec) ChangeTools(tools []conversation.Tool, items []value.Value) []conversation.Tool {
	offering := wire.Offering{Codec: c, Tools: tools}
	return offering.Follow(items, func(message *value.Value) {
		for _, block := range message.Get("content").Items() {
			offering.Restore(wire.Named(wire.AtPath(&block, "toolAddition.tool.name").Str()))
			offering.Withdraw(wire.Named(wire.AtPath(&block, "toolRemoval.tool.name").Str()))
		}
	})
}

func (Codec) Instructions(request *value.Value) string {
	return textIn(request.Get("system").Items(), "\n")
}

// textIn joins the prose of blocks, that which a guardrail checks or that cites a source too.
func textIn(blocks []value.Value, between string) string {
	var texts []string
	for i := range blocks {
		block := &blocks[i]
		text := cmp.Or(
			wire.WrittenString(block, "text"),
			wire.AtPath(block, "guardContent.text.text").Str(),
			wire.PartsText(block.Get("citationsContent").Get("content").Items()),
			block.Str(),
		)
		if text != "" {
			texts = append(texts, text)
		}
	}
	return strings.Join(texts, between)
}

func (Codec) Messages(items []value.Value) (events []conversation.Event) {
	for i := range items {
		var calls []conversation.Call
		var results []conversation.Event
		blocks := items[i].Get("content").Items()
		for _, block := range blocks {
			if isCall(&block) {
				calls = append(calls, callIn(&block, wire.ArgumentsIn(block.Get("toolUse"), "input")))
			}
			if result := block.Get("toolResult"); result.Given() && !slices.ContainsFunc(blocks, isServers) {
				isError := result.Get("status").Str() == "error"
				results = append(results, wire.ToolResult(result.Get("toolUseId").Str(), "", ResultText(result.Get("content")), isError))
			}
		}
		events = wire.AppendMixed(events, results, wire.Said(items[i].Get("role").Str(), textIn(blocks, "\n"), calls))
	}
	return events
}

// ResultText returns what the blocks of a tool's result say.
func ResultText(content *value.Value) string {
	blocks := slices.Clone(wire.ListOf(content))
	for i, block := range blocks {
		if data := block.Get("json"); data.Given() {
			blocks[i] = *value.NewString(cmp.Or(data.Str(), data.JSON()))
		}
	}
	return cmp.Or(content.Str(), wire.ValidUnicode(textIn(blocks, "\n")))
}

func (Codec) Links(item *value.Value) (links []wire.Link) {
	for i, block := range item.Get("content").Items() {
		if held := wire.Member(&block, "toolUse", "toolResult"); held != nil {
			link := wire.LinkIn(held, "toolUseId", held.Key == "toolResult").At("content", i)
			link.Wrapper = held.Key
			links = append(links, link)
		}
	}
	return links
}

func (Codec) Format(request *value.Value) *wire.Format {
	stated := wire.AtPath(request, "outputConfig.textFormat.structure.jsonSchema.schema")
	if stated == nil {
		return nil
	}
	return &wire.Format{Schema: wire.Unwritten(stated.Str())}
}
