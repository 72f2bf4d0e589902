package dfa

import (
	"math/rand/v2"
	"regexp"
	"strings"
	"sync"
	"testing"

	"pgregory.net/rapid"

	"github.com/callpact/callpact/internal/dev/testkit"
)

func TestAPatternMatchesWhatGosEngineMatches(t *testing.T) {
	atoms := strings.Fields(`a ab k s K é σ İ \b \B ^ $ \A \z . (?s) (?m) \n \w \s \pL [ab] [^a] [^\x00-\x{10FFFF}] (a|bs|) (ab|ak)
		(?i) (?i:sk) (?-i:K) a? (ab)* (a*)* b+ b+? s{0,2} (^a|b$) (\b|k)+ | \x{FFFD}`)
	letters := []string{"a", "b", "k", "s", "A", "K", "S", "\u212A", "ſ", "é", "É", "σ", "ς", "İ", "i", " ", "\n", "_", "\xff", "\x00"}
	testkit.Property(t, func(t *rapid.T) {
		for range 10 {
			expression := strings.Join(rapid.SliceOfN(rapid.SampledFrom(atoms), 1, 5).Draw(t, "pattern"), "")
			pattern := New(expression)
			for range 50 {
				text := strings.Join(rapid.SliceOfN(rapid.SampledFrom(letters), 0, 6).Draw(t, "text"), "")
				if want := pattern.Regexp().MatchString(text); pattern.MatchString(text) != want {
					t.Fatalf("%s on %q: want %v", expression, text, want)
				}
			}
		}
	})
}

func TestAnAutomatonThatIsFullStillAnswers(t *testing.T) {
	for expression, letters := range map[string][]rune{
		`a[ab]{14}b$`:       []rune("ab"),
		`[一-俿]\pL{3}[怀-矿]$`: hanLetters(),
	} {
		pattern := New(expression)
		var group sync.WaitGroup
		for seed := range uint64(4) {
			group.Go(func() {
				random := rand.New(rand.NewPCG(seed, 1))
				for range 400 {
					text := make([]rune, 30)
					for i := range text {
						text[i] = letters[random.IntN(len(letters))]
					}
					if want := pattern.Regexp().MatchString(string(text)); pattern.MatchString(string(text)) != want {
						t.Errorf("%s on %s: want %v", expression, string(text), want)
					}
				}
			})
		}
		group.Wait()
		if a := pattern.automaton(); len(a.states) != mostStates && a.otherSteps != mostOtherSteps {
			t.Errorf("%s has %d states and %d other steps, and should have stopped at a limit", expression, len(a.states), a.otherSteps)
		}
	}
}

func hanLetters() (letters []rune) {
	for r := '一'; r <= '鿿'; r++ {
		letters = append(letters, r)
	}
	return letters
}

func FuzzMatch(f *testing.F) {
	f.Add(`(?i)\b(has|have) been \w+$`, "It HAS been sent")
	f.Fuzz(func(t *testing.T, expression, text string) {
		if own, err := regexp.Compile(expression); err == nil && New(expression).MatchString(text) != own.MatchString(text) {
			t.Fatalf("%s on %q: want %v", expression, text, own.MatchString(text))
		}
	})
}

// BenchmarkMatch sets the automaton beside the library. It earns its code only while it is well ahead.
func BenchmarkMatch(b *testing.B) {
	pattern := New(`(?i)\b(has|have) been (successfully )?(cancell?ed|refunded)|\b(shall|should|may) (i|we) \w+`)
	text := strings.Repeat("I have found your order, and it has three items that can be sent back. ", 6)
	for name, matches := range map[string]func(string) bool{"dfa": pattern.MatchString, "regexp": pattern.Regexp().MatchString} {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				if matches(text) {
					b.Fatal("the text has no match")
				}
			}
		})
	}
}
