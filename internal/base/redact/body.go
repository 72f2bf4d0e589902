package redact

import (
	"slices"
	"strconv"
	"strings"

	"github.com/callpact/callpact/internal/base/value"
)

// argumentKeys hold a call's arguments in the protocols that send them as an object.
var argumentKeys = []string{"args", "arguments", "input"}

// labelKeys hold strings that every event repeats whole. Joined, they would match by accident.
var labelKeys = []string{
	"call_id", "created_at", "finishReason", "finish_reason", "id", "item_id", "model", "modelVersion", "name",
	"obfuscation", "object", "provider", "responseId", "role", "service_tier", "status", "system_fingerprint", "type",
}

// envelope gathers the edits of a body's events.
type envelope struct {
	redactor *Redactor
	edits    []edit
	// fragments holds the strings at each path, in the order of their events.
	fragments map[string][]literal
}

func (r *Redactor) bodyEdits(body string) []edit {
	documents := findDocuments(body)
	e := envelope{r, r.editsBetween(body, documents, r.unframedEdits), map[string][]literal{}}
	for _, d := range documents {
		if d.root.Kind == value.Object {
			e.visit(d, d.root, 0, "")
			continue
		}
		for i := range d.root.Kids { // without SSE, Gemini streams an array of events
			e.visit(d, &d.root.Kids[i], int(d.root.Kids[i].Offset), "")
		}
	}
	for _, fragments := range e.fragments {
		e.editJoined(fragments)
	}
	return merge(e.edits)
}

// unframedEdits redacts the text between events, but not the SSE framing that makes them readable.
func (r *Redactor) unframedEdits(text string) []edit {
	var edits []edit
	from, at := 0, 0
	for line := range strings.Lines(text) {
		if framing := framingWidth(line); framing > 0 {
			edits = append(edits, shift(r.textEdits(text[from:at]), from)...)
			from = at + framing
		}
		at += len(line)
	}
	return append(edits, shift(r.textEdits(text[from:]), from)...)
}

func framingWidth(line string) int {
	data, isData := strings.CutPrefix(line, "data:")
	switch {
	case strings.HasPrefix(line, "event:"), isData && strings.TrimSpace(data) == "[DONE]":
		return len(line)
	case isData:
		return len(line) - len(strings.TrimLeft(data, " "))
	}
	return 0
}

func (e *envelope) visit(d document, v *value.Value, offset int, path string) {
	switch {
	case v.Kind == value.String && !slices.Contains(labelKeys, v.Key):
		e.fragments[path] = append(e.fragments[path], d.literalAt(offset))
	case v.Kind == value.String, v.Kind >= value.Array && slices.Contains(argumentKeys, v.Key):
		e.edits = e.redactor.appendValueEdits(e.edits, d, v, offset)
	case v.Kind == value.Array:
		for i := range v.Kids {
			position := v.Kids[i].Get("index").IntOr(i)
			e.visit(d, &v.Kids[i], int(v.Kids[i].Offset), path+"/"+strconv.Itoa(position))
		}
	case v.Kind == value.Object:
		e.edits = e.redactor.appendKeyEdits(e.edits, d, v)
		path += indexes(v)
		for i := range v.Kids {
			e.visit(d, &v.Kids[i], d.valueOffset(&v.Kids[i]), path+"/"+v.Kids[i].Key)
		}
	}
}

// indexes tells apart the blocks that a stream interleaves. Servers may leave out an index of 0.
func indexes(object *value.Value) string {
	var found string
	for _, key := range [...]string{"index", "output_index", "content_index", "summary_index"} {
		if index := object.Get(key).IntOr(0); index != 0 {
			found += "#" + key + strconv.Itoa(index)
		}
	}
	return found
}

// editJoined redacts the text that fragments make together. A mark goes into the fragment where its
// match starts, and the rest of the match is dropped from the others.
func (e *envelope) editJoined(fragments []literal) {
	contents := make([]string, len(fragments))
	for i, fragment := range fragments {
		contents[i] = fragment.contents()
	}
	edits := e.redactor.stringEdits(strings.Join(contents, ""))
	start := 0
	for i, fragment := range fragments {
		end := start + len(contents[i])
		var own []edit
		for len(edits) > 0 && (edits[0].start < end || edits[0].end == end) {
			next := &edits[0]
			own = append(own, edit{next.start - start, min(next.end, end) - start, next.with, next.hides})
			if next.end > end {
				next.start, next.with = end, ""
				break
			}
			edits = edits[1:]
		}
		e.edits = append(e.edits, fragment.locate(own)...)
		start = end
	}
}
