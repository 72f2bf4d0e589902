// Package dfa tells whether a regular expression matches in one step for each character. Go's own engine follows
// every alternative at every place, and that made rules on prose most of a check's time. BenchmarkMatch sets the two
// side by side.
package dfa

import (
	"regexp"
	"sync"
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
	at := start
	for rest := text; at >= start; {
		at, rest = a.run(at, rest)
		if at < start {
			break
		}
		next, size := utf8.DecodeRuneInString(rest)
		if size == 0 {
			next = edge
		}
		at = a.step(at, next)
		rest = rest[size:]
	}
	return at == matched || at == unknown && p.Regexp().MatchString(text)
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
