package value

import (
	"encoding/binary"
	"math/bits"
	"strings"
	"unicode/utf8"

	"github.com/go-json-experiment/json/jsontext"
)

// escapes gives the byte that each letter after a backslash stands for.
var escapes = [256]byte{'"': '"', '\\': '\\', '/': '/', 'b': '\b', 'f': '\f', 'n': '\n', 'r': '\r', 't': '\t'}

// string passes a string, and returns its contents if they are wanted.
func (s *scanner) string(wanted bool) (contents string, ok bool) {
	text, start, out := s.text, s.at+1, s.unescaped[:0]
	hasCodes, seen := false, uint64(0)
	for run := start; ; {
		end, bits := plainRun(text, run)
		if seen |= bits; end < len(text) && text[end] == '"' {
			if s.at, contents = end+1, text[start:end]; !wanted {
				return "", true
			} else if hasCodes || seen&highBits != 0 && !utf8.ValidString(contents) {
				// Only a lenient read takes bad Unicode, and the replacement character serves it.
				var err error
				s.unescaped, err = jsontext.AppendUnquote(out[:0], text[start-1:s.at])
				return string(s.unescaped), err == nil || !s.strict
			} else if run > start {
				s.unescaped = append(out, text[run:end]...)
				return string(s.unescaped), true
			}
			return contents, true
		}
		if end+1 >= len(text) || text[end] != '\\' {
			return "", false
		}
		meant := escapes[text[end+1]]
		if meant == 0 {
			if hasCodes = true; text[end+1] != 'u' || end+6 > len(text) || strings.Trim(text[end+2:end+6], "0123456789abcdefABCDEF") != "" {
				return "", false
			}
		} else if wanted {
			out = append(append(out, text[run:end]...), meant)
		}
		run = end + 2
	}
}

const lowBits, highBits = 0x0101010101010101, 0x8080808080808080

// plainRun returns where the next quote, backslash or control character is, and bytes up to about there, or-ed.
// It looks at eight at a time.
func plainRun(text string, at int) (end int, seen uint64) {
	for ; at+8 <= len(text); at += 8 {
		word := binary.LittleEndian.Uint64([]byte(text[at : at+8]))
		seen |= word
		quotes, slashes := word^(lowBits*'"'), word^(lowBits*'\\')
		if found := ((quotes-lowBits)&^quotes | (slashes-lowBits)&^slashes | (word-lowBits*' ')&^word) & highBits; found != 0 {
			return at + bits.TrailingZeros64(found)/8, seen
		}
	}
	for ; at < len(text) && text[at] != '"' && text[at] != '\\' && text[at] >= ' '; at++ {
		seen |= uint64(text[at])
	}
	return at, seen
}
