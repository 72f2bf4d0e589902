package wire

import (
	"strings"

	"github.com/callpact/callpact/internal/base/limits"
	"github.com/callpact/callpact/internal/base/value"
)

// frames are the JSON objects of a body: one if it is plain, else those of its server-sent
// events, its lines or its array. They stop before the first one that cannot be read, so a stream
// that loses a piece never reaches its end.
type frames struct {
	objects  []value.Value
	streamed bool
	done     bool // the stream said [DONE]
}

func readFrames(body string) frames {
	var f frames
	body = skipSpace(strings.TrimPrefix(body, "\uFEFF"))
	if !opensContainer(body) || !f.add(body) {
		f.readLines(body)
	}
	return f
}

func opensContainer(text string) bool { return text != "" && (text[0] == '{' || text[0] == '[') }

// add takes a text if it is exactly one object, or one array of them.
func (f *frames) add(text string) bool {
	parsed, err := parseEnvelope(text)
	switch {
	case err != nil:
		return false
	case parsed.Kind == value.Array:
		f.objects, f.streamed = append(f.objects, parsed.Kids...), true
	default:
		f.streamed = f.streamed || len(f.objects) > 0
		f.objects = append(f.objects, *parsed)
	}
	return true
}

// readLines reads server-sent events and bare JSON alike, because servers mix the two.
func (f *frames) readLines(body string) {
	if strings.Contains(body, "\r") {
		body = strings.ReplaceAll(strings.ReplaceAll(body, "\r\n", "\n"), "\r", "\n")
	}
	var event []string
	var isError bool
	for line := range strings.SplitSeq(body, "\n") {
		switch field, rest, _ := strings.Cut(line, ":"); {
		case line == "":
			if !f.readEvent(strings.Join(event, "\n"), isError) {
				return
			}
			event, isError = event[:0], false
		case field == "data":
			event, f.streamed = append(event, rest), true
		case field == "error": // llama.cpp's own field
			if !f.readEvent(strings.Join(event, "\n"), isError) {
				return
			}
			event, isError = append(event[:0], rest), true
		case field == "event":
			if trimSpace(rest) == "error" {
				isError = true
			}
		case field != "" && field != "id" && field != "retry":
			event = append(event, line)
		}
	}
	f.readEvent(strings.Join(event, "\n"), isError)
}

// readEvent takes the JSON values of one event, which has several if blank lines were left out.
func (f *frames) readEvent(data string, isError bool) (readable bool) {
	for data = trimSpace(data); data != ""; data = skipSpace(data) {
		if rest, done := strings.CutPrefix(data, "[DONE]"); done {
			f.done, data = true, rest
			continue
		}
		if !opensContainer(data) {
			if isError {
				f.objects = append(f.objects, *value.NewObject("error", validUnicode(data)))
				return true
			}
			_, data, _ = strings.Cut(data, "\n") // a keep-alive
			continue
		}
		end := new(nesting).feed(data)
		if !f.add(data[:end]) {
			return false
		}
		if data = data[end:]; isError && len(f.objects) > 0 && skipSpace(data) == "" {
			if last := &f.objects[len(f.objects)-1]; errorIn(last) == nil {
				*last = *value.NewObject("error", last)
			}
		}
	}
	return true
}

// parseEnvelope also reads the NaN and Infinity that Python servers write. Objects and arrays keep
// their true text, so arguments that hold one are still judged as they were written.
func parseEnvelope(text string) (*value.Value, error) {
	parsed, err := parseSparingly(text)
	if err == nil || err.(*value.SyntaxError).Code != "syntax" {
		return parsed, err
	}
	masked := maskNonFinite(text)
	if parsed, err = parseSparingly(masked); err == nil && len(parsed.Text) == len(trimSpace(text)) {
		unmask(parsed, text, false)
	}
	return parsed, err
}

// parseSparingly builds no tree for arguments that are past the size limit: it could take forty times their bytes.
func parseSparingly(text string) (*value.Value, error) {
	if len(text) <= limits.ArgumentBytes {
		return value.ParseLenient(text)
	}
	parsed, err := value.ParseAround(text, func(key string, _ int) bool { return key == "input" || key == "args" || key == "arguments" })
	if err == nil {
		readSmallArguments(parsed)
	}
	return parsed, err
}

func readSmallArguments(v *value.Value) {
	for i := range v.Kids {
		readSmallArguments(&v.Kids[i])
	}
	if v.Kind == value.Object && len(v.Kids) == 0 && len(v.Text) <= limits.ArgumentBytes {
		if read, err := value.ParseLenient(v.Text); err == nil {
			v.Kids = read.Kids
		}
	}
}

// maskNonFinite puts a zero of the same width for each NaN and Infinity.
func maskNonFinite(text string) string {
	masked := []byte(text)
	for i := 0; i < len(text); i++ {
		switch {
		case text[i] == '"':
			i = stringEnd(text, i) - 1
		case strings.HasPrefix(text[i:], "NaN"):
			copy(masked[i:], "0.0")
		case strings.HasPrefix(text[i:], "Infinity"):
			copy(masked[i:], "0.000000")
		}
	}
	return string(masked)
}

func unmask(v *value.Value, text string, isMember bool) {
	if v.Kind == value.Null || v.Kind == value.Bool || v.Kind == value.String {
		return
	}
	start := int(v.Offset)
	if isMember {
		start = len(text) - len(strings.TrimLeft(text[stringEnd(text, start):], ":"+jsonSpace))
	}
	original := text[start : start+len(v.Text)]
	if v.Kind == value.Number && original != v.Text {
		v.Kind = value.String // JSON has no such number
	}
	v.Text = original
	for i := range v.Kids {
		unmask(&v.Kids[i], text, v.Kind == value.Object)
	}
}
