package lint

import (
	"strings"

	"github.com/callpact/callpact/internal/base/naming"
)

const (
	readVerbs  wordList = naming.ReadVerbs
	writeVerbs wordList = naming.WriteVerbs
	otherVerbs wordList = naming.OtherVerbs
	readNouns  wordList = naming.ReadNouns
	writeNouns wordList = naming.WriteNouns
	otherNouns wordList = naming.OtherNouns
)

func isPlainVerb(word string) bool {
	return readVerbs.has(word) || writeVerbs.has(word) || otherVerbs.has(word)
}

func isNounOrVerb(word string) bool {
	return readNouns.has(word) || writeNouns.has(word) || otherNouns.has(word)
}

var verbEnding = pattern(`^\pL{3,}(ize|ify|[^aeioulmdvc]ate|[ou]late)$`)

// isVerb reports whether a word can be a verb: by the lists, with un or re before it, or by its ending.
func isVerb(word string) bool {
	for _, prefix := range []string{"", "un", "re"} {
		if stem, ok := strings.CutPrefix(word, prefix); ok && (isPlainVerb(stem) || isNounOrVerb(stem)) {
			return true
		}
	}
	return verbEnding().MatchString(word)
}

var namespaceEnd = pattern(`[.:/]|__|_\d+_`)

// ownWords returns the words of a tool's name without a namespace such as "github." or "mcp__fs__".
func ownWords(name string) []string {
	words := naming.Words(lastWord(namespaceEnd().Split(name, -1)))
	all := naming.Words(name)
	switch {
	case len(words) > 1 && !vagueObjects.has(words[1]):
		return words
	case len(words) > 0 && len(words) < len(all) && isVerb(words[0]):
		// In "orders.create" and "orders.get_data" the namespace is the object.
		return append(words, all[:len(all)-len(words)]...)
	}
	return all
}

// openingVerb returns the verb that a description starts with, in its plain form, or "".
func openingVerb(description string) string {
	first, _, _ := strings.Cut(strings.ToLower(strings.TrimSpace(description)), " ")
	for _, ending := range []string{"", "s", "es"} {
		if stem, ok := strings.CutSuffix(first, ending); ok && isVerb(stem) {
			return stem
		}
	}
	return ""
}
