package redact_test

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"regexp"
	"strings"
	"testing"

	"github.com/callpact/callpact/internal/base/redact"
	"github.com/callpact/callpact/internal/base/source"
	"github.com/callpact/callpact/internal/base/value"
)

func exitFor(patterns ...string) *redact.Exit {
	var compiled []*regexp.Regexp
	for _, pattern := range patterns {
		compiled = append(compiled, regexp.MustCompile(pattern))
	}
	return redact.New([]string{"hush-0123456789"}, compiled).Exit()
}

func TestExitConcealsWhatAMessageQuotes(t *testing.T) {
	for _, row := range []struct{ pattern, message, want string }{
		{`CARD-\d{12}`, `card is "CARD-1234…, not allowed`, `card is "[redacted]…, not allowed`},
		{`CARD-\d{12}`, `card is "CARD-x…`, `card is "CARD-x…`},
		{`CARD`, `bad key hush-0123…`, `bad key [redacted]…`},
		{`\w+@example\.com`, `to is "a b carol@exa…`, `to is "a b [redacted]…`},
		{`say "\w+" twice`, `is "say \"swordfish\…`, `is "[redacted]…`},
		{`^\d{6}$`, `pin is 123456, above 1234567`, `pin is [redacted], above 1234567`},
		{`^\+\d{6}$`, `phone is "+123456"`, `phone is "[redacted]"`},
		{`CARD-\d+`, `… and 3 more`, `… and 3 more`},
	} {
		if got := exitFor(row.pattern).Text(row.message); got != row.want {
			t.Errorf("%s in %s: got %s, want %s", row.pattern, row.message, got, row.want)
		}
	}
}

func TestNoCutOfAQuotedSecretShowsIt(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	exit := exitFor(`(?s)KEY<.{30}>`)
	alphabet := []rune("ZZZZ\"\\\n\x01é")
	for range 2000 {
		secret := make([]rune, 30)
		for i := range secret {
			secret[i] = alphabet[random.IntN(len(alphabet))]
		}
		quoted := "a KEY<" + string(secret) + "> b"
		for range random.IntN(3) {
			quoted = value.Quote(quoted)
		}
		message := "it is " + value.Shorten(quoted, random.IntN(len(quoted))) + ", which is wrong"
		if got := exit.Text(message); strings.Contains(got, "Z") || !strings.HasSuffix(got, "which is wrong") {
			t.Fatalf("%s became %s", message, got)
		}
	}
}

type model struct {
	Name, Bucket, Text string
	Counts             map[string]int
	Parts              []*model
	Pair               [2]any
	Arguments          *value.Value
	Spot               source.Spot
	Err                error
}

func TestConcealCopiesOnlyWhatHoldsASecret(t *testing.T) {
	clean, shared := &model{Name: "plain"}, &model{Name: "CARD-1"}
	original := model{
		Bucket:    "valid",
		Text:      "valid CARD-2, and then CARD…",
		Counts:    map[string]int{"CARD-3": 3, "CARD-4": 4},
		Parts:     []*model{clean, shared, shared},
		Pair:      [2]any{"CARD-5", 5},
		Arguments: value.NewObject("CARD-6", "CARD-7"),
		Spot:      source.Spot{File: &source.File{Name: "CARD-8.yaml"}},
		Err:       errors.New("no CARD-9"),
	}
	got := redact.Conceal(exitFor(`CARD-\d`, `valid`).Keeping("valid"), original)
	shown := fmt.Sprint(got.Text, got.Counts, *got.Parts[1], got.Pair, got.Arguments.JSON(), got.Spot.Place(), got.Err)
	if strings.Contains(shown, "CARD-") {
		t.Errorf("a secret is left in %s", shown)
	}
	if got.Bucket != "valid" || got.Text != "[redacted] [redacted], and then CARD…" || len(got.Counts) != 2 {
		t.Errorf("too much is gone from %s", shown)
	}
	if got.Parts[0] != clean || got.Parts[1] != got.Parts[2] {
		t.Error("what was shared is no longer so")
	}
	if shared.Name != "CARD-1" || original.Counts["CARD-3"] != 3 || original.Pair[0] != "CARD-5" {
		t.Error("the model itself was changed")
	}
}

func TestConcealIsFreeWithNothingToHide(t *testing.T) {
	m := &model{Name: "CARD-1"}
	if allocations := testing.AllocsPerRun(10, func() { m = redact.Conceal(nil, m) }); allocations > 0 {
		t.Errorf("it made %v allocations", allocations)
	}
}
