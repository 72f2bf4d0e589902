// Package glob matches names to patterns in which * and ? stand for any characters, slashes too.
package glob

import (
	"slices"
	"strings"
)

// Any reports whether a name fits one of the globs. No globs match everything.
func Any(globs []string, name string) bool {
	return len(globs) == 0 || slices.ContainsFunc(globs, func(glob string) bool { return Fits(glob, name) })
}

// Fits reports whether a name fits the glob.
func Fits(glob, name string) bool {
	for i := range len(glob) {
		switch {
		case glob[i:] == "*":
			return true
		case glob[i] == '*' || glob[i] == '?':
			return fits([]rune(glob[i:]), []rune(name[i:]))
		case i == len(name) || glob[i] != name[i]:
			return false
		}
	}
	return len(glob) == len(name)
}

// IsPattern reports whether a glob is more than a name.
func IsPattern(glob string) bool { return strings.Contains(glob, "*") || strings.Contains(glob, "?") }

func fits(glob, id []rune) bool {
	g := 0
	i := 0
	star := -1
	resume := 0
	for i < len(id) {
		switch {
		case g < len(glob) && glob[g] == '*':
			star, resume = g, i
			g++
		case g < len(glob) && (glob[g] == '?' || glob[g] == id[i]):
			g, i = g+1, i+1
		case star >= 0:
			resume++
			g, i = star+1, resume
		default:
			return false
		}
	}
	return strings.Trim(string(glob[g:]), "*") == ""
}
