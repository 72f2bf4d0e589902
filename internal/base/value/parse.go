package value

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"strconv"
	"strings"
	"sync"
	"unicode/utf8"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/callpact/callpact/internal/base/limits"
)

// SyntaxError says why a text is not one JSON value.
type SyntaxError struct {
	// Code is syntax, truncated, trailing, duplicate_key, unicode or limit.
	Code    string
	Offset  int
	Message string
}

func (e *SyntaxError) Error() string { return e.Message }

// Parse reads exactly one strict JSON value: no duplicate keys, no lone surrogates, nothing past
// a limit. Its error is a *SyntaxError. The result shares the text's memory.
func Parse(text string) (*Value, error) { return parse(text, true, nil) }

// ParseLenient reads a server's envelope, where a model's mistake may be embedded. It lets through
// what Parse refuses in well-formed JSON; pass a part's Text to Parse to judge that part.
func ParseLenient(text string) (*Value, error) { return ParseAround(text, nil) }

// ParseAround is ParseLenient, but the objects under the keys that unread picks, at that depth
// below the root, are only checked: they get their Text and no Kids.
func ParseAround(text string, unread func(key string, depth int) bool) (*Value, error) {
	v, err := parse(text, false, unread)
	if err == nil || err.(*SyntaxError).Code == "truncated" {
		return v, err
	}
	if flat := flattenBelow(text, lenientDepth); len(flat) < len(text) {
		return parse(flat, false, unread)
	}
	return nil, err
}

// MustParse is Parse for a text that the program itself holds.
func MustParse(text string) *Value {
	v, err := Parse(text)
	if err != nil {
		panic(fmt.Sprintf("value: %v in %s", err, text))
	}
	return v
}

// lenientDepth leaves room for an envelope around a value that is too deep for Parse.
const lenientDepth = 4 * limits.Depth

type parser struct {
	decoder jsontext.Decoder
	buffer  bytes.Buffer
	text    string
	strict  bool
	values  int
	unread  func(key string, depth int) bool
	pending []Value // the kids of the containers that are still open
	// slab is room for a small text's values, so that it takes one allocation.
	slab []Value
}

var parsers = sync.Pool{New: func() any { return new(parser) }}

var lenient = []jsontext.Options{jsontext.AllowDuplicateNames(true), jsontext.AllowInvalidUTF8(true)}

func parse(text string, strict bool, unread func(string, int) bool) (*Value, error) {
	const slabText = 2 << 10
	p := parsers.Get().(*parser)
	if len(text) < 1<<20 { // a large text's buffers are not kept
		defer parsers.Put(p)
	}
	p.text, p.strict, p.unread, p.pending, p.slab, p.values = text, strict, unread, p.pending[:0], nil, 0
	if len(text) <= slabText && unread == nil {
		p.slab = make([]Value, 1+strings.Count(text, ",")+strings.Count(text, "{")+strings.Count(text, "["))
	}
	p.buffer.Reset()
	p.buffer.WriteString(text)
	if strict {
		p.decoder.Reset(&p.buffer)
	} else {
		p.decoder.Reset(&p.buffer, lenient...)
	}
	if err := p.read("", 0); err != nil {
		return nil, explain(err, text)
	}
	if rest := strings.TrimLeft(text[p.decoder.InputOffset():], " \t\r\n"); rest != "" {
		return nil, &SyntaxError{"trailing", len(text) - len(rest), "more text follows the JSON value"}
	}
	return &p.take(0)[0], nil
}

// take moves the pending values from that index on to where they stay.
func (p *parser) take(first int) (kids []Value) {
	if n := len(p.pending) - first; n <= len(p.slab) {
		kids, p.slab = p.slab[:n:n], p.slab[n:]
	} else {
		kids = make([]Value, n)
	}
	copy(kids, p.pending[first:])
	p.pending = p.pending[:first]
	return kids
}

// read adds the next value to the pending ones.
func (p *parser) read(key string, depth int) error {
	if p.values++; p.values > limits.Values {
		return &SyntaxError{"limit", int(p.decoder.InputOffset()), fmt.Sprintf("the JSON holds more than the limit of %d values", limits.Values)}
	}
	kind := p.decoder.PeekKind()
	if kind == '[' || kind == '{' && (p.unread == nil || !p.unread(key, depth)) {
		return p.readContainer(key, kind == '{', depth)
	}
	literal, offset, err := p.readLiteral()
	if err != nil {
		return err
	}
	v := Value{Key: key, Offset: int32(offset), Text: literal}
	switch kind {
	case '"':
		v.Kind, v.Text = String, p.unquote(literal)
	case 't', 'f':
		v.Kind = Bool
	case '{':
		v.Kind = Object
	case '0':
		if v.Kind = Number; p.strict {
			err = CheckNumber(literal, offset)
		}
	default:
		v.Text = ""
	}
	p.pending = append(p.pending, v)
	return err
}

