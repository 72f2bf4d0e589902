package report

import (
	"cmp"
	"strings"

	"github.com/callpact/callpact/internal/base/value"
	"github.com/callpact/callpact/internal/contract/judge"
)

// AnswerValue returns a structured answer, which may be nil, as `check` and `show` give it in JSON.
func AnswerValue(c *judge.Call) *value.Value {
	if c == nil {
		return nil
	}
	return CallValue(*c).Without("tool", "arguments").With("value", cmp.Or(c.Arguments, value.NewNull()))
}

// Spoken returns the words of a message as a task keeps it, with a label where it shows an image.
func Spoken(text string, parts *value.Value) string {
	if parts == nil {
		return text
	}
	var lines []string
	for _, part := range parts.Items() {
		if image := part.Get("image"); image != nil {
			lines = append(lines, "[image: "+image.Str()+"]")
		} else {
			lines = append(lines, part.Get("text").Str())
		}
	}
	return strings.Join(lines, "\n")
}

// SpokenMessage is Spoken for a whole message.
func SpokenMessage(message *value.Value) string {
	return Spoken(message.Get("content").Str(), message.Get("parts"))
}
