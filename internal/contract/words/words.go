// Package words reads prose as rules do: whether a value stands in it, and whether it assents.
package words

import (
	"iter"
	"regexp/syntax"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/callpact/callpact/internal/base/value"
)

// Stands reports whether a phrase is in a text, and is no part of a longer word, id, address or number.
// Letter case counts.
func Stands(text, phrase string) bool {
	for from := 0; from < len(text); {
		at := strings.Index(text[from:], phrase)
		if at < 0 {
			break
		}
		at += from
		end := at + len(phrase)
		if !isInside(text, at) && !isInside(text, end) && !isLinked(text, at-1, phrase) &&
			!isLinked(text, end, phrase) {
			return true
		}
		from = at + 1
	}
	return false
}

// isLinked reports whether the character beside a phrase ties it to more of the same value.
func isLinked(text string, at int, phrase string) bool {
	if at <= 0 || at >= len(text)-1 {
		return false
	}
	before, _ := utf8.DecodeLastRuneInString(text[:at])
	after, _ := utf8.DecodeRuneInString(text[at+1:])
	if !joins(before) || !joins(after) {
		return false
	}
	switch text[at] {
	case '-', '@':
		return true
	case '.', '+':
		return strings.ContainsAny(phrase, "@.")
	case ',':
		return isThousands(text[at+1:]) && unicode.IsDigit(before) && len(phrase) <= len("000")
	}
	return false
}

func isThousands(text string) bool {
	return len(text)-len(strings.TrimLeft(text, "0123456789")) == len("000")
}

// Of yields the words of a text.
func Of(text string) iter.Seq[string] {
	return func(yield func(string) bool) {
		start := -1
		for i, r := range text {
			if start >= 0 && !isInside(text, i) {
				if !yield(text[start:i]) {
					return
				}
				start = -1
			}
			if start < 0 && isPart(r) {
				start = i
			}
		}
		if start >= 0 {
			yield(text[start:])
		}
	}
}

// isInside reports whether a place in a text is within a word. A point between digits does not end one.
func isInside(text string, at int) bool {
	if at == 0 || at == len(text) {
		return false
	}
	if before, after := text[at-1], text[at]; before|after < utf8.RuneSelf && before != '.' && after != '.' {
		return isPart(rune(before)) && isPart(rune(after))
	}
	isDigit := func(i int) bool { return i >= 0 && i < len(text) && '0' <= text[i] && text[i] <= '9' }
	isPoint := func(i int) bool { return text[i] == '.' && isDigit(i-1) && isDigit(i+1) }
	before, _ := utf8.DecodeLastRuneInString(text[:at])
	after, _ := utf8.DecodeRuneInString(text[at:])
	return joins(before) && joins(after) || isPoint(at) || isPoint(at-1)
}

func isPart(r rune) bool {
	if r < utf8.RuneSelf {
		return syntax.IsWordChar(r)
	}
	return unicode.IsLetter(r) || unicode.IsDigit(r) || unicode.IsMark(r)
}

// joins is false for the scripts that put no space around a word: each of their characters is one.
func joins(r rune) bool { return isPart(r) && !isUnspaced(r) }

func isUnspaced(r rune) bool {
	return r > unicode.MaxLatin1 && (r == 'ー' ||
		unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Hangul, unicode.Thai, unicode.Lao, unicode.Khmer))
}

// IsUnspaced reports whether a text is in a script that puts no spaces between its words.
func IsUnspaced(text string) bool { return strings.ContainsFunc(text, isUnspaced) }

var longhand = pattern(`\b(\d{1,3}(,\d{3})+(\.\d+)?|\d+\.\d+)\b`)

// Numbers returns the canonical form of each number that a text writes with a point or with commas, as in 1,200.50.
func Numbers(text string) (numbers []string) {
	for written := range matchesIn(text, longhand) {
		numbers = append(numbers, value.CanonicalNumber(strings.ReplaceAll(written, ",", "")))
	}
	return numbers
}
