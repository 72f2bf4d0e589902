package logs

import (
	"slices"

	"github.com/callpact/callpact/internal/base/source"
	"github.com/callpact/callpact/internal/base/value"
	"github.com/callpact/callpact/internal/conversation"
)

// Piece is a record of a log, with what is needed to find the others of its conversation.
type Piece struct {
	// Text is the record's bytes, and Offset where they start in what was sifted.
	Text   string
	Offset int
	// Place is for the caller to fill in.
	Place source.Place

	kind pieceKind
	// id is a line's own, or a span's trace.
	id   string
	line *lineMarks
}

type pieceKind uint8

const (
	unknown pieceKind = iota
	line
	span
	// idleSpan is about neither a model nor a tool.
	idleSpan
	// message is one of a list that has a record for each.
	message
)

// Unknown reports whether the piece stands among records of a known format, and is in none itself.
func (p Piece) Unknown() bool { return p.kind == unknown }

// Idle reports whether the piece has nothing to say of a conversation.
func (p Piece) Idle() bool { return p.kind == idleSpan }

// Sift returns the pieces in a record, or none if it is in no known format. It is safe for many goroutines.
func Sift(record *value.Value) (pieces []Piece) {
	if isMessage(record) {
		return []Piece{{Text: record.Text, Offset: int(record.Offset), kind: message}}
	}
	walk(record, func(record *value.Value, f *format) {
		p := Piece{Text: record.Text, Offset: int(record.Offset)}
		switch {
		case f == nil:
		case f.locate == nil:
			// A line with an id is compared only with those that have the same, which is seldom.
			if p.kind = line; idOf(record) != nil {
				p.id = idOf(record).JSON()
			} else {
				p.line = marksOfLine(record)
			}
		default:
			var s step
			f.read(asSpan(record), &s)
			p.kind = span
			if p.id, _ = f.locate(record); f != &langsmith && s.isIdle() {
				p.kind = idleSpan
			}
		}
		pieces = append(pieces, p)
	})
	return pieces
}

func (s *step) isIdle() bool {
	return (s.kind == other || s.kind == summary) && !s.hasMessages() && s.reply.Offered == nil && s.unread == nil
}

// lineMarks say which lines a line extends, and which extend it.
type lineMarks struct {
	// starts are the marks of its messages and its reply, without repeats. The last is the whole line's.
	starts []mark
	// inputs counts those of them that are its request's.
	inputs int
	// before are the marks of the request that its last earlier reply answered, without that reply and with it.
	before []mark
	// response and follows are the marks of a stateful protocol's ids, or 0.
	response, follows mark
	// setting stands for all that a later line does not repeat among its messages.
	setting mark
	// replied marks a line that has its response, and waits one whose messages end before the model's turn.
	replied, waits bool
}

func marksOfLine(record *value.Value) *lineMarks {
	var s step
	request.read(record, &s)
	distinct := func(events []conversation.Event) []mark {
		return slices.DeleteFunc(slices.Compact(marksOf(events)), func(m mark) bool { return m == noMessages })
	}
	m := &lineMarks{starts: distinct(s.inputs), replied: s.outputs != nil || s.failure != "" || s.unread != nil}
	if m.inputs = len(m.starts); s.outputs != nil {
		m.starts = distinct(slices.Concat(s.inputs, joined(s.outputs)))
	}
	for i, e := range slices.Backward(s.inputs) {
		if e.Kind == conversation.Assistant && (i < len(s.inputs)-1 || m.replied) {
			marks := marksOf(s.inputs[:i+1])
			m.before = slices.Clone(marks[max(0, i-1):])
			break
		}
	}
	m.waits = !m.replied && len(s.inputs) > 0 && s.inputs[len(s.inputs)-1].Kind != conversation.Assistant
	if s.response != "" {
		m.response = markOf("response", s.response)
	}
	if s.follows != "" {
		m.follows = markOf("response", s.follows)
	}
	setting, _ := conversation.Prompt(s.inputs)
	setting += s.reply.Model
	for _, tool := range s.reply.Offered {
		if setting += tool.Name; tool.Parameters != nil {
			setting += tool.Parameters.JSON()
		}
	}
	m.setting = markOf("setting", setting)
	return m
}

func (p *Piece) marks() *lineMarks {
	if p.line == nil {
		record, _ := value.ParseLenient(p.Text) // it was sifted, so it parses
		p.line = marksOfLine(record)
	}
	return p.line
}

// IsLine reports whether a record is a request or a list of messages by itself, and no span.
func IsLine(record *value.Value) bool { return formatOf(record) == &request && !isMessage(record) }
