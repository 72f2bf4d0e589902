package value

import (
	"errors"
	"fmt"
	"strings"
	"sync"

	"github.com/callpact/callpact/internal/base/limits"
)

// reading is how a text is to be read.
type reading struct {
	strict, unexplained bool
	unread              func(key string, depth int) bool
	repeated            string
}

// scanner notes where a text's values are, so that they can then be built in one allocation. Parsing is most of what
// callpact does, and BenchmarkParse sets this beside building values from jsontext's tokens. It only knows that a text
// is not JSON; explain says why.
type scanner struct {
	reading
	text string
	// tokens has one for each value, with a container before its kids.
	tokens []token
	// unescaped holds the strings that differ from how they are written.
	unescaped []byte
	limit     *SyntaxError
	// last is the repeated member of an earlier record, and isDue says that this record's is to take its place.
	last  Value
	isDue bool
}

// token is a value that is still to be built.
type token struct {
	kind Kind
	// isLast marks a repeated member that is the same as the scanner's last.
	isLast       bool
	offset, kids int32
	key, text    span
}

// span is a part of the text or, past its length, of the unescaped strings.
type span struct{ start, end int32 }

func spanOf(start, end int) span { return span{int32(start), int32(end)} }

var scanners = sync.Pool{New: func() any { return new(scanner) }}

func parse(text string, how reading) (*Value, error) {
	if how.holdsTooMany(text) {
		return nil, &SyntaxError{"limit", 0, fmt.Sprintf(tooManyValues, limits.Values)}
	}
	s := scanners.Get().(*scanner)
	s.start(text, how)
	v, err := s.whole()
	s.text = ""
	if len(text) < 1<<20 { // a large text's buffers are not kept
		scanners.Put(s)
	}
	return v, err
}

// start readies a scanner from the pool, which keeps its buffers.
func (s *scanner) start(text string, how reading) {
	s.reading = how
	s.text = text
	s.tokens = s.tokens[:0]
	s.unescaped = s.unescaped[:0]
	s.limit = nil
	s.isDue = false
}

func (s *scanner) whole() (*Value, error) {
	start := skipSpace(s.text, 0)
	end := skipSpace(s.text, s.value(span{}, start, start, 0))
	if end == failed {
		return nil, s.fault()
	}
	root, hasDuplicate := s.build()
	switch {
	case hasDuplicate:
		return nil, s.fault()
	case end < len(s.text):
		return nil, &SyntaxError{"trailing", end, "more text follows the JSON value"}
	case s.isDue:
		s.last = *root.Get(s.repeated)
	}
	return root, nil
}

var errUnexplained = errors.New("not JSON")

// fault returns the first thing that is wrong with the text.
func (s *scanner) fault() error {
	switch {
	case s.unexplained:
		return errUnexplained
	case s.limit == nil:
		return explain(s.text, s.strict)
	}
	// Duplicates are found only as values are built.
	if earlier := explain(s.text[:s.limit.Offset], s.strict); earlier.Code == "duplicate_key" {
		return earlier
	}
	return s.limit
}

func (s *scanner) refuse(at int, format string, limit int) int {
	s.limit = &SyntaxError{"limit", at, fmt.Sprintf(format, limit)}
	return failed
}

func (s *scanner) add(kind Kind, offset int, key, text span) {
	s.tokens = append(s.tokens, token{kind: kind, offset: int32(offset), key: key, text: text})
}

// keyIn returns a key before the values are built.
func (s *scanner) keyIn(key span) string {
	if past := int32(len(s.text)); key.end > past {
		return string(s.unescaped[key.start-past : key.end-past])
	}
	return s.text[key.start:key.end]
}

// value adds a value's tokens. A member has a key, and an offset that is its key's.
func (s *scanner) value(key span, offset, at, depth int) (end int) {
	opening := byteAt(s.text, at)
	switch {
	case opening == '"':
		contents, end := s.string(at)
		s.add(String, offset, key, contents)
		return end
	case opening == '[' && depth == 1 && s.repeated != "" && s.keyIn(key) == s.repeated:
		return s.repeat(key, offset, at)
	case opening == '[' || opening == '{' && (s.unread == nil || !s.unread(s.keyIn(key), depth)):
		return s.container(key, offset, at, depth)
	}
	end = skip(s.text, at, 0)
	if end == failed {
		return failed
	}
	switch opening {
	case '{':
		s.add(Object, offset, key, spanOf(at, end))
	case 't', 'f':
		s.add(Bool, offset, key, spanOf(at, end))
	case 'n':
		s.add(Null, offset, key, span{})
	default:
		return s.number(key, offset, at, end)
	}
	return end
}

func (s *scanner) number(key span, offset, start, end int) int {
	if s.strict {
		if err := CheckNumber(s.text[start:end], start); err != nil {
			s.limit = err.(*SyntaxError)
			return failed
		}
	}
	s.add(Number, offset, key, spanOf(start, end))
	return end
}

func (s *scanner) repeat(key span, offset, at int) (end int) {
	if s.last.Kind == Array && strings.HasPrefix(s.text[at:], s.last.Text) {
		end = at + len(s.last.Text)
		s.add(Array, offset, key, spanOf(at, end))
		s.tokens[len(s.tokens)-1].isLast = true
		return end
	}
	s.isDue = true
	unread := s.unread
	s.unread = nil // it will serve readings that want all of it
	end = s.container(key, offset, at, 1)
	s.unread = unread
	return end
}

func (s *scanner) container(key span, offset, start, depth int) (end int) {
	if s.strict && depth == limits.Depth || depth == lenientDepth {
		return s.refuse(start, "nesting is deeper than the limit of %d levels", limits.Depth)
	}
	kind := Array
	if s.text[start] == '{' {
		kind = Object
	}
	own := len(s.tokens)
	s.add(kind, offset, key, span{})
	count, end := s.kids(start, depth+1)
	s.tokens[own].kids = count
	s.tokens[own].text = spanOf(start, end)
	return end
}

// kids adds the elements or the members of a container.
func (s *scanner) kids(start, depth int) (count int32, end int) {
	text := s.text
	closer := closerOf(text[start])
	at := skipSpace(text, start+1)
	if byteAt(text, at) == closer {
		return 0, at + 1
	}
	for count = 1; ; count++ {
		var key span
		offset := at
		if closer == '}' {
			if byteAt(text, at) != '"' {
				return 0, failed
			}
			key, at = s.string(at)
			at = skipColon(text, at)
		}
		if len(s.tokens) == limits.Values && at != failed {
			return 0, s.refuse(at, tooManyValues, limits.Values)
		}
		at = skipSpace(text, s.value(key, offset, at, depth))
		switch byteAt(text, at) {
		case ',':
			at = skipSpace(text, at+1)
		case closer:
			return count, at + 1
		default:
			return 0, failed
		}
	}
}
