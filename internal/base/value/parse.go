package value

import (
	"errors"
	"fmt"
	"io"
	"strconv"
	"strings"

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
func Parse(text string) (*Value, error) { return parse(text, reading{strict: true}) }

// TryParse is Parse for a text that may well be no JSON. It then gives nil, and spends nothing on the reason.
func TryParse(text string) *Value {
	v, _ := parse(text, reading{strict: true, unexplained: true})
	return v
}

// ParseLenient reads a server's envelope, where a model's mistake may be embedded. It lets through
// what Parse refuses in well-formed JSON; pass a part's Text to Parse to judge that part.
func ParseLenient(text string) (*Value, error) { return ParseAround(text, nil) }

// ParseAround is ParseLenient, but the objects under the keys that unread picks, at that depth
// below the root, are only checked: they get their Text and no Kids.
func ParseAround(text string, unread func(key string, depth int) bool) (*Value, error) {
	return parseLenient(text, reading{unread: unread})
}

// ParseRecord is ParseAround for one of many records that repeat a long member, such as a log's list of tools.
// That member may be shared with an earlier record, whose offsets it then has.
func ParseRecord(text string, unread func(key string, depth int) bool, repeated string) (*Value, error) {
	return parseLenient(text, reading{unread: unread, repeated: repeated})
}

func parseLenient(text string, how reading) (*Value, error) {
	v, err := parse(text, how)
	if err == nil || err.(*SyntaxError).Code == "truncated" || strings.HasSuffix(err.Error(), " values") {
		return v, err
	}
	if flat := flattenBelow(text, lenientDepth); len(flat) < len(text) {
		return parse(flat, how)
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

// CheckNumber refuses a number literal, found at that offset, that is past a limit.
func CheckNumber(literal string, offset int) error {
	if len(literal) > limits.NumberLength {
		message := fmt.Sprintf("a number is longer than the limit of %d characters", limits.NumberLength)
		return &SyntaxError{"limit", offset, message}
	}
	if e := exponentAt(literal); e >= 0 {
		power, err := strconv.Atoi(literal[e+1:])
		if err != nil || power > limits.Exponent || power < -limits.Exponent {
			message := fmt.Sprintf("the exponent of %s is past the limit of ±%d", Shorten(literal, 40), limits.Exponent)
			return &SyntaxError{"limit", offset, message}
		}
	}
	return nil
}

// explain lets the library find what the scanner stopped at, and gives that a code and words
// that are the same in every run.
func explain(text string, strict bool) *SyntaxError {
	decoder := jsontext.NewDecoder(strings.NewReader(text),
		jsontext.AllowDuplicateNames(!strict), jsontext.AllowInvalidUTF8(!strict))
	var err error
	for err == nil {
		_, err = decoder.ReadToken()
	}
	cause, ok := errors.AsType[*jsontext.SyntacticError](err)
	if !ok || errors.Is(err, io.ErrUnexpectedEOF) {
		return &SyntaxError{"truncated", len(text), "the JSON ends before it is complete"}
	}
	offset, message := int(cause.ByteOffset), cause.Err.Error()
	switch {
	case errors.Is(err, jsontext.ErrDuplicateName):
		key := Shorten(Quote(cause.JSONPointer.LastToken()), 80)
		return &SyntaxError{"duplicate_key", offset, "the key " + key + " appears twice"}
	case strings.Contains(message, "surrogate") || strings.Contains(message, "UTF-8"):
		return &SyntaxError{"unicode", offset, "a string is not valid Unicode"}
	}
	return &SyntaxError{"syntax", offset, message}
}

// flattenBelow replaces each container that is nested deeper than depth with 0.
func flattenBelow(text string, depth int) string {
	var out strings.Builder
	level := 0
	inString := false
	escaped := false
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
			level++
			if level == depth+1 {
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
