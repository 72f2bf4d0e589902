package schema

import (
	"fmt"
	"reflect"
	"slices"
	"strings"
	"sync"
	"testing"

	"pgregory.net/rapid"

	"github.com/callpact/callpact/internal/base/value"
	"github.com/callpact/callpact/internal/dev/testkit"
)

func mustCompile(t testing.TB, doc string) *Schema {
	t.Helper()
	s, err := Compile(value.MustParse(doc), Options{Formats: true})
	if err != nil {
		t.Fatal(err)
	}
	return s
}

// agreed returns the findings on which both checkers gave an answer, and the same one.
func agreed(t *testing.T, doc, data string) []Finding {
	t.Helper()
	result, reason := mustCompile(t, doc).CheckExplained(value.MustParse(data))
	if result.Disagreement || result.Abstained || result.Limit != "" {
		t.Fatalf("got %+v %s", result, reason)
	}
	return result.Findings
}

func TestVerdicts(t *testing.T) {
	const draft7 = `"$schema":"http://json-schema.org/draft-07/schema#"`
	for _, test := range []struct {
		name, schema, data string
		valid              bool
	}{
		{"true is no number", `{"type":"number"}`, `true`, false},
		{"1.0 repeats 1 in a long array", `{"uniqueItems":true}`, `[1,2,3,4,5,6,7,8,9,1.0]`, false},
		{"key order does not make an item unique", `{"uniqueItems":true}`, `[{"a":1,"b":2},2,3,4,5,6,7,8,9,{"b":2,"a":1}]`, false},
		{"1.0 is an integer", `{"type":"integer"}`, `1.0`, true},
		{"true is not in [1]", `{"enum":[1]}`, `true`, false},
		{"big integers stay apart", `{"maximum":9007199254740992}`, `9007199254740993`, false},
		{"0.3 is a multiple of 0.1", `{"multipleOf":0.1}`, `0.3`, true},
		{"numbers beyond a float are ordered", `{"exclusiveMaximum":2e400}`, `1e400`, true},
		{"a huge count is no limit", `{"maxLength":1e30}`, `"a"`, true},
		{"length is in code points", `{"maxLength":1}`, `"😀"`, true},
		{"draft 7 ignores what is beside a $ref", `{` + draft7 + `,"$ref":"#/definitions/a","maximum":1,"definitions":{"a":{}}}`, `2`, true},
		{"2020-12 heeds what is beside a $ref", `{"$ref":"#/$defs/a","maximum":1,"$defs":{"a":{}}}`, `2`, false},
		{"draft 7 ignores later keywords", `{` + draft7 + `,"prefixItems":[false]}`, `[1]`, true},
		{"draft 7 does not assert content", `{` + draft7 + `,"contentMediaType":"application/json"}`, `"{"`, true},
		{"draft 4 bounds", `{"$schema":"http://json-schema.org/draft-04/schema#","minimum":1,"exclusiveMinimum":true}`, `1`, false},
		{"2019-09 recursion", `{"$schema":"https://json-schema.org/draft/2019-09/schema","$recursiveAnchor":true,"type":"array","items":{"$recursiveRef":"#"}}`, `[[1]]`, false},
		{"a list in items, with no $schema", `{"items":[{"type":"string"}],"additionalItems":false}`, `["a",1]`, false},
		{"a list in items, beside a later keyword", `{"items":[true],"unevaluatedItems":false}`, `[1]`, true},
		{"dependencies, with no $schema", `{"dependencies":{"a":["b","b"]}}`, `{"a":1}`, false},
		{"a reference into OpenAPI components", `{"$ref":"#/components/schemas/A","components":{"schemas":{"A":{"pattern":"^(?!a)"}}}}`, `"a"`, false},
		{"sloppy annotations and repeats", `{"title":1,"examples":{},"required":["a","a"],"type":["object","object"]}`, `{"a":1}`, true},
		{"a shared type written out twice", `{"properties":{"a":{"$id":"T","type":"null"},"b":{"$id":"T","type":"null"}}}`, `{"b":1}`, false},
		{"two spellings of a name pattern", `{"patternProperties":{"\\d":{"minimum":1},"[0-9]":{"maximum":2}}}`, `{"1":3}`, false},
		{"a property named like a keyword", `{"properties":{"pattern":{"const":{"title":1}}}}`, `{"pattern":{"title":1}}`, true},
		{"an unknown format", `{"format":"int32"}`, `"a"`, true},
	} {
		t.Run(test.name, func(t *testing.T) {
			if findings := agreed(t, test.schema, test.data); (len(findings) == 0) != test.valid {
				t.Errorf("got %v, want valid = %v", findings, test.valid)
			}
		})
	}
}

