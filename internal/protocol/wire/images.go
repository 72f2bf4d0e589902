package wire

import (
	"cmp"
	"fmt"
	"mime"
	"path"
	"strings"

	"github.com/callpact/callpact/internal/base/value"
	"github.com/callpact/callpact/internal/conversation"
)

// inline parts a data URL. ok is false for any other.
func inline(url string) (mediaType, base64 string, ok bool) {
	rest, isData := strings.CutPrefix(url, "data:")
	mediaType, base64, ok = strings.Cut(rest, ";base64,")
	return mediaType, base64, ok && isData
}

func eachPart(parts []conversation.Part, text func(string) *value.Value, image func(conversation.Part) *value.Value) *value.Value {
	return value.Map(parts, func(part conversation.Part) *value.Value {
		if part.Image == "" {
			return text(part.Text)
		}
		return image(part)
	})
}

func typedText(kind string) func(string) *value.Value {
	return func(text string) *value.Value { return value.NewObject("type", kind, "text", text) }
}

func (chat) Illustrated(parts []conversation.Part) (*value.Value, error) {
	return value.NewObject("role", "user", "content", eachPart(parts, typedText("text"), func(part conversation.Part) *value.Value {
		return value.NewObject("type", "image_url", "image_url", value.NewObject("url", part.Image, "detail", value.UnlessZero(part.Detail)))
	})), nil
}

func (responses) Illustrated(parts []conversation.Part) (*value.Value, error) {
	return value.NewObject("role", "user", "content", eachPart(parts, typedText("input_text"), func(part conversation.Part) *value.Value {
		return value.NewObject("type", "input_image", "image_url", part.Image, "detail", cmp.Or(part.Detail, "auto"))
	})), nil
}

func (anthropic) Illustrated(parts []conversation.Part) (*value.Value, error) {
	return value.NewObject("role", "user", "content", eachPart(parts, typedText("text"), func(part conversation.Part) *value.Value {
		source := value.NewObject("type", "url", "url", part.Image)
		if mediaType, data, ok := inline(part.Image); ok {
			source = value.NewObject("type", "base64", "media_type", mediaType, "data", data)
		}
		return value.NewObject("type", "image", "source", source)
	})), nil
}

func (gemini) Illustrated(parts []conversation.Part) (*value.Value, error) {
	text := func(text string) *value.Value { return value.NewObject("text", text) }
	return value.NewObject("role", "user", "parts", eachPart(parts, text, func(part conversation.Part) *value.Value {
		if mediaType, data, ok := inline(part.Image); ok {
			return value.NewObject("inlineData", value.NewObject("mimeType", mediaType, "data", data))
		}
		file, _, _ := strings.Cut(part.Image, "?")
		return value.NewObject("fileData", value.NewObject("mimeType", value.UnlessZero(mime.TypeByExtension(path.Ext(file))), "fileUri", part.Image))
	})), nil
}

func (ollama) Illustrated(parts []conversation.Part) (*value.Value, error) {
	var texts, images []string
	for _, part := range parts {
		if _, data, ok := inline(part.Image); ok {
			images = append(images, data)
		} else if part.Image == "" {
			texts = append(texts, part.Text)
		} else {
			return nil, fmt.Errorf("the ollama protocol cannot take an image by its address; save %s beside the suite, and name that file", value.Shorten(part.Image, 100))
		}
	}
	return value.NewObject("role", "user", "content", strings.Join(texts, "\n"), "images", images), nil
}
