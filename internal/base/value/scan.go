package value

import (
	"fmt"
	"strings"
	"sync"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/callpact/callpact/internal/base/limits"
)

// reading is how a text is to be read.
type reading struct {
	strict   bool
	unread   func(key string, depth int) bool
	repeated string
}

// scanner builds values straight from a text, since parsing is most of what callpact does. BenchmarkParse shows it
// 1.6 to 1.8 times as fast as building them from jsontext's tokens. It only knows that a text is not JSON;
// explain says why.
type scanner struct {
	reading
	text       string
	at, values int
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
	switch {
	case s.value("", 0):
	case s.limit != nil:
		return nil, s.limit
	default:
		return nil, explain(text, how.strict)
	}
	if s.peek(); s.at < len(text) {
		return nil, &SyntaxError{"trailing", s.at, "more text follows the JSON value"}
	}
	return &s.take(0)[0], nil
}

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
	s.at = 0
	s.values = 0
	s.pending = s.pending[:0]
	s.slab = nil
	s.limit = nil
	const smallText = 2 << 10
	if len(text) <= smallText && how.unread == nil && strings.ContainsAny(text[:min(len(text), 1)], "{[") {
		// With room for the most values that it could hold, the text takes one allocation.
		s.slab = make([]Value, 1+strings.Count(text, ",")+strings.Count(text, "{")+strings.Count(text, "["))
	}
}

// peek passes over white space, and returns the next byte, or 0 at the end.
func (s *scanner) peek() byte {
	for ; s.at < len(s.text); s.at++ {
		if c := s.text[s.at]; c > ' ' || c != ' ' && c != '\n' && c != '\r' && c != '\t' {
			return c
		}
	}
	return 0
}

// take moves the pending values from that index on to where they stay.
func (s *scanner) take(first int) (kids []Value) {
	const slabValues, bytesPerValue = 128, 48
	n := len(s.pending) - first
	if n > len(s.slab) {
		s.slab = make([]Value, n+min(slabValues, (len(s.text)-s.at)/bytesPerValue))
	}
	kids, s.slab = s.slab[:n:n], s.slab[n:]
	copy(kids, s.pending[first:])
	s.pending = s.pending[:first]
	return kids
}

func (s *scanner) refuse(format string, limit int) bool {
	s.limit = &SyntaxError{"limit", s.at, fmt.Sprintf(format, limit)}
	return false
}

// value adds the next value to the pending ones.
func (s *scanner) value(key string, depth int) (ok bool) {
	s.values++
	if s.values > limits.Values {
		return s.refuse(tooManyValues, limits.Values)
	}
	c := s.peek()
	v := Value{Key: key, Offset: int32(s.at)}
	switch start := s.at; {
	case c == '"':
		v.Kind = String
		v.Text, ok = s.string(true)
	case c == '[' && depth == 1 && key == s.repeated && key != "":
		return s.repeat(key)
	case c == '[' || c == '{' && (s.unread == nil || !s.unread(key, depth)):
		return s.container(key, depth)
	default:
		ok = s.skip(0)
		v.Text = s.text[start:s.at]
		switch c {
		case '{':
			v.Kind = Object
		case 't', 'f':
			v.Kind = Bool
		case 'n':
			v.Text = ""
		default:
			v.Kind = Number
			if ok && s.strict {
				s.limit, _ = CheckNumber(v.Text, start).(*SyntaxError)
				ok = s.limit == nil
			}
		}
	}
	s.pending = append(s.pending, v)
	return ok
}

func (s *scanner) repeat(key string) bool {
	if s.last.Key == key && strings.HasPrefix(s.text[s.at:], s.last.Text) {
		s.at = s.at + len(s.last.Text)
		s.pending = append(s.pending, s.last)
		return true
	}
	unread := s.unread
	s.unread = nil // it will serve readings that want all of it
	ok := s.container(key, 1)
	s.unread = unread
	if ok {
		s.last = s.pending[len(s.pending)-1]
	}
	return ok
}

func (s *scanner) container(key string, depth int) bool {
	if s.strict && depth == limits.Depth || depth == lenientDepth {
		return s.refuse("nesting is deeper than the limit of %d levels", limits.Depth)
	}
	start := s.at
	first := len(s.pending)
	kind := Array
	closing := s.text[start] + 2 // in ASCII, for both kinds of bracket
	if closing == '}' {
		kind = Object
	}
	var keys map[string]bool
	for more, ok := s.open(closing), true; more; {
		if kind == Array && !s.value("", depth+1) || kind == Object && !s.member(first, depth+1, &keys) {
			return false
		}
		more, ok = s.next(closing)
		if !ok {
			return false
		}
	}
	kids := s.take(first)
	s.pending = append(s.pending, Value{kind, int32(start), key, s.text[start:s.at], kids})
	return true
}

// open passes an opening bracket, and reports whether anything stands before the closing one.
func (s *scanner) open(closing byte) (more bool) {
	s.at++
	more = s.peek() != closing
	if !more {
		s.at++
	}
	return more
}

// next passes a comma or the closing bracket.
func (s *scanner) next(closing byte) (more, ok bool) {
	c := s.peek()
	ok = c == ',' || c == closing
	if ok {
		s.at++
	}
	return c == ',', ok
}

// key passes a member's name and its colon.
func (s *scanner) key(wanted bool) (key string, offset int, ok bool) {
	if s.peek() != '"' {
		return "", 0, false
	}
	offset = s.at
	key, ok = s.string(wanted)
	if !ok || s.peek() != ':' {
		return "", 0, false
	}
	s.at++
	return key, offset, true
}

func (s *scanner) member(first, depth int, keys *map[string]bool) bool {
	key, offset, ok := s.key(true)
	if !ok || s.strict && isDuplicate(key, s.pending[first:], keys) || !s.value(key, depth) {
		return false
	}
	s.pending[len(s.pending)-1].Offset = int32(offset)
	return true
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

// skip checks the next value, and builds nothing.
func (s *scanner) skip(depth int) (ok bool) {
	const deepest = 10_000 // the library's own limit
	switch c := s.peek(); c {
	case '"':
		_, ok = s.string(false)
		return ok
	case '{', '[':
		ok = depth < deepest
		for more := s.open(c + 2); more && ok; {
			if c == '{' {
				_, _, ok = s.key(false)
			}
			ok = ok && s.skip(depth+1)
			if ok {
				more, ok = s.next(c + 2)
			}
		}
		return ok
	case 't':
		return s.word("true")
	case 'f':
		return s.word("false")
	case 'n':
		return s.word("null")
	}
	s.word("-")
	ok = s.word("0") || s.digits()
	if ok && s.word(".") {
		ok = s.digits()
	}
	if ok && (s.word("e") || s.word("E")) {
		_ = s.word("+") || s.word("-")
		ok = s.digits()
	}
	return ok
}

func (s *scanner) word(word string) (found bool) {
	found = strings.HasPrefix(s.text[s.at:], word)
	if found {
		s.at += len(word)
	}
	return found
}

func (s *scanner) digits() bool {
	start := s.at
	for s.at < len(s.text) && s.text[s.at]-'0' <= 9 {
		s.at++
	}
	return s.at > start
}
