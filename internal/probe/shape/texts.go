package shape

import (
	"regexp"
	"regexp/syntax"
	"slices"
	"strings"

	"github.com/callpact/callpact/internal/base/value"
	"github.com/callpact/callpact/internal/contract/schema"
)

// strings proposes texts for the form, the likeliest first.
func (f form) strings() []*value.Value {
	var texts []string
	for _, name := range f.all("format") {
		if example := schema.FormatExample(name.Text); example != "" {
			texts = append(
				texts,
				example,
				strings.Replace(example, "example", "other.example", 1),
				strings.Replace(example, "30", "31", 1),
				strings.Replace(example, "2", "3", 1),
			)
		}
	}
	proposed := kids(value.NewStrings(texts))
	for _, pattern := range f.all("pattern") {
		proposed = append(proposed, Matching(pattern.Text)...)
	}
	return slices.Concat(
		proposed,
		kids(value.NewStrings([]string{"text", "other", "third"})),
		f.stringsOf(max(f.least("minLength"), 1)),
		f.stringsOf(f.least("minLength")),
	)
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
	return kids(
		value.NewStrings(slices.DeleteFunc(texts, func(text string) bool { return len([]rune(text)) != length })),
	)
}

// NearMisses returns texts that a lax comparison would take for the given one.
func NearMisses(text string) []*value.Value {
	runes := []rune(text)
	if len(runes) == 0 {
		return nil
	}
	last := len(runes) - 1
	misses := []string{
		string(runes[:last]) + "9",
		string(runes[:last]) + "x",
		strings.ToUpper(text),
		strings.ToLower(text),
		text + " ",
		string(runes[:last]),
	}
	return Distinct(kids(value.NewStrings(slices.DeleteFunc(misses, func(miss string) bool { return miss == text }))))
}

// styles counts the ways in which a pattern is spelt out.
const styles = 5

// Matching proposes texts for a pattern. They ignore its lookarounds, so not all may match.
func Matching(pattern string) (texts []*value.Value) {
	tree := parsePattern(pattern)
	for style := 0; tree != nil && style < styles; style++ {
		texts = append(
			texts,
			value.NewString(string(spell(tree, style, 2))),
			value.NewString(string(spell(tree, style, 0))),
		)
	}
	return texts
}

// Spelt returns a shortest match of a valid pattern in RE2's syntax.
func Spelt(pattern string) string {
	tree, _ := syntax.Parse(pattern, syntax.Perl)
	return string(spell(tree, 0, 0))
}

// lookarounds finds the openings of what RE2 lacks. Each becomes a named group, which is not spelt out.
var lookarounds = regexp.MustCompile(`\(\?<?[=!]`)

func parsePattern(pattern string) *syntax.Regexp {
	tree, _ := syntax.Parse(lookarounds.ReplaceAllString(schema.PlainPattern(pattern), "(?P<lookaround>"), syntax.Perl)
	return tree
}

// spell writes one match of a pattern. style picks among alternatives and characters, and spare is how much longer than
// the shortest it should be.
func spell(tree *syntax.Regexp, style, spare int) (text []rune) {
	steps := 0
	var write func(*syntax.Regexp)
	write = func(tree *syntax.Regexp) {
		steps++
		if steps > 4*maxLength || tree.Name == "lookaround" {
			return
		}
		switch tree.Op {
		case syntax.OpLiteral:
			text = append(text, tree.Rune...)
		case syntax.OpCharClass, syntax.OpAnyChar, syntax.OpAnyCharNotNL:
			text = append(text, oneOf(tree.Rune, style, len(text)))
		case syntax.OpAlternate:
			write(tree.Sub[style%len(tree.Sub)])
		case syntax.OpConcat, syntax.OpCapture:
			for _, part := range tree.Sub {
				write(part)
			}
		case syntax.OpStar, syntax.OpPlus, syntax.OpQuest, syntax.OpRepeat:
			least := max(tree.Min, map[syntax.Op]int{syntax.OpPlus: 1}[tree.Op])
			most := map[syntax.Op]int{syntax.OpStar: -1, syntax.OpPlus: -1, syntax.OpQuest: 1, syntax.OpRepeat: tree.Max}[tree.Op]
			for count := 0; count < least || spare > 0 && count != most; count++ {
				before := len(text)
				write(tree.Sub[0])
				if count >= least {
					spare -= max(1, len(text)-before)
				}
			}
		}
	}
	write(tree)
	return text
}

// oneOf picks a character from ranges, a readable one if it can. The last style mixes their kinds, as a password's
// pattern asks.
func oneOf(ranges []rune, style, position int) rune {
	held := slices.DeleteFunc([]rune([]string{"aA1_-", "bB2_-", "9Zz", "0Aa", "aA1!@_-"}[style]), func(r rune) bool {
		i, isEnd := slices.BinarySearch(ranges, r)
		return len(ranges) > 0 && !isEnd && i%2 == 0
	})
	if len(held) == 0 {
		return min(max(ranges[len(ranges)-2], '!'), ranges[len(ranges)-1])
	}
	return held[position*(style/(styles-1))%len(held)]
}