func (p *parser) readLiteral() (literal string, offset int, err error) {
	raw, err := p.decoder.ReadValue()
	if err != nil {
		return "", 0, err
	}
	end := int(p.decoder.InputOffset())
	return p.text[end-len(raw) : end], end - len(raw), nil
}

func (p *parser) unquote(literal string) string {
	if strings.IndexByte(literal, '\\') < 0 && (p.strict || utf8.ValidString(literal)) {
		return literal[1 : len(literal)-1]
	}
	// Only a lenient read gets here with bad Unicode, and the replacement character serves it.
	text, _ := jsontext.AppendUnquote(make([]byte, 0, len(literal)), literal)
	return string(text)
}

func (p *parser) readContainer(key string, isObject bool, depth int) error {
	if _, err := p.decoder.ReadToken(); err != nil {
		return err
	}
	start, first := int(p.decoder.InputOffset())-1, len(p.pending)
	if p.strict && depth == limits.Depth || depth == lenientDepth {
		return &SyntaxError{"limit", start, fmt.Sprintf("nesting is deeper than the limit of %d levels", limits.Depth)}
	}
	kind, readKid := Array, (*parser).readElement
	if isObject {
		kind, readKid = Object, (*parser).readMember
	}
	for next := p.decoder.PeekKind(); next != '}' && next != ']'; next = p.decoder.PeekKind() {
		if err := readKid(p, depth+1); err != nil {
			return err
		}
	}
	if _, err := p.decoder.ReadToken(); err != nil {
		return err
	}
	kids := p.take(first)
	p.pending = append(p.pending, Value{kind, int32(start), key, p.text[start:p.decoder.InputOffset()], kids})
	return nil
}

func (p *parser) readElement(depth int) error { return p.read("", depth) }

func (p *parser) readMember(depth int) error {
	literal, offset, err := p.readLiteral()
	if err == nil {
		err = p.read(p.unquote(literal), depth)
	}
	if err == nil {
		p.pending[len(p.pending)-1].Offset = int32(offset)
	}
	return err
}

// CheckNumber refuses a number literal, found at that offset, that is past a limit.
func CheckNumber(literal string, offset int) error {
	if len(literal) > limits.NumberLength {
		return &SyntaxError{"limit", offset, fmt.Sprintf("a number is longer than the limit of %d characters", limits.NumberLength)}
	}
	if e := strings.IndexAny(literal, "eE"); e >= 0 {
		if power, err := strconv.Atoi(literal[e+1:]); err != nil || power > limits.Exponent || power < -limits.Exponent {
			return &SyntaxError{"limit", offset, fmt.Sprintf("the exponent of %s is past the limit of ±%d", Shorten(literal, 40), limits.Exponent)}
		}
	}
	return nil
}

// explain gives the decoder's error a code and words that are the same in every run.
func explain(err error, text string) *SyntaxError {
	if own, ok := errors.AsType[*SyntaxError](err); ok {
		return own
	}
	cause, ok := errors.AsType[*jsontext.SyntacticError](err)
	if !ok || errors.Is(err, io.ErrUnexpectedEOF) {
		return &SyntaxError{"truncated", len(text), "the JSON ends before it is complete"}
	}
	offset, message := int(cause.ByteOffset), cause.Err.Error()
	switch {
	case errors.Is(err, jsontext.ErrDuplicateName):
		return &SyntaxError{"duplicate_key", offset, "the key " + Shorten(Quote(cause.JSONPointer.LastToken()), 80) + " appears twice"}
	case strings.Contains(message, "surrogate") || strings.Contains(message, "UTF-8"):
		return &SyntaxError{"unicode", offset, "a string is not valid Unicode"}
	}
	return &SyntaxError{"syntax", offset, message}
}

// flattenBelow replaces each container that is nested deeper than depth with 0.
func flattenBelow(text string, depth int) string {
	var out strings.Builder
	level, inString, escaped := 0, false, false
	for i := range len(text) {
		c, hidden := text[i], level > depth
		switch {
		case escaped:
			escaped = false
		case inString:
			escaped, inString = c == '\\', c != '"'
		case c == '"':
			inString = true
		case c == '[' || c == '{':
			if level++; level == depth+1 {
				c = '0'
			}
		case c == ']' || c == '}':
			level--
		}
		if !hidden {
			out.WriteByte(c)
		}
	}
	return out.String()
}
