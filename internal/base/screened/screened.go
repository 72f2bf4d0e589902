// Package screened runs a regular expression only on a text that has the words which it needs. Go's own engine tries
// every place in a text unless the pattern opens with one literal, and that made rules on prose most of a check's time.
package screened

import (
	"regexp"
	"regexp/syntax"
	"slices"
	"strings"
)

// Pattern is a regular expression with its screen. It is safe for many goroutines.
type Pattern struct {
	*regexp.Regexp
	needs need
	// folds says that the needs are in lower case, since the pattern ignores case somewhere.
	folds bool
}

// New gives an expression its screen.
func New(expression *regexp.Regexp) *Pattern {
	tree, _ := syntax.Parse(expression.String(), syntax.Perl) // it has compiled
	p := &Pattern{Regexp: expression, folds: ignoresCase(tree)}
	p.needs = p.needOf(tree)
	return p
}

// MayMatch is false only for a text that the pattern does not match.
func (p *Pattern) MayMatch(text string) bool {
	if !p.folds {
		return p.needs.isMetBy(text)
	}
	// These three are outside ASCII, and turn into its letters in another case.
	return p.needs.isMetBy(strings.ToLower(text)) ||
		strings.Contains(text, "ſ") || strings.Contains(text, "\u212A") || strings.Contains(text, "İ")
}

// MatchString is the expression's.
func (p *Pattern) MatchString(text string) bool {
	return p.MayMatch(text) && p.Regexp.MatchString(text)
}

// FindString is the expression's.
func (p *Pattern) FindString(text string) string {
	if !p.MayMatch(text) {
		return ""
	}
	return p.Regexp.FindString(text)
}

// need is a word, all of several needs, or any of them. The zero value is always met.
type need struct {
	word string
	// opens and closes say that a word's boundary stands before it, and after it.
	opens, closes bool
	all, any      []need
}

func (n *need) isMetBy(text string) bool {
	for i := range n.all {
		if !n.all[i].isMetBy(text) {
			return false
		}
	}
	for i := range n.any {
		if n.any[i].isMetBy(text) {
			return true
		}
	}
	return n.any == nil && n.standsIn(text)
}

func (n *need) standsIn(text string) bool {
	for from := 0; from <= len(text); from++ {
		at := strings.Index(text[from:], n.word)
		if at < 0 {
			return false
		}
		from += at
		if (!n.opens || isBoundary(text, from)) && (!n.closes || isBoundary(text, from+len(n.word))) {
			return true
		}
	}
	return false
}

func isBoundary(text string, at int) bool {
	return (at > 0 && syntax.IsWordChar(rune(text[at-1]))) != (at < len(text) && syntax.IsWordChar(rune(text[at])))
}

// boundary stands for \b in a spelling. No UTF-8 has it.
const boundary = "\xff"

func ignoresCase(tree *syntax.Regexp) bool {
	return tree.Op == syntax.OpLiteral && tree.Flags&syntax.FoldCase != 0 || slices.ContainsFunc(tree.Sub, ignoresCase)
}

func anyOf(words []string) (n need) {
	for _, word := range words {
		letters := strings.ReplaceAll(word, boundary, "")
		if letters == "" {
			return need{}
		}
		n.any = append(n.any, need{
			word:   letters,
			opens:  strings.HasPrefix(word, boundary),
			closes: strings.HasSuffix(word, boundary),
		})
	}
	return n
}

func (p *Pattern) needOf(tree *syntax.Regexp) (n need) {
	if words := p.spellings(tree); words != nil {
		return anyOf(words)
	}
	switch tree.Op {
	case syntax.OpCapture, syntax.OpPlus:
		return p.needOf(tree.Sub[0])
	case syntax.OpAlternate:
		for _, sub := range tree.Sub {
			n.any = append(n.any, p.needOf(sub))
		}
	case syntax.OpConcat:
		run := []string{""}
		for _, sub := range tree.Sub {
			words := p.spellings(sub)
			if longer := joined(run, words); longer != nil {
				run = longer
				continue
			}
			n.all = append(n.all, anyOf(run))
			run = words
			if words == nil {
				n.all = append(n.all, p.needOf(sub))
				run = []string{""}
			}
		}
		n.all = append(n.all, anyOf(run))
		slices.SortStableFunc(n.all, func(a, b need) int { return len(a.any) - len(b.any) }) // the quickest first
	}
	return n
}

const mostSpellings = 12

// spellings returns all the texts that an expression can match, or nil if they are many.
func (p *Pattern) spellings(tree *syntax.Regexp) (words []string) {
	switch tree.Op {
	case syntax.OpWordBoundary:
		return []string{boundary}
	case syntax.OpEmptyMatch, syntax.OpNoWordBoundary,
		syntax.OpBeginLine, syntax.OpEndLine, syntax.OpBeginText, syntax.OpEndText:
		return []string{""}
	case syntax.OpLiteral:
		return p.spelling(string(tree.Rune))
	case syntax.OpCharClass:
		return p.letters(tree.Rune)
	case syntax.OpCapture:
		return p.spellings(tree.Sub[0])
	case syntax.OpQuest:
		words = p.spellings(tree.Sub[0])
		if words != nil {
			return append(words, "")
		}
	case syntax.OpConcat:
		words = []string{""}
		for _, sub := range tree.Sub {
			words = joined(words, p.spellings(sub))
		}
	case syntax.OpAlternate:
		for _, sub := range tree.Sub {
			more := p.spellings(sub)
			if more == nil {
				return nil
			}
			words = append(words, more...)
		}
	}
	return words
}

// spelling is nil for a text that would not be found as it is written.
func (p *Pattern) spelling(text string) []string {
	switch {
	case strings.ContainsRune(text, '\uFFFD'): // which also matches a byte that is no UTF-8
		return nil
	case !p.folds:
		return []string{text}
	case strings.ContainsFunc(text, func(r rune) bool { return r > '~' }):
		return nil
	}
	return []string{strings.ToLower(text)}
}

// letters spells a class, given as pairs of its first and last.
func (p *Pattern) letters(ranges []rune) (words []string) {
	const few = 4
	for pair := range slices.Chunk(ranges, 2) {
		for r := pair[0]; r <= pair[1]; r++ {
			letter := p.spelling(string(r))
			if letter == nil || len(words) == few {
				return nil
			}
			words = append(words, letter...)
		}
	}
	return words
}

// joined returns each start with each ending, or nil if they are many or either is.
func joined(starts, endings []string) (words []string) {
	if len(starts) > 1 && len(endings) > 1 && len(starts)*len(endings) > mostSpellings {
		return nil
	}
	for _, start := range starts {
		for _, ending := range endings {
			words = append(words, start+ending)
		}
	}
	return words
}
