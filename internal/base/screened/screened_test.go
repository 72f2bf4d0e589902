package screened_test

import (
	"regexp"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/callpact/callpact/internal/base/screened"
	"github.com/callpact/callpact/internal/dev/testkit"
)

func TestTheScreenNeverHidesAMatch(t *testing.T) {
	atoms := strings.Fields(`a ab k s K é σ İ \b ^ $ . \w [ab] [^a] (a|bs|) (ab|ak) (?i) (?i:sk) (?-i:K) a? (ab)* b+ s{0,2} | \x{FFFD}`)
	letters := []string{"a", "b", "k", "s", "A", "K", "S", "K", "ſ", "é", "É", "σ", "ς", "İ", "i", " ", "\xff"}
	testkit.Property(t, func(t *rapid.T) {
		expression := regexp.MustCompile(strings.Join(rapid.SliceOfN(rapid.SampledFrom(atoms), 1, 5).Draw(t, "pattern"), ""))
		pattern := screened.New(expression)
		for range 200 {
			text := strings.Join(rapid.SliceOfN(rapid.SampledFrom(letters), 0, 5).Draw(t, "text"), "")
			if expression.MatchString(text) && !pattern.MayMatch(text) {
				t.Fatalf("%s matches %q, which is screened out", expression, text)
			}
		}
	})
}

func TestATextWithoutTheWordsIsScreenedOut(t *testing.T) {
	pattern := screened.New(regexp.MustCompile(`(?i)\b(has|have) been \w+ cancell?ed`))
	if pattern.MayMatch("It has been shipped.") || !pattern.MatchString("It HAS been duly canceled.") {
		t.Error("the screen does not go by the words")
	}
}
