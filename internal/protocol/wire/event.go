package wire

import (
	"strings"

	"github.com/callpact/callpact/internal/base/value"
)

// serverEvent gathers the lines of one server-sent event.
type serverEvent struct {
	data             []string
	isError, hasData bool
}

// addLine reports false, and takes nothing, if the line starts another event.
func (e *serverEvent) addLine(line string) bool {
	switch field, rest, _ := strings.Cut(line, ":"); field {
	case "data":
		e.data = append(e.data, rest)
		e.hasData = true
	case "error": // llama.cpp's own field
		if len(e.data) > 0 {
			return false
		}
		e.data = append(e.data, rest)
		e.isError = true
	case "event":
		e.isError = e.isError || TrimSpace(rest) == "error"
	case "", "id", "retry":
	default:
		e.data = append(e.data, line)
	}
	return true
}

// packet reads the event's JSON values, of which it has several if blank lines were left out.
func (e *serverEvent) packet() Packet {
	packet := Packet{Streamed: e.hasData}
	data := TrimSpace(strings.Join(e.data, "\n"))
	if !e.isError && strings.HasPrefix(data, "{") && packet.add(data) {
		return packet
	}
	for data != "" && !packet.Damaged {
		data = SkipSpace(packet.addFirst(data, e.isError))
	}
	return packet
}

// addFirst takes what an event's data starts with, and returns the rest.
func (p *Packet) addFirst(data string, isError bool) string {
	if rest, done := strings.CutPrefix(data, "[DONE]"); done {
		p.Done = true
		return rest
	}
	if !opensContainer(data) && isError {
		p.Events = append(p.Events, *value.NewObject("error", ValidUnicode(data)))
		return ""
	}
	if !opensContainer(data) {
		p.Skipped = true
		_, rest, _ := strings.Cut(data, "\n")
		return rest
	}
	end := new(Nesting).Feed(data)
	p.Damaged = !p.add(data[:end])
	if isError && !p.Damaged && len(p.Events) > 0 && SkipSpace(data[end:]) == "" {
		if last := &p.Events[len(p.Events)-1]; ErrorIn(last) == nil {
			*last = *value.NewObject("error", last)
		}
	}
	return data[end:]
}

// add takes a text if it is exactly one object, or one array of them.
func (p *Packet) add(text string) bool {
	parsed, err := ParseEnvelope(text)
	switch {
	case err != nil:
		return false
	case parsed.Kind == value.Array:
		p.Events = append(p.Events, parsed.Kids...)
		p.Streamed = true
	default:
		p.Events = append(p.Events, *parsed)
	}
	return true
}
