package value

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"
	"sync"
	"unicode/utf8"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/callpact/callpact/internal/limits"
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
func Parse(text string) (*Value, error) { return parse(text, true) }

// ParseLenient reads a server's envelope, where a model's mistake may be embedded. It lets through
// what Parse refuses in well-formed JSON; pass a part's Text to Parse to judge that part.
func ParseLenient(text string) (*Value, error) {
	v, err := parse(text, false)
	if err != nil && err.(*SyntaxError).Code == "limit" {
		return parse(flattenBelow(text, lenientDepth), false)
	}
	return v, err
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
	pending []Value // the kids of the containers that are still open
}

var parsers = sync.Pool{New: func() any { return new(parser) }}

var lenient = []jsontext.Options{jsontext.AllowDuplicateNames(true), jsontext.AllowInvalidUTF8(true)}

func parse(text string, strict bool) (*Value, error) {
	p := parsers.Get().(*parser)
	defer parsers.Put(p)
	p.text, p.strict, p.pending = text, strict, p.pending[:0]
	p.buffer.Reset()
	p.buffer.WriteString(text)
	depth := limits.Depth
	if strict {
		p.decoder.Reset(&p.buffer)
	} else {
		p.decoder.Reset(&p.buffer, lenient...)
		depth = lenientDepth
	}
	v := new(Value)
	if err := p.read(v, depth); err != nil {
		return nil, explain(err, text)
	}
	if rest := strings.TrimLeft(text[p.decoder.InputOffset():], " \t\r\n"); rest != "" {
		return nil, &SyntaxError{"trailing", len(text) - len(rest), "more text follows the JSON value"}
	}
	return v, nil
}

func (p *parser) read(v *Value, depth int) error {
	kind := p.decoder.PeekKind()
	if kind == '{' || kind == '[' {
		return p.readContainer(v, kind == '{', depth)
	}
	literal, offset, err := p.readLiteral()
	if err != nil {
		return err
	}
	v.Offset = int32(offset)
	switch kind {
	case '"':
		v.Kind, v.Text = String, p.unquote(literal)
	case 't', 'f':
		v.Kind, v.Text = Bool, literal
	case '0':
		v.Kind, v.Text = Number, literal
		if p.strict {
			return CheckNumber(literal, offset)
		}
	}
	return nil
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

func (p *parser) readContainer(v *Value, isObject bool, depth int) error {
	if _, err := p.decoder.ReadToken(); err != nil {
		return err
	}
	start, first := int(p.decoder.InputOffset())-1, len(p.pending)
	if depth == 0 {
		return &SyntaxError{"limit", start, fmt.Sprintf("nesting is deeper than the limit of %d levels", limits.Depth)}
	}
	for next := p.decoder.PeekKind(); next != '}' && next != ']'; next = p.decoder.PeekKind() {
		var kid Value
		var keyOffset int
		if isObject {
			literal, offset, err := p.readLiteral()
			if err != nil {
				return err
			}
			kid.Key, keyOffset = p.unquote(literal), offset
		}
		if err := p.read(&kid, depth-1); err != nil {
			return err
		}
		if isObject {
			kid.Offset = int32(keyOffset)
		}
		p.pending = append(p.pending, kid)
	}
	if _, err := p.decoder.ReadToken(); err != nil {
		return err
	}
	v.Kind, v.Offset, v.Text = Array, int32(start), p.text[start:p.decoder.InputOffset()]
	if isObject {
		v.Kind = Object
	}
	v.Kids, p.pending = slices.Clone(p.pending[first:]), p.pending[:first]
	return nil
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
