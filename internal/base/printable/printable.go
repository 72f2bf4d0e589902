// Package printable keeps text from a model or a suite from acting on a terminal, a log or a diff.
package printable

import (
	"fmt"
	"strings"
	"unicode/utf8"
)

// Is reports whether a character is safe to show: no control, line break or change of direction.
// Goldens depend on the answer, so the list is spelt out and does not follow Unicode's versions.
func Is(r rune) bool {
	switch {
	case r < 0x7f:
		return r >= ' '
	case r <= 0x9f, r == 0x61c, r == 0x200b, r == 0x200e, r == 0x200f, r == 0xfeff, r == 0xfffe, r == 0xffff:
		return false
	}
	return (r < 0x2028 || r > 0x202e) && (r < 0x2066 || r > 0x2069)
}

// Line returns a text as one line, with what is not safe written as an escape.
func Line(text string) string { return escape(text, false) }

// Block is Line for a text whose line breaks and tabs are kept.
func Block(text string) string { return escape(text, true) }

// JSON returns compact JSON with the same meaning, in which every character is safe.
func JSON(text string) string { return escape(text, false) }

// Log defuses the runner commands that CI systems find in the middle of a line.
func Log(text string) string {
	return strings.ReplaceAll(strings.ReplaceAll(text, "##[", `##\[`), "##vso[", `##vso\[`)
}

func escape(text string, keepLayout bool) string {
	plain := 0
	for plain < len(text) && text[plain]-' ' < 0x7f-' ' {
		plain++
	}
	if plain == len(text) {
		return text
	}
	unsafe := func(r rune) bool { return !Is(r) && (!keepLayout || r != '\n' && r != '\t') }
	if !strings.ContainsFunc(text, unsafe) && utf8.ValidString(text) {
		return text
	}
	var out strings.Builder
	for _, r := range text {
		switch {
		case !unsafe(r):
			out.WriteRune(r)
		case r == '\n':
			out.WriteString(`\n`)
		default:
			fmt.Fprintf(&out, `\u%04x`, r)
		}
	}
	return out.String()
}
