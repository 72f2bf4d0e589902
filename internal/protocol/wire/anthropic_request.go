package wire

import (
	"strings"

	"github.com/callpact/callpact/internal/base/value"
	"github.com/callpact/callpact/internal/conversation"
)

// anthropic is Anthropic's Messages.
type anthropic struct{}

// anthropicMaxTokens is sent when the suite gives no max_tokens, which the protocol requires.
// It leaves room for reasoning, and is below what Anthropic's SDKs allow a request that is not streamed.
const anthropicMaxTokens = 16000

func (anthropic) Name() string                           { return "anthropic" }
func (anthropic) Path(string, bool) string               { return "/v1/messages" }
func (anthropic) ItemsKey() string                       { return "messages" }
func (anthropic) Message(role, text string) *value.Value { return roleMessage(role, text) }

func (anthropic) Serves(path string) bool {
	if strings.Contains(path, "/publishers/anthropic/") && !strings.Contains(path, "count-tokens") && strings.HasSuffix(path, "awPredict") {
		return true // Vertex's rawPredict and streamRawPredict
	}
	return strings.HasSuffix(path, "/messages") && !strings.Contains(path, "/threads/") // OpenAI's Assistants also has messages
}

func (anthropic) Envelope(s Setup) *value.Value {
	tools := s.toolList(func(tool conversation.Tool) *value.Value {
		return declarationOf(tool, "input_schema", anthropicStrict.schemaFor(tool, s.Style)).With("strict", value.UnlessZero(s.Style == StrictTools))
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
		return value.NewObject("type", "tool_use", "id", e.id, "name", e.tool, "input", e.arguments, "caller", member(e.call.Source, "caller"))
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
			if e.IsError && trimSpace(e.Text) == "" {
				e.Text = "The tool failed, and gave no message." // the server refuses an empty error
			}
			results[i] = value.NewObject("type", "tool_result", "tool_use_id", e.id, "content", e.Text, "is_error", value.UnlessZero(e.IsError))
		}
		blocks := echoTurn(r, echoes, value.NewObject("type", "text", "text", r.Text), write, keep)
		return []*value.Value{value.NewObject("role", "assistant", "content", blocks), value.NewObject("role", "user", "content", results)}
	})
}

func (anthropic) Offered(request *value.Value) (tools []conversation.Tool) {
	for _, entry := range listOf(request.Get("tools")) {
		tools = declaredTool(tools, &entry)
	}
	return tools
}

func (anthropic) Instructions(request *value.Value) string { return textOf(request, "system") }

func (anthropic) Messages(items []value.Value) (events []conversation.Event) {
	for i := range items {
		var calls []conversation.Call
		var results []conversation.Event
		for _, block := range items[i].Get("content").Items() {
			switch block.Get("type").Str() {
			case "tool_use":
				calls = append(calls, nativeCall(block.Get("id").Str(), block.Get("name").Str(), argumentsIn(&block, "input")))
			case "tool_result":
				results = append(results, toolResult(block.Get("tool_use_id").Str(), "", resultText(&block, "content"), block.Get("is_error").True()))
			}
		}
		events = appendMixed(events, results, said(items[i].Get("role").Str(), textOf(&items[i], "content"), calls))
	}
	return events
}
