package value

import (
	"errors"
	"fmt"
	"strings"
	"sync"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/callpact/callpact/internal/base/limits"
)

// reading is how a text is to be read.
type reading struct {
	strict, unexplained bool
	unread              func(key string, depth int) bool
	repeated            string
}

// scanner builds values straight from a text, since parsing is most of what callpact does. BenchmarkParse shows it
// 1.6 to 1.8 times as fast as building them from jsontext's tokens. It only knows that a text is not JSON;
// explain says why.
type scanner struct {
	reading
	text   string
	values int
	// pending are the kids of the containers that are still open, and slab is room for those that have closed.
	pending, slab []Value
	unescaped     []byte
	limit         *SyntaxError
	// last is the repeated member of an earlier record.
	last Value
}

var scanners = sync.Pool{New: func() any { return new(scanner) }}

func parse(text string, how reading) (*Value, error) {
	s := scanners.Get().(*scanner)
	if len(text) < 1<<20 { // a large text's buffers are not kept
		defer scanners.Put(s)
	}
	if how.holdsTooMany(text) {
		return nil, &SyntaxError{"limit", 0, fmt.Sprintf(tooManyValues, limits.Values)}
	}
	s.start(text, how)
	start := skipSpace(text, 0)
	end := skipSpace(text, s.value("", start, start, 0))
	switch {
	case s.limit != nil:
		return nil, s.limit
	case end == failed && how.unexplained:
		return nil, errUnexplained
	case end == failed:
		return nil, explain(text, how.strict)
	case end < len(text):
		return nil, &SyntaxError{"trailing", end, "more text follows the JSON value"}
	}
	return &s.take(0, end)[0], nil
}

var errUnexplained = errors.New("not JSON")

const tooManyValues = "the JSON holds more than the limit of %d values"

// holdsTooMany counts a large text's values without building them, which would take far more memory than the text.
func (how reading) holdsTooMany(text string) bool {
	if len(text) < limits.Values ||
		strings.Count(text, ",")+strings.Count(text, "[")+strings.Count(text, "{") < limits.Values {
		return false
	}
	decoder := jsontext.NewDecoder(
		strings.NewReader(text),
		jsontext.AllowDuplicateNames(true),
		jsontext.AllowInvalidUTF8(true),
	)
	for values := 0; values <= limits.Values; values++ {
		key, err := "", error(nil)
		for kind := decoder.PeekKind(); err == nil && (kind == '}' || kind == ']'); kind = decoder.PeekKind() {
			_, err = decoder.ReadToken()
		}
		if kind, _ := decoder.StackIndex(decoder.StackDepth()); kind == '{' {
			name, _ := decoder.ReadToken()
			key = name.String()
		}
		if decoder.PeekKind() == '{' && how.unread != nil && how.unread(key, decoder.StackDepth()) {
			err = decoder.SkipValue()
		} else {
			_, err = decoder.ReadToken()
		}
		if err != nil {
			return false
		}
	}
	return true
}

// start readies a scanner from the pool, which keeps its buffers.
func (s *scanner) start(text string, how reading) {
	s.reading = how
	s.text = text
	s.values = 0
	s.pending = s.pending[:0]
	s.slab = nil
	s.limit = nil
	const smallText = 8 << 10
	if opening := byteAt(text, 0); len(text) <= smallText && how.unread == nil && (opening == '{' || opening == '[') {
		// With room for the most values that it could hold, the text takes one allocation.
		s.slab = make([]Value, 1+strings.Count(text, ",")+strings.Count(text, "{")+strings.Count(text, "["))
	}
}

// take moves the pending values from that index on to where they stay. The text has been read up to an offset.
func (s *scanner) take(first, read int) (kids []Value) {
	const slabValues, bytesPerValue = 128, 48
	n := len(s.pending) - first
	if n > len(s.slab) {
		s.slab = make([]Value, n+min(slabValues, (len(s.text)-read)/bytesPerValue))
	}
	kids, s.slab = s.slab[:n:n], s.slab[n:]
	copy(kids, s.pending[first:])
	s.pending = s.pending[:first]
	return kids
}

