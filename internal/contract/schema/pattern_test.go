package schema

import (
	"strings"
	"testing"

	"github.com/dlclark/regexp2"
	"pgregory.net/rapid"

	"github.com/callpact/callpact/internal/dev/testkit"
)

func TestPatternsFollowECMAScript(t *testing.T) {
	for _, test := range []struct{ pattern, matches, misses string }{
		{`^a$`, "a", "a\n"},
		{`^.$`, "😀", "\u2028"},
		{`^\d$`, "3", "٣"},
		{`^\w$`, "_", "é"},
		{`^\s$`, "\u00a0", "\u0085"},
		{`^[^\S]$`, "\ufeff", "a"},
		{`a\b`, "aé", "ab"},
		{`a\B`, "ab", "aé"},
		{`^\p{Letter}+$`, "aπ", "a1"},
		{`^[\P{L}a]+$`, "1a", "b"},
		{`^\p{Script=Greek}$`, "π", "p"},
		{`^\u00e9\x41\cJ\u{1F600}\uD83D\uDE00$`, "éA\n😀😀", "é"},
		{`^[^]$|[]`, "\n", "ab"},
		{`^[\w-.]+$`, "a-.", "/"},
		{`^[a-\d]$`, "-", "b"},
		{`^[[:a][\b]$`, "[\b", "b\b"},
		{`^a{,2}}{$`, "a{,2}}{", "aa"},
		{`^a{02}$`, "aa", "a{02}"},
		{`^a{1001,}$`, strings.Repeat("a", 1001), "a"},
		{`^(?<first>.)(.)\2\k<first>$`, "abba", "abab"},
		{`(?<!a)b`, "cb", "ab"},
		{`^(?:(a)|b)*\1$`, "ab", "aba"},
		{`^(?=(é+))\1b`, "ééb", "éé"},
		{`^(?i:(a)\1)b$`, "aAb", "aAB"},
		{`^(?!(a)b)a\1c$`, "ac", "aac"},
		{`^(?=a)b|c`, "c", "b"},
		{`^(?!\.)(?!.*\.\.)[a-z.]+@x$`, "a.b@x", "a..b@x"},
		{`(?i)\A(?P<word>[^b]b)\Z`, "AB", "BB"},
	} {
		// An empty lookbehind changes nothing but the engine.
		for _, source := range []string{test.pattern, test.pattern + "(?<=)"} {
			p, err := compilePattern(source)
			if err != nil {
				t.Errorf("%s: %v", source, err)
				continue
			}
			matches, _ := p.match(test.matches)
			if wrongly, _ := p.match(test.misses); !matches || wrongly {
				t.Errorf("%s: matches %q: %v, matches %q: %v", source, test.matches, matches, test.misses, wrongly)
			}
		}
	}
}

func TestMalformedPatterns(t *testing.T) {
	for _, source := range []string{
		`(`, `)`, `[a`, `\`, `*a`, `a**`, `a{2,1}`, `a{99999999999}`, `[z-a]`, `\p{Nonsense}`, `\p{L`, `\u12`, `\u{110000}`,
		`\h`, `\1`, `\k<a>`, `(?#a)`, `^(?=a)*+`, strings.Repeat(`\p{L}`, 1000), strings.Repeat("(", 30_000),
	} {
		if _, err := compilePattern(source); err == nil || strings.Contains(err.Error(), "%!") {
			t.Errorf("%.40s: got %v", source, err)
		}
	}
}

func TestUsualPatternsRunInLinearTime(t *testing.T) {
	for _, source := range []string{`^(a+)+$`, `^(?=.*\d)(?=.*[A-Z]).{8,}$`, `^(?!\.)(?!.*\.\.)([\w'+\-.]*)\w@(\w+\.)+[a-z]{2,}$`} {
		if p, err := compilePattern(source); err != nil || p.backtracking != nil {
			t.Errorf("%s: got %+v, %v", source, p, err)
		}
	}
}

// Both checkers share the translation, so it is held against an engine that reads the original.
func TestTranslationKeepsTheMeaning(t *testing.T) {
	pieces := rapid.SampledFrom([]string{
		"a", "b", "1", "-", ".", "^", "$", "|", "a*", "b+?", "(a|b)?", "(?:ab){1,2}", `\d`, `\W`, `\s`, `\.`, `\b`,
		"[a-b]", `[^a\d]`, `[\D1]`, "[(|]", "(?=a)", "(?!b|1)", "(?=.*1)", "^(?!a)", "^(?=.b)",
		"(?<=a|1b)", "(?<!^b*)", `(?<=(a+))`, `(.)\1`, "(?:a*|b){2,3}?", "(?:a?b?)*", `\B`,
	})
	testkit.Property(t, func(t *rapid.T) {
		source := strings.Join(rapid.SliceOfN(pieces, 1, 5).Draw(t, "pattern"), "")
		p, err := compilePattern(source)
		if err != nil {
			t.Fatal(err)
		}
		reference := regexp2.MustCompile(source, regexp2.ECMAScript)
		for _, text := range rapid.SliceOfN(rapid.StringOfN(rapid.SampledFrom([]rune("ab1-. (\n")), 0, 4, -1), 30, 30).Draw(t, "texts") {
			want, _ := reference.MatchString(text)
			if got, _ := p.match(text); got != want {
				t.Fatalf("%s on %q: got %v", source, text, got)
			}
		}
	})
}

func TestBacktrackingGoesByStepsAlone(t *testing.T) {
	p, _ := compilePattern(`^(a+)+\1$`)
	const allowed = 1_000_000
	matched, left := p.backtracking.search("aaaaaaaaaaaa!", allowed)
	if matched || left <= 0 {
		t.Fatalf("matched %v with %d steps left", matched, left)
	}
	if _, spare := p.backtracking.search("aaaaaaaaaaaa!", allowed-left); spare != 0 {
		t.Errorf("with just enough steps, %d are left", spare)
	}
	if _, spare := p.backtracking.search("aaaaaaaaaaaa!", allowed-left-1); spare >= 0 {
		t.Error("it finished with a step too few")
	}
}
