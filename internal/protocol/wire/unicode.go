package wire

import (
	"strconv"
	"strings"
	"unicode/utf16"
	"unicode/utf8"

	"github.com/callpact/callpact/internal/base/value"
)

// WrittenString returns a string member of a parsed object. The lenient parser puts U+FFFD for bad
// Unicode, which would mend a model's lone surrogate and spoil a character that a stream cut in
// two. So such a string is read again from its source, and stays invalid UTF-8.
func WrittenString(parent *value.Value, key string) string {
	member := parent.Get(key)
	if text := member.Str(); text == "" || !strings.Contains(text, "\uFFFD") || parent.Text == "" {
		return text
	}
	// A member's offset is that of its key, and the first key is at the object's first quote.
	at := int(member.Offset-parent.Kids[0].Offset) + strings.IndexByte(parent.Text, '"')
	rest := parent.Text[stringEnd(parent.Text, at):]
	rest = rest[strings.IndexByte(rest, '"'):]
	return unescape(rest[1 : stringEnd(rest, 0)-1])
}

// unescape reads the inside of a well-formed JSON string. A lone surrogate gets the three bytes
// that UTF-8 would give it if that were allowed.
func unescape(literal string) string {
	out := make([]byte, 0, len(literal))
	for i := 0; i < len(literal); i++ {
		if literal[i] != '\\' {
			out = append(out, literal[i])
			continue
		}
		if i++; literal[i] != 'u' {
			out = append(out, "\"\\/\b\f\n\r\t"[strings.IndexByte(`"\/bfnrt`, literal[i])])
			continue
		}
		code, _ := strconv.ParseUint(literal[i+1:i+5], 16, 16)
		i += 4
		if utf16.IsSurrogate(rune(code)) {
			out = append(out, 0xED, 0x80|byte(code>>6)&0x3F, 0x80|byte(code)&0x3F)
		} else {
			out = utf8.AppendRune(out, rune(code))
		}
	}
	return joinSurrogates(string(out))
}

// joinSurrogates makes one character of each pair of the surrogates that unescape keeps.
func joinSurrogates(text string) string {
	if utf8.ValidString(text) {
		return text
	}
	surrogate := func(at int) rune {
		if at+3 > len(text) || text[at] != 0xED {
			return 0
		}
		return 0xD000 | rune(text[at+1]&0x3F)<<6 | rune(text[at+2]&0x3F)
	}
	out := make([]byte, 0, len(text))
	for i := 0; i < len(text); i++ {
		if r := utf16.DecodeRune(surrogate(i), surrogate(i+3)); r != utf8.RuneError {
			out, i = utf8.AppendRune(out, r), i+5
		} else {
			out = append(out, text[i])
		}
	}
	return string(out)
}

// ValidUnicode puts U+FFFD for what is not UTF-8.
func ValidUnicode(text string) string {
	if utf8.ValidString(text) {
		return text
	}
	return strings.ToValidUTF8(text, "\uFFFD")
}

// Fragments is a text that comes in pieces. Most come in one, which is not copied.
type Fragments struct {
	only   string
	joined []byte
}

// Add appends a piece.
func (f *Fragments) Add(piece string) {
	switch {
	case piece == "":
	case f.Empty():
		f.only = piece
	default:
		f.joined = append(append(f.joined, f.only...), piece...)
		f.only = ""
	}
}

// SumsUpTo reports whether several pieces have come, and join to that text.
func (f *Fragments) SumsUpTo(text string) bool { return f.joined != nil && text == string(f.joined) }

// Empty reports whether no text has come.
func (f *Fragments) Empty() bool { return f.only == "" && f.joined == nil }

func (f *Fragments) String() string {
	if f.joined == nil {
		return f.only
	}
	return joinSurrogates(string(f.joined))
}
