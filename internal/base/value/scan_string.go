package value

import (
	"encoding/binary"
	"math/bits"
	"strconv"
	"unicode/utf8"

	"github.com/go-json-experiment/json/jsontext"
)

// escapes gives the byte that each letter after a backslash stands for.
var escapes = [256]byte{'"': '"', '\\': '\\', '/': '/', 'b': '\b', 'f': '\f', 'n': '\n', 'r': '\r', 't': '\t'}

// string reads the string whose quote is at that offset.
func (s *scanner) string(at int) (contents span, end int) {
	end, seen := plainRun(s.text, at+1)
	if byteAt(s.text, end) != '"' {
		return s.escapedString(at)
	}
	if seen&highBits != 0 && !utf8.ValidString(s.text[at+1:end]) {
		return s.oddString(at)
	}
	return spanOf(at+1, end), end + 1
}

// escapedString copies eight bytes at a time, and keeps those before the first that needs a look.
func (s *scanner) escapedString(start int) (contents span, end int) {
	text := s.text
	out := s.unescaped
	for at := start + 1; ; {
		word := wordAt(text, at)
		out = binary.LittleEndian.AppendUint64(out, word)
		stops := stopsIn(word)
		if stops == 0 {
			at += 8
			continue
		}
		plain := bits.TrailingZeros64(stops) / 8
		out = out[:len(out)-8+plain]
		at += plain
		if byteAt(text, at) != '\\' {
			end = at
			break
		}
		if letter := escapes[byteAt(text, at+1)]; letter != 0 {
			out = append(out, letter)
			at += 2
			if letter == '"' {
				out, at = appendQuotingRun(out, text, at)
			}
			continue
		}
		code, isCode := codeAt(text, at)
		if !isCode || !utf8.ValidRune(code) {
			return s.oddString(start)
		}
		out = utf8.AppendRune(out, code)
		at += codeLength
	}
	if byteAt(text, end) != '"' || !utf8.Valid(out[len(s.unescaped):]) {
		return s.oddString(start)
	}
	return s.keep(out), end + 1
}

// keep takes the unescaped strings with one more after them, and returns that one's span.
func (s *scanner) keep(unescaped []byte) span {
	added := spanOf(len(s.text)+len(s.unescaped), len(s.text)+len(unescaped))
	s.unescaped = unescaped
	return added
}

// oddString leaves surrogates and bad Unicode to the library. Only a lenient read takes the latter, and the
// replacement character serves it.
func (s *scanner) oddString(at int) (contents span, end int) {
	end = skipString(s.text, at)
	if end == failed {
		return span{}, failed
	}
	out, err := jsontext.AppendUnquote(s.unescaped, s.text[at:end])
	if err != nil && s.strict {
		return span{}, failed
	}
	return s.keep(out), end
}

// skipString checks the string whose quote is at that offset, but for its Unicode.
func skipString(text string, at int) (end int) {
	at, _ = plainRun(text, at+1)
	for byteAt(text, at) == '\\' {
		switch letter := byteAt(text, at+1); {
		case letter == '"':
			at = quotingRun(text, at+2)
		case escapes[letter] != 0:
			at, _ = plainRun(text, at+2)
		default:
			if _, isCode := codeAt(text, at); !isCode {
				return failed
			}
			at, _ = plainRun(text, at+codeLength)
		}
	}
	if byteAt(text, at) != '"' {
		return failed
	}
	return at + 1
}

const codeLength = len(`\u0000`)

// codeAt reads u and four hexadecimal digits after the backslash at that offset.
func codeAt(text string, at int) (code rune, isCode bool) {
	if at+codeLength > len(text) || text[at+1] != 'u' {
		return 0, false
	}
	number, err := strconv.ParseUint(text[at+2:at+codeLength], 16, 16)
	return rune(number), err == nil
}
