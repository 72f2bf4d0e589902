package report

import (
	"strings"
	"unicode"

	"github.com/callpact/callpact/internal/base/printable"
	"github.com/callpact/callpact/internal/base/value"
)

// Backslashes do not stop GitHub from finding mentions, issue numbers and links; only code does.
// So any outside text that is not plain words is written as code.

func (m *markdown) clean(text string) string {
	return value.Shorten(printable.Log(printable.Line(text)), m.width)
}

// code returns a text as one code span.
func (m *markdown) code(text string) string { return codeSpan(m.clean(text)) }

// cell is code for a table, where a bar ends the cell even inside a span.
// Renderers disagree on a bar that already follows a backslash, so that one is spelt out.
func (m *markdown) cell(text string) string {
	return strings.NewReplacer(`\|`, `\\u007c`, "|", `\|`).Replace(m.code(text))
}

// prose returns a sentence in which each stretch of words that are not plain is a code span.
// It must not start a line, where a number could start a list.
func (m *markdown) prose(text string) string {
	var parts []string
	for _, words := range streaks(splitWords(m.clean(text)), isPlainWord) {
		if stretch := strings.Join(words, " "); isPlainWord(words[0]) {
			parts = append(parts, stretch)
		} else {
			parts = append(parts, codeWithinPunctuation(stretch))
		}
	}
	return strings.Join(parts, " ")
}

// splitWords splits a text at its spaces, but keeps each JSON string whole.
func splitWords(text string) (words []string) {
	start, quoted := 0, false
	for i := 0; i < len(text); i++ {
		switch {
		case text[i] == '\\' && quoted:
			i++
		case text[i] == '"':
			quoted = !quoted
		case text[i] == ' ' && !quoted:
			words = append(words, text[start:i])
			start = i + 1
		}
	}
	return append(words, text[start:])
}

const openingPunctuation, closingPunctuation = "(", ").,:;?"

func isPlainWord(word string) bool {
	word = strings.TrimRight(strings.TrimLeft(word, openingPunctuation), closingPunctuation)
	only := func(others string) bool {
		return !strings.ContainsFunc(word, func(r rune) bool {
			return !unicode.IsLetter(r) && !unicode.IsDigit(r) && !strings.ContainsRune(others, r)
		})
	}
	// An underscore starts no emphasis between letters or digits.
	return only("'→…%") || only("_") && word == strings.Trim(word, "_")
}

func codeWithinPunctuation(text string) string {
	opened := strings.TrimLeft(text, openingPunctuation)
	core := strings.TrimRight(opened, closingPunctuation)
	return text[:len(text)-len(opened)] + codeSpan(core) + opened[len(core):]
}

func codeSpan(text string) string {
	fence := fenceFor(text, 1)
	if len(fence) > 1 || text == "" {
		text = " " + text + " "
	}
	return fence + text + fence
}

// fenceFor returns more backticks than the text has in a row.
func fenceFor(text string, least int) string {
	inRow := 0
	for _, r := range text {
		if inRow++; r != '`' {
			inRow = 0
		}
		least = max(least, inRow+1)
	}
	return strings.Repeat("`", least)
}

// fenced writes lines as a code block inside a list item.
func (m *markdown) fenced(language string, lines []string) {
	var body strings.Builder
	for _, text := range m.someLines(lines) {
		text = m.clean(text)
		if strings.HasPrefix(strings.TrimSpace(text), "::") {
			text = strings.Replace(text, "::", `\::`, 1)
		}
		body.WriteString("  " + text + "\n")
	}
	fence := fenceFor(body.String(), 3)
	m.line("  %s%s\n%s  %s", fence, language, body.String(), fence)
}
