package suite

import (
	"encoding/base64"
	"net/http"
	"os"
	"strings"

	"github.com/callpact/callpact/internal/base/limits"
	"github.com/callpact/callpact/internal/base/value"
	"github.com/callpact/callpact/internal/conversation"
)

// Message is what one side says.
type Message struct {
	Role, Content string
	// Parts are set only where there is an image. Content then joins their texts.
	Parts []conversation.Part
	// Calls, of an earlier reply, are a list of {tool, arguments, result, failed}, or nil.
	Calls *value.Value
}

// Value returns the message as a transcript's task keeps it, with a label for each image.
func (m Message) Value() *value.Value {
	var parts *value.Value
	if m.Parts != nil {
		parts = value.Map(m.Parts, func(part conversation.Part) *value.Value {
			label := part.Image
			if mediaType, _, isInline := strings.Cut(label, ";base64,"); isInline {
				label = strings.TrimPrefix(mediaType, "data:") + " " + value.Hash(label)[:12]
			}
			return value.NewObject(
				"text", value.UnlessZero(part.Text),
				"image", value.UnlessZero(label),
				"detail", value.UnlessZero(part.Detail),
			)
		})
	}
	return value.NewObject("role", m.Role, "content", m.Content, "parts", parts, "calls", m.Calls)
}

// earlierMessage reads an entry of `messages`.
func (r *reader) earlierMessage(entry *value.Value) Message {
	role := r.Choice(r.Need(entry, "role", "message"), []string{"user", "assistant"}, "user")
	calls := entry.Get("calls")
	if len(r.List(calls)) == 0 {
		return r.message(role, r.Need(entry, "content", "message"))
	}
	if role != "assistant" {
		r.Fail(calls, "only the assistant makes calls; move them to one of its messages")
	}
	for _, call := range calls.Kids {
		if r.section(&call, "call") {
			r.Text(r.Need(&call, "tool", "call"))
			r.Mapping(call.Get("arguments"))
			r.Flag(call.Get("failed"), false)
		}
	}
	return Message{Role: role, Content: r.expand(entry.Get("content")), Calls: calls}
}

// message reads a text, or a list of texts and images.
func (r *reader) message(role string, content *value.Value) Message {
	if !content.Is(value.Array) {
		return Message{Role: role, Content: r.expand(content)}
	}
	var texts []string
	var parts []conversation.Part
	for _, item := range content.Kids {
		part := r.part(&item)
		parts = append(parts, part)
		if part.Image == "" {
			texts = append(texts, part.Text)
		} else if role != "user" {
			r.Fail(&item, "only the user can show an image; move it to one of their messages")
		} else if r.suite.Agent != nil {
			r.Fail(&item, "an agent is given only text; name the image's file in the prompt, and let the agent send it")
		}
	}
	if len(parts) == 0 {
		r.WrongType(content, "text, or a list of texts and images")
	} else if len(texts) == len(parts) {
		parts = nil
	}
	return Message{Role: role, Content: strings.Join(texts, "\n"), Parts: parts}
}

func (r *reader) part(v *value.Value) conversation.Part {
	if v.Kind != value.Object {
		return conversation.Part{Text: r.expand(v)}
	}
	r.section(v, "part")
	kind, image := "text", v.Get("image_url")
	if image != nil {
		kind = "image_url"
	}
	kind = r.Choice(v.Get("type"), []string{"text", "image_url"}, kind)
	if r.Need(v, kind, "part") == nil || kind == "text" {
		return conversation.Part{Text: r.expand(v.Get("text"))}
	}
	if image.Kind != value.Object {
		return conversation.Part{Image: r.image(image)}
	}
	r.section(image, "image")
	return conversation.Part{Image: r.image(r.Need(image, "url", "image")), Detail: r.Text(image.Get("detail"))}
}

// image returns the URL that v gives, or the file that it names as a data URL.
func (r *reader) image(v *value.Value) string {
	url := r.Text(v)
	if v == nil || strings.HasPrefix(url, "https://") || strings.HasPrefix(url, "http://") {
		return url
	}
	if strings.HasPrefix(url, "data:") {
		_, data, _ := strings.Cut(url, ";base64,")
		if _, err := base64.StdEncoding.DecodeString(data); err != nil || data == "" {
			r.Fail(v, "this data URL holds no base64; write it as data:image/png;base64,..., or name a file")
		}
		return url
	}
	location, name := r.locate(v)
	if info, err := os.Stat(location); err != nil || !info.Mode().IsRegular() {
		r.Fail(v, "there is no file %s; give an http(s) or data URL, or a file relative to the suite's folder", name)
		return url
	} else if info.Size() > limits.ImageBytes {
		r.Fail(v, "%s is larger than the limit of %d MiB; scale it down", name, limits.ImageBytes>>20)
		return url
	}
	data, err := os.ReadFile(location)
	mediaType := http.DetectContentType(data)
	if r.Faults.Add(err, r.Spot(v)); err == nil && !strings.HasPrefix(mediaType, "image/") {
		r.Fail(v, "%s is not an image; save it as PNG, JPEG, GIF or WebP", name)
	}
	return "data:" + mediaType + ";base64," + base64.StdEncoding.EncodeToString(data)
}