func (s *scanner) refuse(at int, format string, limit int) int {
	s.limit = &SyntaxError{"limit", at, fmt.Sprintf(format, limit)}
	return failed
}

// add sets the fields one by one, since a whole Value would first be built apart and then copied.
func (s *scanner) add(kind Kind, offset int, key, text string, kids []Value) {
	n := len(s.pending)
	if n == cap(s.pending) {
		s.pending = append(s.pending, Value{})
	}
	s.pending = s.pending[:n+1]
	v := &s.pending[n]
	v.Kind = kind
	v.Offset = int32(offset)
	v.Key = key
	v.Text = text
	v.Kids = kids
}

// value adds a value to the pending ones. A member has a key, and an offset that is its key's.
func (s *scanner) value(key string, offset, at, depth int) (end int) {
	s.values++
	if s.values > limits.Values {
		return s.refuse(at, tooManyValues, limits.Values)
	}
	opening := byteAt(s.text, at)
	switch {
	case opening == '"':
		contents, end := s.string(at)
		s.add(String, offset, key, contents, nil)
		return end
	case opening == '[' && depth == 1 && key == s.repeated && key != "":
		return s.repeat(key, offset, at)
	case opening == '[' || opening == '{' && (s.unread == nil || !s.unread(key, depth)):
		return s.container(key, offset, at, depth)
	}
	end = skip(s.text, at, 0)
	if end == failed {
		return failed
	}
	kind := Number
	literal := s.text[at:end]
	switch opening {
	case '{':
		kind = Object
	case 't', 'f':
		kind = Bool
	case 'n':
		kind = Null
		literal = ""
	}
	if kind == Number && s.strict {
		if err := CheckNumber(literal, at); err != nil {
			s.limit = err.(*SyntaxError)
			return failed
		}
	}
	s.add(kind, offset, key, literal, nil)
	return end
}

func (s *scanner) repeat(key string, offset, at int) (end int) {
	if s.last.Key == key && strings.HasPrefix(s.text[at:], s.last.Text) {
		s.add(Array, offset, key, s.last.Text, s.last.Kids)
		return at + len(s.last.Text)
	}
	unread := s.unread
	s.unread = nil // it will serve readings that want all of it
	end = s.container(key, offset, at, 1)
	s.unread = unread
	if end != failed {
		s.last = s.pending[len(s.pending)-1]
	}
	return end
}

func (s *scanner) container(key string, offset, start, depth int) (end int) {
	if s.strict && depth == limits.Depth || depth == lenientDepth {
		return s.refuse(start, "nesting is deeper than the limit of %d levels", limits.Depth)
	}
	first := len(s.pending)
	kind := Array
	if s.text[start] == '{' {
		kind = Object
	}
	end = s.kids(start, depth+1)
	if end != failed {
		s.add(kind, offset, key, s.text[start:end], s.take(first, end))
	}
	return end
}

// kids adds the elements or the members of a container to the pending values.
func (s *scanner) kids(start, depth int) (end int) {
	text := s.text
	closer := closerOf(text[start])
	at := skipSpace(text, start+1)
	if byteAt(text, at) == closer {
		return at + 1
	}
	first := len(s.pending)
	var keys map[string]bool
	for {
		key := ""
		offset := at
		if closer == '}' {
			if byteAt(text, at) != '"' {
				return failed
			}
			key, at = s.string(at)
			at = skipColon(text, at)
			if at == failed || s.strict && isDuplicate(key, s.pending[first:], &keys) {
				return failed
			}
		}
		at = skipSpace(text, s.value(key, offset, at, depth))
		switch byteAt(text, at) {
		case ',':
			at = skipSpace(text, at+1)
		case closer:
			return at + 1
		default:
			return failed
		}
	}
}

// isDuplicate searches a few members, and keeps a set of the keys of many.
func isDuplicate(key string, earlier []Value, keys *map[string]bool) bool {
	const few = 32
	if len(earlier) < few {
		for i := range earlier {
			if earlier[i].Key == key {
				return true
			}
		}
		return false
	}
	if *keys == nil {
		*keys = map[string]bool{}
	}
	for _, member := range earlier[len(*keys):] {
		(*keys)[member.Key] = true
	}
	return (*keys)[key]
}
