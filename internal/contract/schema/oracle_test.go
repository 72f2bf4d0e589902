package schema

import (
	"testing"

	"github.com/callpact/callpact/internal/base/value"
)

func TestDisagreementIsReportedEitherWay(t *testing.T) {
	Tamper = func(_ *value.Value, valid bool) bool { return !valid }
	defer func() { Tamper = nil }()
	s := mustCompile(t, `{"maximum":1}`)
	for number, findings := range map[int]int{1: 0, 2: 1} {
		if got := s.Check(value.NewInt(number)); !got.Disagreement || got.Abstained || len(got.Findings) != findings {
			t.Errorf("%d: got %+v", number, got)
		}
	}
}

func TestAbstentionKeepsTheBuiltInVerdict(t *testing.T) {
	for _, test := range []struct {
		want         Abstention
		schema, data string
	}{
		{EmptyEnum, `{"enum":[]}`, `1`},
		{LookaroundInNames, `{"patternProperties":{"^(?!a)":false}}`, `{"b":1}`},
		{DynamicScope, `{"$ref":"list","$defs":{"a":{"$dynamicAnchor":"item","type":"null"},
			"list":{"$id":"list","items":{"$dynamicRef":"#item"},"$defs":{"a":{"$dynamicAnchor":"item"}}}}}`, `[1]`},
		{TooCostly, `{"maximum":1}`, `1e999999999`},
		{SchemaRefused, `{"$ref":"#/$defs/100%","$defs":{"100%":false}}`, `1`},
		{NotStrictJSON, `{"properties":{"a":{"type":"null"}}}`, `{"a":1,"a":null}`},
	} {
		t.Run(string(test.want), func(t *testing.T) {
			data, err := value.ParseLenient(test.data)
			if err != nil {
				t.Fatal(err)
			}
			got, reason := mustCompile(t, test.schema).CheckExplained(data)
			if reason != test.want || !got.Abstained || got.Disagreement || len(got.Findings) != 1 {
				t.Errorf("got %+v %q", got, reason)
			}
		})
	}
}

func TestAPanicInTheLibraryIsAnAbstention(t *testing.T) {
	s := mustCompile(t, `{}`)
	s.oracle.once.Do(func() {}) // leaves the library's schema nil
	if got, reason := s.CheckExplained(value.NewInt(1)); reason != Crashed || !got.Abstained {
		t.Errorf("got %+v %q", got, reason)
	}
}

func TestARepeatedKeywordIsNoDisagreement(t *testing.T) {
	doc, err := value.ParseLenient(`{"items":[false],"items":{}}`)
	if err != nil {
		t.Fatal(err)
	}
	s, err := Compile(doc, Options{})
	if err != nil {
		t.Fatal(err)
	}
	if got, reason := s.CheckExplained(value.MustParse(`[1]`)); reason != NotStrictJSON || got.Disagreement {
		t.Errorf("got %+v %q", got, reason)
	}
}

func TestAKeptAnswerIsOnlyForItsOwnSchemaAndValue(t *testing.T) {
	even, odd := mustCompile(t, `{"multipleOf":2}`), mustCompile(t, `{"not":{"multipleOf":2}}`)
	// There are more answers than places, so some take each other's.
	for range 2 {
		for n := range keptAnswers {
			for s, isValid := range map[*Schema]bool{even: n%2 == 0, odd: n%2 == 1} {
				if got, reason := s.oracle.judge(s.root, value.NewInt(n), 0); got != isValid || reason != "" {
					t.Fatalf("for %d the oracle says %v %s", n, got, reason)
				}
			}
		}
	}
}

func TestAKeptAnswerStillDisagreesWithAWrongBuiltInChecker(t *testing.T) {
	s := mustCompile(t, `{"maximum":1}`)
	s.Check(value.NewInt(2))
	s.root.numbers = nil
	if !s.Check(value.NewInt(2)).Disagreement {
		t.Error("the kept answer hid the disagreement")
	}
}
