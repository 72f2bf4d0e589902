package wire

import (
	"cmp"
	"strings"

	"github.com/callpact/callpact/internal/base/value"
	"github.com/callpact/callpact/internal/conversation"
)

// chat is OpenAI's Chat Completions, which most other servers speak too.
type chat struct{}

func (chat) Name() string                           { return "openai-chat" }
func (chat) Path(string, bool) string               { return "/chat/completions" }
func (chat) Serves(path string) bool                { return strings.HasSuffix(path, "/chat/completions") }
func (chat) ItemsKey() string                       { return "messages" }
func (chat) Message(role, text string) *value.Value { return roleMessage(role, text) }

func (chat) Envelope(s Setup) *value.Value {
	tools := s.toolList(func(tool conversation.Tool) *value.Value {
		function := declarationOf(tool, "parameters", openAIStrict.schemaFor(tool, s.Style))
		return value.NewObject("type", "function", "function", function.With("strict", value.UnlessZero(s.Style == StrictTools)))
	})
	request := value.NewObject("model", s.Model, "messages", s.systemItems(), "tools", tools, "stream", value.UnlessZero(s.Stream))
	if s.Stream && !s.Dialect.NoStreamOptions {
		request = setPath(request, "stream_options.include_usage", value.NewBool(true))
	}
	if format := s.openAIFormat(); format != nil {
		request = request.With("response_format", value.NewObject("type", "json_schema", "json_schema", format))
	}
	return layout{
		places: map[string]string{
			"temperature": "temperature", "top_p": "top_p", "tool_choice": "tool_choice",
			"max_tokens": cmp.Or(s.Dialect.MaxTokensKey, "max_tokens"), "seed": cmp.Or(s.Dialect.SeedKey, "seed"),
		},
		synonyms: map[string]string{"max_completion_tokens": "max_tokens", "random_seed": "seed"},
		toolChoice: func(choice string) *value.Value {
			if isChoiceMode(choice) {
				return value.NewString(choice)
			}
			return value.NewObject("type", "function", "function", value.NewObject("name", choice))
		},
	}.apply(request, s)
}

func (c chat) Continue(r Reply, outcomes []Outcome) []*value.Value {
	return continueNative(c, r, outcomes, func(echoes []echo) []*value.Value {
		var calls, results []*value.Value
		for _, e := range echoes {
			calls = append(calls, value.NewObject("id", e.id, "type", "function",
				"function", value.NewObject("name", e.tool, "arguments", e.argumentText()),
				"extra_content", member(e.call.Source, "extra_content"), "thought_signature", member(e.call.Source, "thought_signature")))
			results = append(results, value.NewObject("role", "tool", "tool_call_id", e.id, "content", e.Text))
		}
		content := value.NewNull()
		if len(r.turn) == 1 && len(r.turn[0].Get("content").Items()) > 0 {
			content = r.turn[0].Get("content") // Mistral's thinking is one of its parts
		} else if r.Text != "" {
			content = value.NewString(r.Text)
		}
		// Each server refuses the reasoning members of the others, so only those that came go back.
		message := value.NewObject("role", "assistant", "content", content,
			"reasoning_content", joinedMember(r.turn, "reasoning_content"), "reasoning", joinedMember(r.turn, "reasoning"),
			"reasoning_details", reasoningDetails(r.turn), "extra_content", lastMember(r.turn, "extra_content"),
			"thought_signature", lastMember(r.turn, "thought_signature"), "tool_calls", calls)
		return append([]*value.Value{message}, results...)
	})
}

// joinedMember joins the string that each piece has under a key. It is nil if none has one.
func joinedMember(pieces []value.Value, key string) *value.Value {
	var text fragments
	seen := false
	for i := range pieces {
		seen = seen || pieces[i].Get(key).Is(value.String)
		text.add(writtenString(&pieces[i], key))
	}
	if !seen {
		return nil
	}
	return value.NewString(validUnicode(text.String()))
}

func lastMember(pieces []value.Value, key string) (last *value.Value) {
	for i := range pieces {
		last = cmp.Or(member(&pieces[i], key), last)
	}
	return last
}

// reasoningDetails puts OpenRouter's reasoning blocks back together: a signature covers the whole
// text of one, and a stream cuts that up.
func reasoningDetails(pieces []value.Value) *value.Value {
	var blocks [][]value.Value
	for i := range pieces {
		for _, detail := range pieces[i].Get("reasoning_details").Items() {
			if n := len(blocks) - 1; n >= 0 && len(pieces) > 1 && continuesDetail(&blocks[n][len(blocks[n])-1], &detail) {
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
		details[i] = block[0].With("text", joinedMember(block, "text")).With("summary", joinedMember(block, "summary")).
			With("signature", joinedMember(block, "signature"))
	}
	return value.NewArray(details...)
}

func continuesDetail(last, next *value.Value) bool {
	return next.Get("data") == nil && last.Get("signature").Str() == "" &&
		value.Equal(last.Get("type"), next.Get("type")) && value.Equal(last.Get("index"), next.Get("index"))
}

func (chat) Offered(request *value.Value) (tools []conversation.Tool) {
	for _, key := range []string{"tools", "functions"} {
		for _, entry := range listOf(request.Get(key)) {
			tools = openAITool(tools, &entry)
		}
	}
	return tools
}

func (chat) Instructions(*value.Value) string { return "" }

func (chat) Messages(items []value.Value) (events []conversation.Event) {
	for i := range items {
		item := &items[i]
		if role := item.Get("role").Str(); role == "tool" || role == "function" {
			events = append(events, toolResult(item.Get("tool_call_id").Str(), member(item, "tool_name", "name").Str(), resultText(item, "content"), false))
		} else {
			events = append(events, said(role, chatText(item), chatCalls(item)))
		}
	}
	return events
}
