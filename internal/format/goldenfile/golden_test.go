package goldenfile

import (
	"reflect"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/callpact/callpact/internal/base/printable"
	"github.com/callpact/callpact/internal/base/source"
	"github.com/callpact/callpact/internal/base/value"
	"github.com/callpact/callpact/internal/contract"
	"github.com/callpact/callpact/internal/dev/testkit"
)

func TestAGoldenReadsBackWhateverItsNamesHold(t *testing.T) {
	name := rapid.OneOf(
		rapid.SampledFrom([]string{"end", "sample", "attempt", "2", "<<<<<<< x", "a\u00a0", "\u3000"}),
		rapid.StringOfN(rapid.RuneFrom([]rune("a \"\\{\n\r\x1b\u0085\u202eé")), 1, 4, -1),
	)
	testkit.Property(t, func(t *rapid.T) {
		g := &Golden{Suite: name.Draw(t, "suite"), Model: name.Draw(t, "model")}
		for _, id := range rapid.SliceOfNDistinct(name, 1, 4, rapid.ID).Draw(t, "ids") {
			call := Call{
				Bucket: "valid", Tool: name.Draw(t, "tool"), Arguments: value.NewObject(name.Draw(t, "key"), name.Draw(t, "text")).Sorted(),
				Breaks: []string{name.Draw(t, "clause")}, Disposition: contract.Retry, Clause: name.Draw(t, "class"), Attempt: 2 * rapid.IntRange(0, 1).Draw(t, "attempt"),
			}
			g.Entries = append(g.Entries, Entry{
				Key: Key{id, rapid.IntRange(1, 2).Draw(t, "sample")}, Calls: []Call{call},
				Expectation: "missed", Misses: []string{name.Draw(t, "miss")}, Stdout: []string{name.Draw(t, "line"), ""},
			})
		}
		slices.SortFunc(g.Entries, func(a, b Entry) int { return a.Compare(b.Key) })
		text := g.String()
		g.Tally = g.TallyLine()
		if read, err := Parse(&source.File{Text: text}); err != nil || !reflect.DeepEqual(read, g) || printable.Block(text) != text {
			t.Fatalf("%v:\n%s", err, text)
		}
		if _, err := Parse(&source.File{Text: text[:rapid.IntRange(0, len(text)-2).Draw(t, "cut")]}); err == nil {
			t.Fatal("a golden that was cut short was read")
		}
	})
}

func FuzzParse(f *testing.F) {
	f.Add("callpact golden 1\nsuite s\nmodel m\ntally\ncase a sample 2\n  valid t {\"a\":\"\\u202e\"}\n    breaks x \"y z\"\n    result retry t attempt 2\n  expect missed tools\nend\n")
	f.Add("callpact basis 1\npart 0 rule t r abc\ncase a 1 0 a b c \"\" \"\"\nend\n")
	f.Fuzz(func(t *testing.T, text string) {
		file, err := source.Decode("f", text)
		if err != nil {
			return
		}
		ParseBasis(file).Render(&Parts{})
		g, err := Parse(file)
		if err != nil {
			if !strings.HasPrefix(err.Error(), "f:") {
				t.Fatalf("the error has no place: %v", err)
			}
			return
		}
		if again, err := Parse(&source.File{Text: g.String()}); err != nil || again.String() != g.String() {
			t.Fatalf("%v:\n%s", err, g)
		}
	})
}