func TestFindings(t *testing.T) {
	const pets = `{"oneOf":[{"$ref":"#/$defs/cat"},{"properties":{"kind":{"const":"dog"}},"required":["breed"]}],
		"$defs":{"cat":{"properties":{"kind":{"const":"cat"}},"required":["lives"]}}}`
	for _, test := range []struct{ schema, data, want string }{
		{`{"properties":{"speed_mps":{"maximum":2}}}`, `{"speed_mps":5}`, `maximum|speed_mps|speed_mps is 5, above the maximum of 2`},
		{`{"minimum":2}`, `1`, `minimum||the value is 1, below the minimum of 2`},
		{`{"exclusiveMinimum":2}`, `2`, `exclusiveMinimum||the value is 2, but must be above 2`},
		{`{"exclusiveMaximum":2}`, `2.0`, `exclusiveMaximum||the value is 2.0, but must be below 2`},
		{`{"multipleOf":5}`, `7`, `multipleOf||the value is 7, not a multiple of 5`},
		{`{"items":{"properties":{"rate_cents":{"type":["integer","null"],"enum":[1]}}}}`, `[{"rate_cents":"1"}]`, `type|rate_cents|[0].rate_cents is "1", not an integer or null`},
		{`{"properties":{"stops":{"items":{"required":["depot"]}}}}`, `{"stops":[{"depot":1},{}]}`, `required|stops.depot|stops[1].depot is required, but missing`},
		{`{"enum":["lobby","dock"]}`, `"loby"`, `enum||the value is "loby", not an allowed value; did you mean "lobby"?`},
		{`{"enum":["lobby",2]}`, `"roof"`, `enum||the value is "roof", not an allowed value; use one of "lobby", 2`},
		{`{"const":1}`, `2`, `const||the value is 2, not 1`},
		{`{"properties":{"room":{}},"additionalProperties":false}`, `{"rom":1}`, `additionalProperties|rom|rom is not a known property; did you mean "room"?`},
		{`{"properties":{"room":{}},"additionalProperties":false}`, `{"rom":1,"room":1}`, `additionalProperties|rom|rom is not a known property; leave it out`},
		{`{"additionalProperties":false}`, `{"a.b\n":1}`, `additionalProperties|"a.b\n"|"a.b\n" is not a known property; leave it out`},
		{`{"unevaluatedProperties":false}`, `{"a":1}`, `unevaluatedProperties|a|a is not allowed; leave it out`},
		{`{"properties":{"a":false}}`, `{"a":1}`, `false|a|a is not allowed; leave it out`},
		{`{"prefixItems":[{}],"items":false}`, `[1,2]`, `items||[1] is not allowed; leave it out`},
		{`{"propertyNames":{"maxLength":1}}`, `{"ab":1}`, `propertyNames|ab|ab is not an allowed name; names must fit {"maxLength":1}`},
		{`{"dependentRequired":{"a":["b"]}}`, `{"a":1}`, `dependentRequired|b|b is required when a is given, but missing`},
		{`{"minLength":2}`, `"é"`, `minLength||the value has 1 character, below the minimum of 2`},
		{`{"maxItems":1}`, `[1,2]`, `maxItems||the value has 2 items, above the maximum of 1`},
		{`{"minProperties":1}`, `{}`, `minProperties||the value has 0 properties, below the minimum of 1`},
		{`{"pattern":"^\\d+$"}`, `"a"`, `pattern||the value is "a", which does not match the pattern ^\d+$`},
		{`{"format":"date"}`, `"May 1"`, `format||the value is "May 1", not in the date format; write it like "2030-01-31"`},
		{`{"uniqueItems":true}`, `[1,2,1.0]`, `uniqueItems||the value has 1 at both [0] and [2]; list each item once`},
		{`{"contains":{"const":1}}`, `[2]`, `contains||the value has no item that fits {"const":1}; add one`},
		{`{"contains":{},"maxContains":1}`, `[1,2]`, `maxContains||the value has 2 items of the required kind, above the maximum of 1`},
		{`{"not":{"const":1}}`, `1`, `not||the value is 1, but must not fit {"const":1}`},
		{`{"if":{"required":["a"]},"then":{"required":["b"]}}`, `{"a":1}`, `required|b|b is required, but missing`},
		{`{"allOf":[{"required":["a"]},{"required":["a"]}]}`, `{}`, `required|a|a is required, but missing`},
		{`{"anyOf":[{"type":"integer","maximum":2},{"type":"null"}]}`, `5`, `maximum||the value is 5, above the maximum of 2`},
		{`{"anyOf":[{"type":"integer"},{"type":"null"}]}`, `"5"`, `anyOf||the value is "5", not an integer or null`},
		{`{"anyOf":[{"required":["a"]},{"required":["b"]}]}`, `{}`, `anyOf||the value fits none of its allowed forms (a is required, but missing; or b is required, but missing)`},
		{`{"oneOf":[{"minimum":1},{"maximum":3}]}`, `2`, `oneOf||the value is 2, which fits both form 1 and form 2, but must fit exactly one`},
		{pets, `{"kind":"cat"}`, `required|lives|lives is required, but missing`},
	} {
		t.Run(test.want, func(t *testing.T) {
			findings := agreed(t, test.schema, test.data)
			if len(findings) != 1 {
				t.Fatalf("got %v, want one finding", findings)
			}
			f := findings[0]
			if got := f.Keyword + "|" + f.Field + "|" + f.Message; got != test.want || f.Path != "" && !strings.HasPrefix(f.Message, f.Path+" ") {
				t.Errorf("got %s at %s", got, f.Path)
			}
		})
	}
}

