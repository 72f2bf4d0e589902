package wire

import (
	"net/url"
	"slices"
	"strings"
)

// How Bedrock's paths end, after /model/ID.
const (
	Invoke         = "/invoke"
	InvokeStream   = "/invoke-with-response-stream"
	Converse       = "/converse"
	ConverseStream = "/converse-stream"
	CountTokens    = "/count-tokens"
)

// BedrockPath returns the path of one of those operations.
func BedrockPath(model, operation string) string {
	return "/model/" + strings.ReplaceAll(url.QueryEscape(model), "+", "%20") + operation
}

// BedrockModel returns the model in a path, escaped or not, that ends in one of the operations.
func BedrockModel(path string, operations ...string) (model string, found bool) {
	for _, operation := range operations {
		if rest, ends := strings.CutSuffix(path, operation); ends {
			_, model, found = strings.Cut(rest, "/model/")
			break
		}
	}
	if plain, err := url.PathUnescape(model); err == nil {
		model = plain
	}
	return model, found
}

// Invoked returns the model of an InvokeModel request, whose body is in that model's own protocol.
func Invoked(path string) (model string, found bool) { return BedrockModel(path, Invoke, InvokeStream) }

// InvokeForm is the protocol of an InvokeModel request.
type InvokeForm uint8

// The forms.
const (
	InvokesMessages InvokeForm = iota
	InvokesConverse
	InvokesChat
	// InvokesNoAnswer is for models that give vectors, ranks or media.
	InvokesNoAnswer
)

// InvokeFormOf goes by a model's name. One that tells nothing, such as a profile's ARN, counts as Claude's:
// an answer in another form then fails, and does not pass unread.
func InvokeFormOf(model string) InvokeForm {
	has := func(words ...string) bool {
		return slices.ContainsFunc(words, func(word string) bool { return strings.Contains(model, word) })
	}
	switch {
	case has("embed", "rerank", "image", "canvas", "reel", "stability."):
		return InvokesNoAnswer
	case has("amazon.nova"):
		return InvokesConverse
	case has("openai.", "qwen.", "mistral.", "deepseek."):
		return InvokesChat
	}
	return InvokesMessages
}
