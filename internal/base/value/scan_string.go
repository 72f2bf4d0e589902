package value

import (
	"encoding/binary"
	"math/bits"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/go-json-experiment/json/jsontext"
)

// escapes gives the byte that each letter after a backslash stands for.
var escapes = [256]byte{'"': '"', '\\': '\\', '/': '/', 'b': '\b', 'f': '\f', 'n': '\n', 'r': '\r', 't': '\t'}

// string passes a string, and returns its contents if they are wanted.
func (s *scanner) string(wanted bool) (contents string, ok bool) {
	text, start := s.text, s.at+1
	end, seen := plainRun(text, start)
	plain, hasCodes := end, false
	for end >= len(text) || text[end] != '"' {
		if end+1 >= len(text) || text[end] != '\\' {
			return "", false
		}
		if escapes[text[end+1]] == 0 {
			hasCodes = true
			if !isCodeEscape(text[end:]) {
				return "", false
			}
		}
		var more uint64
		end, more = quotingRun(text, end+2)
		seen |= more
	}
	s.at = end + 1
	contents = text[start:end]
	switch {
	case !wanted:
		return "", true
	case hasCodes || seen&highBits != 0 && !utf8.ValidString(contents):
		// Only a lenient read takes bad Unicode, and the replacement character serves it.
		var err error
		s.unescaped, err = jsontext.AppendUnquote(s.unescaped[:0], text[start-1:s.at])
		return string(s.unescaped), err == nil || !s.strict
	case plain < end:
		s.unescaped = unescape(s.unescaped, contents)
		return string(s.unescaped), true
	}
	return contents, true
}

// isCodeEscape reports whether a text that starts with a backslash goes on with u and four hexadecimal digits.
func isCodeEscape(text string) bool {
	return len(text) >= 6 && text[1] == 'u' && strings.Trim(text[2:6], "0123456789abcdefABCDEF") == ""
}

// unescape undoes escapes that are known to be of one letter, in a buffer that it returns.
func unescape(buffer []byte, text string) []byte {
	out := slices.Grow(buffer[:0], len(text))[:len(text)]
	n := 0
	at := 0
	for at+9 <= len(text) {
		word := wordAt(text, at)
		binary.LittleEndian.PutUint64(out[n:], word)
		if slashes := bytesOf(word, '\\'); slashes == 0 {
			n, at = n+8, at+8
		} else {
			before := bits.TrailingZeros64(slashes) / 8
			out[n+before] = escapes[text[at+before+1]]
			n, at = n+before+1, at+before+2
		}
	}
	for ; at < len(text); n, at = n+1, at+1 {
		out[n] = text[at]
		if text[at] == '\\' {
			at++
			out[n] = escapes[text[at]]
		}
	}
	return out[:n]
}

const lowBits, highBits = 0x0101010101010101, 0x8080808080808080

func wordAt(text string, at int) uint64 { return binary.LittleEndian.Uint64([]byte(text[at : at+8])) }

// bytesOf sets the high bit of each of a word's bytes that is c.
func bytesOf(word uint64, c byte) uint64 {
	word ^= lowBits * uint64(c)
	return ^(word&^highBits + ^uint64(highBits) | word) & highBits
}

// plainRun returns where the next quote, backslash or control character is, and bytes up to about there, or-ed.
// It looks at eight at a time.
func plainRun(text string, at int) (end int, seen uint64) {
	for ; at+8 <= len(text); at += 8 {
		word := wordAt(text, at)
		seen |= word
		// Flipping that bit swaps quote and space, so one comparison finds quotes and control characters.
		quotes, slashes := word^(lowBits*2), word^(lowBits*'\\')
		if found := (quotes - lowBits*'!' | (slashes - lowBits)) &^ word & highBits; found != 0 {
			return at + bits.TrailingZeros64(found)/8, seen
		}
	}
	for ; at < len(text) && text[at] != '"' && text[at] != '\\' && text[at] >= ' '; at++ {
		seen |= uint64(text[at])
	}
	return at, seen
}

// quotingRun is plainRun, but may pass escaped quotes too. JSON inside a string has one every few bytes.
func quotingRun(text string, at int) (end int, seen uint64) {
	for ; at+9 <= len(text); at += 8 {
		word := wordAt(text, at)
		slashes, stops := bytesOf(word, '\\'), bytesOf(word, '"')
		if (slashes<<8^stops)|(word-lowBits*' ')&^word&highBits != 0 {
			break
		}
		seen |= word
		if slashes>>63 != 0 {
			if text[at+8] != '"' {
				return at + 7, seen
			}
			at++
		}
	}
	end, more := plainRun(text, at)
	return end, seen | more
}
