package logs

import (
	"cmp"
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
	id string
	// session is the conversation that it names, if any.
	session string
	line    *lineMarks
	// isExchange marks a line that is one request, and not a conversation's whole messages.
	isExchange bool
	// awaited marks a line with an id, for whose verdict a program may be waiting.
	awaited bool
	// opens marks an entry that begins a conversation, and speaks one that is a part of it.
	opens, speaks bool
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
	// entry is a line of a coding agent's log. Its id names the sub-agent, if any.
	entry
	// whole is all of a conversation.
	whole
	// These are the two halves of one exchange.
	batchRequest
	batchAnswer
)

// Unknown reports whether the piece stands among records of a known format, and is in none itself.
func (p Piece) Unknown() bool { return p.kind == unknown }

// Idle reports whether the piece has nothing to say of a conversation.
func (p Piece) Idle() bool { return p.kind == idleSpan || p.kind == entry && !p.speaks }

// Sift returns the pieces in a record, or none if it is in no known format. It is safe for many goroutines.
func Sift(record *value.Value) (pieces []Piece) {
	if isMessage(record) {
		return []Piece{messagePiece(record)}
	}
	isOtherSession := func(item value.Value) bool { return sessionOf(&item) != sessionOf(record.At(0)) }
	if IsMessageList(record) && slices.ContainsFunc(record.Kids, isOtherSession) {
		for i := range record.Kids {
			pieces = append(pieces, messagePiece(&record.Kids[i]))
		}
		return pieces
	}
	var visit visitor
	visit = func(record *value.Value, f *format, session string) {
		p := pieceOf(record, f)
		p.session = cmp.Or(p.session, session)
		pieces = append(pieces, p)
		if f != nil && f.within != "" {
			walkList(record.Get(f.within).Items(), "", visit)
		}
	}
	if walk(record, "", visit) {
		return pieces
	}
	return entryPiece(record)
}

// entryPiece returns the piece that a line of a coding agent's log is, or nil.
func entryPiece(line *value.Value) []Piece {
	var p Piece
	switch {
	case isCodexLine(line):
		p = codexPiece(line)
	case isClaudeLine(line):
		p = claudePiece(line)
	default:
		return nil
	}
	p.Text = line.Text
	p.Offset = int(line.Offset)
	return []Piece{p}
}

func messagePiece(record *value.Value) Piece {
	return Piece{Text: record.Text, Offset: int(record.Offset), kind: message, session: sessionOf(record)}
}

func pieceOf(record *value.Value, f *format) Piece {
	p := Piece{Text: record.Text, Offset: int(record.Offset)}
	switch {
	case f == nil:
	case f.isWhole:
		p.kind = cmp.Or(halfOf(record), whole)
		p.id = written(record.Get("custom_id"))
	case f.locate == nil:
		p.kind = line
		p.session = sessionOfLine(record)
		p.isExchange = isExchange(record)
		if id := conversationID(record); id != nil {
			p.id = id.JSON()
		}
		// One with an id is compared only with the lines that have the same, which is seldom.
		if p.id == "" && p.session == "" {
			p.line = marksOfLine(record)
		}
		p.awaited = idOf(record) != nil
	default:
		var s segment
		f.read(asSpan(record), &s)
		p.kind = span
		p.id, _ = f.locate(record)
		p.session = s.session
		if f != &langsmith && s.isIdle() {
			p.kind = idleSpan
		}
	}
	return p
}

// scope keeps lines apart, whatever they say.
func (p *Piece) scope() string {
	if p.session != "" {
		return "session " + p.session
	}
	return p.id
}

func (s *segment) isIdle() bool {
	return (s.kind == other || s.kind == summary) && !s.hasMessages() && s.reply.Offered == nil && s.unread == nil &&
		s.glimpses == nil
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
	// opens marks one that has no reply among its messages, and start stands for the user's first words.
	opens bool
	start conversation.Mark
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
		stateful: s.stateful,
		opens:    !s.stateful && !slices.ContainsFunc(s.inputs, isReply),
		start:    s.startMark(),
	}
}

func (s *segment) startMark() conversation.Mark {
	_, user := conversation.Prompt(s.inputs)
	return conversation.MarkOf(user)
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
