package differential

import (
	"flag"
	"maps"
	"os"
	"strings"
	"testing"

	"github.com/callpact/callpact/internal/base/value"
	"github.com/callpact/callpact/internal/contract/schema"
)

const (
	seed          = 1
	standardPairs = 25_000
)

var (
	pairs  = flag.Int("pairs", standardPairs, "how many pairs to compare")
	export = flag.String("export", "", "write the standard pairs and their verdicts to this file, for a third opinion")
)

func compile(t *testing.T, doc *value.Value, formats bool) *schema.Schema {
	t.Helper()
	s, err := schema.Compile(doc, schema.Options{Formats: formats})
	if err != nil {
		t.Fatalf("%v\nschema: %s", err, doc.JSON())
	}
	return s
}

func TestBothCheckersAgree(t *testing.T) {
	var valid, invalid, disagreements int
	abstentions := map[schema.Abstention]int{}
	for trial := range Trials(seed, *pairs) {
		s := compile(t, trial.Schema, trial.Formats)
		for _, v := range trial.Values {
			result, reason := s.CheckExplained(v)
			switch {
			case result.Limit != "":
				t.Errorf("%s\nschema: %s\nvalue: %s", result.Limit, trial.Schema.JSON(), v.JSON())
			case len(result.Findings) == 0:
				valid++
			default:
				invalid++
			}
			if result.Abstained {
				abstentions[reason]++
			}
			if result.Disagreement {
				if disagreements++; disagreements <= 5 {
					t.Errorf("the oracle disagrees with %v\nschema: %s\nvalue: %s", result.Findings, trial.Schema.JSON(), v.JSON())
				}
			}
		}
	}
	t.Logf("%d pairs: %d valid, %d invalid, %d disagreements, abstentions %v", valid+invalid, valid, invalid, disagreements, abstentions)
	if valid+invalid != *pairs || 4*min(valid, invalid) < *pairs {
		t.Errorf("want %d pairs, at least a quarter valid and a quarter invalid", *pairs)
	}
	want := map[schema.Abstention]int{schema.DynamicScope: 125, schema.EmptyEnum: 30, schema.LookaroundInNames: 50, schema.TooCostly: 3}
	if *pairs == standardPairs && !maps.Equal(abstentions, want) {
		t.Errorf("want the abstentions %v", want)
	}
	if abstentions[schema.Crashed]+abstentions[schema.SchemaRefused] > 0 {
		t.Error("the oracle should take every schema that is drawn")
	}
}

func TestEveryKeywordIsDrawn(t *testing.T) {
	drawn := map[string]int{}
	for trial := range Trials(seed, standardPairs) {
		schema.Walk(trial.Schema, func(_ string, subschema *value.Value) {
			for _, keyword := range subschema.Keys() {
				drawn[keyword]++
			}
		})
	}
	for _, keyword := range schema.Keywords() {
		// $vocabulary belongs in a metaschema, and none is ever loaded.
		if drawn[keyword] < 20 && keyword != "$vocabulary" {
			t.Errorf("%s was drawn %d times, want 20 or more", keyword, drawn[keyword])
		}
	}
}

// The hash holds the generator to the same pairs everywhere. Formats are off, as in other validators.
func TestPairsAndVerdictsArePinned(t *testing.T) {
	var lines strings.Builder
	for trial := range Trials(seed, standardPairs) {
		s := compile(t, trial.Schema, false)
		for _, v := range trial.Values {
			lines.WriteString(value.NewObject("schema", trial.Schema, "value", v, "valid", len(s.Check(v).Findings) == 0).JSON() + "\n")
		}
	}
	if got, want := value.Hash(lines.String()), "91a573ddab04ff81"; got != want {
		t.Errorf("the pairs hash to %s, want %s; if the generator was changed, run `make differential` and pin the new hash", got, want)
	}
	if *export != "" {
		if err := os.WriteFile(*export, []byte(lines.String()), 0o666); err != nil {
			t.Fatal(err)
		}
	}
}
