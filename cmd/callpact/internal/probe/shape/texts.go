package shape

import (
	"regexp/syntax"
	"slices"
	"strings"
	"unicode"

	"github.com/callpact/callpact/internal/base/value"
	"github.com/callpact/callpact/internal/contract/schema"
)

// strings proposes texts for the form, the likeliest first.
func (f form) strings() []*value.Value {
	var texts []string
	for _, name := range f.all("format") {
		if example := schema.FormatExample(name.Text); example != "" {
			texts = append(texts, example, strings.Replace(example, "example", "other.example", 1), strings.Replace(example, "30", "31", 1), strings.Replace(example, "2", "3", 1))
		}
	}
	for _, pattern := range f.all("pattern") {
		texts = append(texts, Matching(pattern.Text)...)
	}
	proposed := kids(value.NewStrings(append(texts, "text", "other", "third")))
	least := f.least("minLength")
	return slices.Concat(proposed, f.stringsOf(min(max(least, 4), f.most("maxLength", maxLength))), f.stringsOf(least))
}

// stringsOf proposes texts of exactly that many characters.
func (f form) stringsOf(length int) []*value.Value {
	if length < 0 || length > maxLength {
		return nil
	}
	var texts []string
	for _, pattern := range f.all("pattern") {
		tree := parsePattern(pattern.Text)
		for style := 0; tree != nil && style < styles; style++ {
			shortest := spell(tree, style, 0)
			text := spell(tree, style, length-len(shortest))
			texts = append(texts, string(text)+strings.Repeat("a", max(0, length-len(text))))
		}
	}
	for _, name := range f.all("format") {
		if example := schema.FormatExample(name.Text); example != "" {
			padding := strings.Repeat("a", max(0, length-len(example)))
			texts = append(texts, example+padding, padding+example)
		}
	}
	// The last is longer in bytes than in characters.
	for _, filler := range []string{"a", "b", "Aa1!", "é"} {
		texts = append(texts, string([]rune(strings.Repeat(filler, length))[:length]))
	}
	return kids(value.NewStrings(slices.DeleteFunc(texts, func(text string) bool { return len([]rune(text)) != length })))
}

// NearMisses returns texts that a lax comparison would take for the given one.
func NearMisses(text string) []*value.Value {
	runes := []rune(text)
	if len(runes) == 0 {
		return nil
	}
	last := len(runes) - 1
	misses := []string{string(runes[:last]) + "9", string(runes[:last]) + "x", strings.ToUpper(text), strings.ToLower(text), text + " ", string(runes[:last])}
	return Distinct(kids(value.NewStrings(slices.DeleteFunc(misses, func(miss string) bool { return miss == text }))))
}

// styles counts the ways in which a pattern is spelt out.
const styles = 5

// Matching proposes texts for a pattern. They ignore its lookarounds, so not all may match.
func Matching(pattern string) (texts []string) {
	tree := parsePattern(pattern)
	for style := 0; tree != nil && style < styles; style++ {
		texts = append(texts, string(spell(tree, style, 2)), string(spell(tree, style, 0)))
	}
	return texts
}

func parsePattern(pattern string) *syntax.Regexp {
	tree, _ := syntax.Parse(withoutLookarounds(schema.PlainPattern(pattern)), syntax.Perl)
	return tree
}

func withoutLookarounds(plain string) string {
	var kept []byte
	depth := 0 // within a lookaround
	for i := 0; i < len(plain); i++ {
		opens := slices.ContainsFunc([]string{"(?=", "(?!", "(?<=", "(?<!"}, func(mark string) bool { return strings.HasPrefix(plain[i:], mark) })
		switch c := plain[i]; { // a literal bracket is written as its code
		case opens || c == '(' && depth > 0:
			depth++
		case c == ')' && depth > 0:
			depth--
		case depth == 0:
			kept = append(kept, c)
		}
	}
	return string(kept)
}

// speller writes one match of a pattern.
type speller struct {
	text []rune
	// style picks among alternatives and characters, and spare is how much longer than the shortest the text should be.
	style, spare int
	steps        int
}

func spell(tree *syntax.Regexp, style, spare int) []rune {
	s := speller{style: style, spare: spare}
	s.write(tree)
	return s.text
}

func (s *speller) write(tree *syntax.Regexp) {
	if s.steps++; s.steps > 4*maxLength || len(s.text) > maxLength {
		return
	}
	switch tree.Op {
	case syntax.OpLiteral:
		s.text = append(s.text, tree.Rune...)
	case syntax.OpCharClass:
		s.writeOneOf(tree.Rune)
	case syntax.OpAnyChar, syntax.OpAnyCharNotNL:
		s.writeOneOf([]rune{' ', '~'})
	case syntax.OpConcat, syntax.OpCapture:
		for _, part := range tree.Sub {
			s.write(part)
		}
	case syntax.OpAlternate:
		s.write(tree.Sub[s.style%len(tree.Sub)])
	case syntax.OpStar:
		s.repeat(tree.Sub[0], 0, -1)
	case syntax.OpPlus:
		s.repeat(tree.Sub[0], 1, -1)
	case syntax.OpQuest:
		s.repeat(tree.Sub[0], 0, 1)
	case syntax.OpRepeat:
		s.repeat(tree.Sub[0], tree.Min, tree.Max)
	}
}

func (s *speller) repeat(part *syntax.Regexp, least, most int) {
	for range least {
		s.write(part)
	}
	for count := least; s.spare > 0 && count != most; count++ {
		before, spare := len(s.text), s.spare
		s.spare = 0
		s.write(part)
		written := len(s.text) - before
		if written == 0 || written > spare {
			s.text, s.spare = s.text[:before], spare
			return
		}
		s.spare = spare - written
	}
}

// writeOneOf prefers readable characters. The last style mixes their kinds, as a password's pattern asks.
func (s *speller) writeOneOf(ranges []rune) {
	var held []rune
	for _, r := range []string{"aA1_-", "bB2_-", "9Zz", "0Aa", "aA1!@_-"}[s.style] {
		for i := 0; i < len(ranges); i += 2 {
			if ranges[i] <= r && r <= ranges[i+1] {
				held = append(held, r)
			}
		}
	}
	switch {
	case held != nil && s.style == styles-1:
		s.text = append(s.text, held[len(s.text)%len(held)])
	case held != nil:
		s.text = append(s.text, held[0])
	case len(ranges) > 0:
		r := ranges[s.style%len(ranges)]
		if !unicode.IsGraphic(r) {
			r = min(max(ranges[len(ranges)-2], '!'), ranges[len(ranges)-1])
		}
		s.text = append(s.text, r)
	}
}
