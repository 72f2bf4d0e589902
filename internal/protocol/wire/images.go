package wire

import (
	"strings"

	"github.com/callpact/callpact/internal/base/value"
	"github.com/callpact/callpact/internal/conversation"
)

// InlineImage parts a data URL. ok is false for any other.
func InlineImage(url string) (mediaType, base64 string, ok bool) {
	rest, isData := strings.CutPrefix(url, "data:")
	mediaType, base64, ok = strings.Cut(rest, ";base64,")
	return mediaType, base64, ok && isData
}

// EachPart returns a list with an entry for each text and each image.
func EachPart(
	parts []conversation.Part,
	text func(string) *value.Value,
	image func(conversation.Part) *value.Value,
) *value.Value {
	return value.Map(parts, func(part conversation.Part) *value.Value {
		if part.Image == "" {
			return text(part.Text)
		}
		return image(part)
	})
}

// TypedText returns a writer of text parts with that type.
func TypedText(kind string) func(string) *value.Value {
	return func(text string) *value.Value { return value.NewObject("type", kind, "text", text) }
}
