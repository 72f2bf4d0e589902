package provider

import (
	"strings"
	"unicode"

	"github.com/callpact/callpact/internal/base/value"
)

// messageLength bounds a server's words in an error.
const messageLength = 400

// printable makes a server's words safe to show: one short line, with no secret and no terminal escape.
func (c *Client) printable(text string) string {
	words := strings.Fields(c.Secrets.Redactor(nil).Text(text))
	for i, word := range words {
		words[i] = withoutCredentials(strings.Map(func(r rune) rune {
			if !unicode.IsGraphic(r) {
				return unicode.ReplacementChar
			}
			return r
		}, word))
	}
	return value.Shorten(strings.Join(words, " "), messageLength)
}

// withoutCredentials drops the userinfo and the query from a word that is a URL or a path.
func withoutCredentials(word string) string {
	if before, query, _ := strings.Cut(word, "?"); query != "" && strings.Contains(before, "/") {
		word = before
	}
	scheme, rest, ok := strings.Cut(word, "//")
	if !ok {
		return word
	}
	authority, _, _ := strings.Cut(rest, "/")
	return scheme + "//" + rest[strings.LastIndexByte(authority, '@')+1:]
}
