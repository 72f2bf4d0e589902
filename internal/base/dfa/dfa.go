// Package dfa tells whether a regular expression matches in one step for each character. Go's own engine follows
// every alternative at every place, and that made rules on prose most of a check's time. BenchmarkMatch sets the two
// side by side.
package dfa

import (
	"regexp"
	"regexp/syntax"
	"sync"
	"sync/atomic"
	"unicode/utf8"
)

// Pattern is a regular expression that is compiled when it is first used. It is safe for many goroutines.
type Pattern struct {
	// Regexp returns the expression, for whoever needs to know where it matches.
	Regexp    func() *regexp.Regexp
	automaton func() *automaton
}

// New returns the pattern of an expression that is known to compile.
func New(expression string) *Pattern {
	return &Pattern{
		Regexp:    sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(expression) }),
		automaton: sync.OnceValue(func() *automaton { return newAutomaton(expression) }),
	}
}

// MatchString gives the same answer as the expression's own.
func (p *Pattern) MatchString(text string) bool {
	a := p.automaton()
	at := a.start
	for _, r := range text {
		var next *state
		if r < utf8.RuneSelf {
			next = at.onASCII[r].Load()
		}
		if next == nil {
			next = a.step(at, r)
		}
		if next == matched || next == hopeless || next == unknown {
			return next == matched || next == unknown && p.Regexp().MatchString(text)
		}
		at = next
	}
	return at.matchesAtEnd
}

// ReplaceAllString is the expression's.
func (p *Pattern) ReplaceAllString(text, replacement string) string {
	if !p.MatchString(text) {
		return text
	}
	return p.Regexp().ReplaceAllString(text, replacement)
}

// FindAllStringSubmatch returns every match, with its groups.
func (p *Pattern) FindAllStringSubmatch(text string) [][]string {
	if !p.MatchString(text) {
		return nil
	}
	return p.Regexp().FindAllStringSubmatch(text, -1)
}

// state is all that matters of the text so far.
type state struct {
	matchesAtEnd bool
	// previous stands for the last character, as far as ^ and \b can tell. It is edge at the start.
	previous rune
	// threads are the instructions that the matches under way have come to.
	threads []uint32
	// onASCII has the next state for each character that has come here before.
	onASCII [utf8.RuneSelf]atomic.Pointer[state]
}

// These end the search.
var (
	matched  = new(state)
	hopeless = new(state)
	// unknown leaves the text to Go's engine, since the automaton may grow no further.
	unknown = new(state)
)

// edge stands for what is before a text, and after it.
const edge = -1

func standInFor(r rune) rune {
	switch {
	case r == '\n':
		return r
	case syntax.IsWordChar(r):
		return 'a'
	}
	return ' '
}
