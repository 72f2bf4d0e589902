package wire

import "github.com/callpact/callpact/internal/base/value"

// anthropic is Anthropic's Messages.
type anthropic struct{}

// anthropicMaxTokens is sent when the suite gives no max_tokens, which the protocol requires.
const anthropicMaxTokens = 4096

func (anthropic) Name() string                           { return "anthropic" }
func (anthropic) Path(string, bool) string               { return "/v1/messages" }
func (anthropic) ItemsKey() string                       { return "messages" }
func (anthropic) Message(role, text string) *value.Value { return roleMessage(role, text) }

func (anthropic) Envelope(s Setup) *value.Value {
	tools := s.toolList(func(tool Tool) *value.Value {
		return tool.declaration("input_schema", anthropicStrict.schemaFor(tool, s.Style)).With("strict", value.UnlessZero(s.Style == StrictTools))
	})
	request := value.NewObject("model", s.Model, "max_tokens", anthropicMaxTokens, "system", value.UnlessZero(s.System),
		"messages", value.NewArray(), "tools", tools, "stream", value.UnlessZero(s.Stream))
	if format := s.replyFormat(); format != nil {
		request = setPath(request, "output_config.format", value.NewObject("type", "json_schema", "schema", anthropicStrict.narrow(format)))
	}
	return layout{
		places: map[string]string{"temperature": "temperature", "top_p": "top_p", "max_tokens": "max_tokens", "tool_choice": "tool_choice"},
		toolChoice: func(choice string) *value.Value {
			switch choice {
			case "auto", "none":
				return value.NewObject("type", choice)
			case "required":
				return value.NewObject("type", "any")
			}
			return value.NewObject("type", "tool", "name", choice)
		},
	}.apply(request, s)
}

func (c anthropic) Continue(r Reply, outcomes []Outcome) []*value.Value {
	write := func(e *echo) *value.Value {
		return value.NewObject("type", "tool_use", "id", e.id, "name", e.tool, "input", e.arguments, "caller", member(e.call.source, "caller"))
	}
	keep := func(block *value.Value) *value.Value {
		if kind := block.Get("type").Str(); kind == "tool_use" || kind == "text" && trimSpace(block.Get("text").Str()) == "" {
			return nil // the server sends blank text blocks, and refuses to take them back
		}
		return block
	}
	return continueNative(c, r, outcomes, func(echoes []echo) []*value.Value {
		results := make([]*value.Value, len(echoes))
		for i, e := range echoes {
			results[i] = value.NewObject("type", "tool_result", "tool_use_id", e.id, "content", e.Text, "is_error", value.UnlessZero(e.IsError))
		}
		blocks := echoTurn(r, echoes, value.NewObject("type", "text", "text", r.Text), write, keep)
		return []*value.Value{value.NewObject("role", "assistant", "content", blocks), value.NewObject("role", "user", "content", results)}
	})
}

func (anthropic) Offered(request *value.Value) (tools []Tool) {
	for _, entry := range listOf(request.Get("tools")) {
		tools = declaredTool(tools, &entry)
	}
	return tools
}

func (anthropic) Results(items []value.Value) (results []ToolResult) {
	toolOf := map[string]string{}
	for i := range items {
		for _, block := range items[i].Get("content").Items() {
			switch block.Get("type").Str() {
			case "tool_use":
				toolOf[block.Get("id").Str()] = block.Get("name").Str()
			case "tool_result":
				id := block.Get("tool_use_id").Str()
				results = append(results, ToolResult{id, toolOf[id], resultText(&block, "content"), block.Get("is_error").True()})
			}
		}
	}
	return results
}

func (anthropic) Prompt(request *value.Value) (system, user string) {
	return rolePrompt(textOf(request, "system"), request.Get("messages").Items())
}
