package redact

import (
	"strconv"
	"strings"
	"unicode/utf16"
	"unicode/utf8"
)

// escaping is a way to write bytes that hides them from a search. What is not a valid escape stands
// for itself, so any text can be read.
type escaping struct {
	lead byte
	// read returns the meaning and the width of the escape that starts the text, or a width of 0.
	read func(text string) (string, int)
}

var (
	jsonEscaping = escaping{'\\', readJSONEscape}
	urlEscaping  = escaping{'%', readURLEscape}
)

// next returns the meaning and the width of the text's first escape or plain byte.
func (e escaping) next(text string) (string, int) {
	if text[0] == e.lead {
		if meaning, width := e.read(text); width > 0 {
			return meaning, width
		}
	}
	return text[:1], 1
}

// undo removes one layer of escapes.
func (e escaping) undo(text string) string {
	if strings.IndexByte(text, e.lead) < 0 {
		return text
	}
	plain := make([]byte, 0, len(text))
	for text != "" {
		meaning, width := e.next(text)
		plain = append(plain, meaning...)
		text = text[width:]
	}
	return string(plain)
}

// locate moves edits of undo(text) to the text itself. They come back merged.
func (e escaping) locate(text string, edits []edit) []edit {
	inText, inPlain := 0, 0
	seek := func(offset int) int {
		for inPlain < offset {
			meaning, width := e.next(text[inText:])
			inText, inPlain = inText+width, inPlain+len(meaning)
		}
		return inText
	}
	edits = merge(edits)
	for i := range edits {
		edits[i].start = seek(edits[i].start)
		edits[i].end = seek(edits[i].end)
	}
	return edits
}

func readJSONEscape(text string) (string, int) {
	if len(text) < 2 {
		return "", 0
	}
	if i := strings.IndexByte(`"\/bfnrt`, text[1]); i >= 0 {
		return "\"\\/\b\f\n\r\t"[i : i+1], 2
	}
	first, ok := readHex(text, `\u`, 4)
	if !ok {
		return "", 0
	}
	if second, ok := readHex(text[6:], `\u`, 4); ok {
		if pair := utf16.DecodeRune(first, second); pair != utf8.RuneError {
			return string(pair), 12
		}
	}
	return string(first), 6
}

func readURLEscape(text string) (string, int) {
	if code, ok := readHex(text, "%", 2); ok {
		return string([]byte{byte(code)}), 3
	}
	return "", 0
}

func readHex(text, prefix string, digits int) (rune, bool) {
	text, ok := strings.CutPrefix(text, prefix)
	if !ok || len(text) < digits {
		return 0, false
	}
	code, err := strconv.ParseUint(text[:digits], 16, 16)
	return rune(code), err == nil
}
