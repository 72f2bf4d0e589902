package lint

import (
	"regexp"
	"slices"
	"strings"
	"sync"
)

// wordList is words apart by white space. As a constant it costs nothing at start-up.
type wordList string

func (list wordList) has(word string) bool {
	for entry := range strings.FieldsSeq(string(list)) {
		if entry == word {
			return true
		}
	}
	return false
}

func (list wordList) hasAny(words []string) bool { return slices.ContainsFunc(words, list.has) }

// pattern compiles a case-blind expression when it is first used, to keep start-up fast.
func pattern(expression string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile("(?i)" + expression) })
}

func lastWord(words []string) string {
	if len(words) == 0 {
		return ""
	}
	return words[len(words)-1]
}

// withSuffix adds words to a name, in the name's own style.
func withSuffix(name, words string) string {
	isCamel := name != strings.ToLower(name) && !strings.Contains(name, "_")
	for word := range strings.FieldsSeq(words) {
		if isCamel {
			name += strings.ToUpper(word[:1]) + word[1:]
		} else {
			name += "_" + word
		}
	}
	return name
}

// quoted lists names in backticks.
func quoted(names []string) string { return "`" + strings.Join(names, "`, `") + "`" }
