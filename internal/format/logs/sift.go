package logs

import (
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
	walk(record, func(record *value.Value, f *format) { pieces = append(pieces, pieceOf(record, f)) })
	return pieces
}

func pieceOf(record *value.Value, f *format) Piece {
	p := Piece{Text: record.Text, Offset: int(record.Offset)}
	switch {
	case f == nil:
	case f.locate == nil && idOf(record) != nil:
		// It is compared only with the lines that have the same id, which is seldom.
		p.kind = line
		p.id = idOf(record).JSON()
	case f.locate == nil:
		p.kind = line
		p.line = marksOfLine(record)
	default:
		var s segment
		f.read(asSpan(record), &s)
		p.kind = span
		p.id, _ = f.locate(record)
		if f != &langsmith && s.isIdle() {
			p.kind = idleSpan
		}
	}
	return p
}

func (s *segment) isIdle() bool {
	return (s.kind == other || s.kind == summary) && !s.hasMessages() && s.reply.Offered == nil && s.unread == nil
}

// lineMarks say which lines a line extends, and which extend it.
type lineMarks struct {
	conversation.Links
	// before are the marks that the line before it would end in.
	before []conversation.Mark
	// setting stands for all that a later line does not repeat among its messages.
	setting conversation.Mark
	// replied marks a line that has its response, and waits one whose messages end before the model's turn.
	replied, waits bool
	// stateful marks one that repeats nothing, since the provider keeps its history.
	stateful bool
}

func marksOfLine(record *value.Value) *lineMarks {
	var s segment
	request.read(record, &s)
	replied := s.outputs != nil || s.failure != "" || s.unread != nil
	return &lineMarks{
		Links:    s.request().Links(),
		before:   s.request().Before(replied),
		setting:  s.settingMark(),
		replied:  replied,
		waits:    !replied && len(s.inputs) > 0 && s.inputs[len(s.inputs)-1].Kind != conversation.Assistant,
		stateful: s.follows != "",
	}
}

func (s *segment) settingMark() conversation.Mark {
	system, _ := conversation.Prompt(s.inputs)
	parts := []string{system, s.reply.Model}
	for _, tool := range s.reply.Offered {
		parts = append(parts, tool.Name, written(tool.Parameters))
	}
	return conversation.MarkOf(parts...)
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
