package source

import (
	"bufio"
	"fmt"
	"io"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/htmlindex"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

const byteOrderMark = "\uFEFF"

// Encoding is how a file without a byte order mark is read. The zero Encoding is UTF-8.
type Encoding struct {
	name  string
	named encoding.Encoding
}

// EncodingNamed returns the encoding that has that name in the WHATWG Encoding Standard.
func EncodingNamed(name string) (Encoding, error) {
	named, err := htmlindex.Get(name)
	if err != nil || named == encoding.Replacement {
		return Encoding{}, fmt.Errorf("callpact reads no encoding named %q; "+
			"use a name such as windows-1252, windows-1251, shift_jis, gbk, big5, euc-kr or utf-16le", name)
	}
	if named == unicode.UTF8 {
		return Encoding{}, nil
	}
	return Encoding{name, named}, nil
}

// Decode turns UTF-8, or text with a byte order mark, into a File. It takes any line ends.
func Decode(name, raw string) (*File, error) { return Encoding{}.Decode(name, raw) }

// Decode turns text in that encoding, or with a byte order mark, into a File. It takes any line ends.
func (e Encoding) Decode(name, raw string) (*File, error) {
	text, _, err := transform.String(e.decoder(), raw)
	if err != nil {
		return nil, fmt.Errorf("%s: cannot be read: %w", name, err)
	}
	file := &File{Name: name, Text: withLineFeeds(text)}
	if fault := NotUTF8(file.Text); fault != nil {
		fault.Place = file.Place(fault.Offset)
		return nil, fault
	}
	// A decoder puts the replacement character for what it cannot read. UTF-8 passes through none.
	if !strings.HasSuffix(raw, text) {
		if at := strings.IndexRune(file.Text, utf8.RuneError); at >= 0 {
			return nil, file.Errorf(at, "%s", e.unreadable())
		}
	}
	return file, nil
}

func (e Encoding) decoder() transform.Transformer {
	if e.named == nil {
		return unicode.BOMOverride(transform.Nop)
	}
	return unicode.BOMOverride(e.named.NewDecoder())
}

func (e Encoding) unreadable() string {
	if e.named == nil {
		return "found a broken character in this UTF-16 text; correct it, and save the file as UTF-8"
	}
	return "found bytes that are no character in " + e.name + "; correct `encoding`, or save the file as UTF-8"
}

// Marked returns what to store so that a file that is read in this encoding gives that text.
func (e Encoding) Marked(text string) string {
	if e.named == nil {
		return text
	}
	return byteOrderMark + text
}

func withLineFeeds(text string) string {
	if strings.IndexByte(text, '\r') < 0 {
		return text
	}
	return strings.ReplaceAll(strings.ReplaceAll(text, "\r\n", "\n"), "\r", "\n")
}

// Narrow returns a stream without its byte order mark, with UTF-16 turned into UTF-8. Other bytes pass as they are.
func Narrow(stream io.Reader) *bufio.Reader {
	const bufferBytes = 64 << 10
	return bufio.NewReaderSize(transform.NewReader(stream, Encoding{}.decoder()), bufferBytes)
}

// EncodingError is the first byte of a text that shows it not to be UTF-8.
type EncodingError struct {
	Place  Place
	Offset int
	Byte   byte
	// Otherwise is a second remedy, for a file whose encoding can be named.
	Otherwise string
}

// NotUTF8 returns the fault of a text that is not UTF-8, still without its Place, or else nil.
func NotUTF8(text string) *EncodingError {
	if at := strings.IndexByte(text, 0); at >= 0 {
		return &EncodingError{Offset: at}
	}
	if utf8.ValidString(text) {
		return nil
	}
	at := 0
	for {
		r, size := utf8.DecodeRuneInString(text[at:])
		if r == utf8.RuneError && size == 1 {
			return &EncodingError{Offset: at, Byte: text[at]}
		}
		at += size
	}
}

// Message gives the cause and the remedy.
func (e *EncodingError) Message() string {
	cause := fmt.Sprintf("found the byte 0x%02X, so this is in another encoding or a character was cut", e.Byte)
	if e.Byte == 0 {
		cause = "found a NUL byte, so this is UTF-16 without a byte order mark, UTF-32, or no text at all"
	}
	message := "not UTF-8: " + cause + "; save it as UTF-8"
	if e.Otherwise != "" {
		message += ", or " + e.Otherwise
	}
	return message
}

func (e *EncodingError) Error() string { return e.Unwrap().Error() }

// Unwrap gives the fault as an *Error, for a list of them.
func (e *EncodingError) Unwrap() error { return &Error{e.Place, e.Message()} }