func TestOneFaultInEveryElementLeavesRoomForOthers(t *testing.T) {
	var got []string
	for _, f := range agreed(t, `{"properties":{"a":{"items":{"type":"null"}},"b":{"items":false}}}`, `{"b":[1],"a":[`+strings.Repeat("null,", 8)+strings.Repeat("1,", 99)+`1]}`) {
		got = append(got, f.Path)
	}
	if want := []string{"a[8]", "a[9]", "a[10]", "a[11]", "a[12]", "b[0]"}; !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestFindingsDoNotDependOnKeyOrder(t *testing.T) {
	doc := value.MustParse(`{"required":["z"],"maxProperties":2,"properties":{"k1":{"enum":[1],"maximum":0},"k2":{"type":"null"}},
		"patternProperties":{"3":{"maximum":1},"3$":{"maximum":0}},"additionalProperties":false,"dependentRequired":{"k1":["y"],"k2":["y"]}}`)
	data := value.NewObject()
	for i := range 2 * maxFindings {
		data = data.With(fmt.Sprint("k", i), value.NewInt(2))
	}
	want := agreed(t, doc.JSON(), data.JSON())
	if len(want) != maxFindings {
		t.Fatalf("got %d findings, want the cap of %d", len(want), maxFindings)
	}
	testkit.Property(t, func(rt *rapid.T) {
		if got := agreed(t, shuffled(rt, doc).JSON(), shuffled(rt, data).JSON()); !slices.Equal(got, want) {
			rt.Fatalf("got %v\nwant %v", got, want)
		}
	})
}

func shuffled(t *rapid.T, v *value.Value) *value.Value {
	if len(v.Members()) == 0 {
		return v
	}
	members := slices.Clone(rapid.Permutation(v.Kids).Draw(t, "members"))
	for i := range members {
		members[i] = *shuffled(t, &members[i])
	}
	return &value.Value{Kind: value.Object, Key: v.Key, Kids: members}
}

func TestFormatsAreAssertedOnlyOnRequest(t *testing.T) {
	for name, f := range formats {
		for _, draft := range []string{"http://json-schema.org/draft-07/schema#", "https://json-schema.org/draft/2020-12/schema"} {
			for _, asserted := range []bool{false, true} {
				s, err := Compile(value.NewObject("$schema", draft, "format", name, "minContains", 1), Options{Formats: asserted})
				if err != nil {
					t.Fatal(err)
				}
				good := s.Check(value.NewString(f.example))
				bad := s.Check(value.NewString("%zz~"))
				if !reflect.DeepEqual(good, Result{}) || bad.Disagreement || bad.Abstained || (len(bad.Findings) == 1) != asserted {
					t.Errorf("%s in %s, asserted %v: got %+v and %+v", name, draft, asserted, good, bad)
				}
			}
		}
	}
}

func TestNoSchemaAcceptsAnything(t *testing.T) {
	absent, err := Compile(nil, Options{})
	if err != nil {
		t.Fatal(err)
	}
	for _, s := range []*Schema{nil, absent} {
		if got := s.Check(value.NewInt(1)); !reflect.DeepEqual(got, Result{}) || !s.Lookup([]string{"a"}).Declared {
			t.Errorf("got %+v, %+v", got, s.Lookup([]string{"a"}))
		}
	}
}

func TestCheckFromManyGoroutines(t *testing.T) {
	s := mustCompile(t, `{"items":{"pattern":"(.)\\1"}}`)
	var group sync.WaitGroup
	for range 8 {
		group.Go(func() {
			if got := s.Check(value.MustParse(`["aa","ab"]`)); len(got.Findings) != 1 || got.Abstained || got.Disagreement {
				t.Errorf("got %+v", got)
			}
		})
	}
	group.Wait()
}
