package provider

import (
	"regexp"
	"slices"
	"strings"

	"github.com/callpact/callpact/internal/base/value"
)

var mistralModel = regexp.MustCompile(`(?i)(mi[sx]|mini|magi|dev|code|pix)s?tral`)

// fitted returns a request of callpact's own with the history as this server wants it. It adds no fact.
func (c *Client) fitted(body string) string {
	var fit func([]value.Value) []value.Value
	isChat := c.codec.Name() == "openai-chat"
	switch name := c.model.Provider.Name; {
	case isChat && (name == "mistral" || mistralModel.MatchString(c.model.Name)):
		fit = replyAfterResults
	case name == "deepseek", name == nameOpenAI && isChat && strings.HasPrefix(c.model.Name, "deepseek"):
		fit = withReasoning
	case c.codec.Name() == "bedrock-converse":
		fit = alternating
	default:
		return body
	}
	request, err := value.ParseLenient(body)
	if err != nil {
		return body
	}
	messages := fit(slices.Clone(request.Get("messages").Items()))
	return request.With("messages", &value.Value{Kind: value.Array, Kids: messages}).JSON()
}

func roleOf(message value.Value) string { return message.Get("role").Str() }

// replyAfterResults is for Mistral, which refuses a user's message straight after a tool's.
func replyAfterResults(messages []value.Value) (fitted []value.Value) {
	for i, message := range messages {
		if i > 0 && roleOf(messages[i-1]) == "tool" && roleOf(message) == "user" {
			fitted = append(fitted, *value.NewObject("role", "assistant", "content", "(no reply)"))
		}
		fitted = append(fitted, message)
	}
	return fitted
}

// withReasoning is for DeepSeek, which wants the reasoning of each turn with calls. Another model's turn has none.
func withReasoning(messages []value.Value) []value.Value {
	for i, message := range messages {
		if message.Get("tool_calls").Given() && !message.Get("reasoning_content").Given() {
			messages[i] = *message.With("reasoning_content", value.NewString(""))
		}
	}
	return messages
}

// alternating is for Bedrock, where most models refuse two messages in a row from one side.
func alternating(messages []value.Value) (fitted []value.Value) {
	for _, message := range messages {
		last := len(fitted) - 1
		if last < 0 || roleOf(fitted[last]) != roleOf(message) {
			fitted = append(fitted, message)
			continue
		}
		blocks := slices.Concat(fitted[last].Get("content").Items(), message.Get("content").Items())
		fitted[last] = *message.With("content", &value.Value{Kind: value.Array, Kids: blocks})
	}
	return fitted
}
