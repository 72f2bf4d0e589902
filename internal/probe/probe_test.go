package probe

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/callpact/callpact/internal/base/value"
	"github.com/callpact/callpact/internal/check"
	"github.com/callpact/callpact/internal/contract/judge"
	"github.com/callpact/callpact/internal/contract/schema"
	"github.com/callpact/callpact/internal/dev/testkit"
)

func TestCommittedProbesAreCurrent(t *testing.T) {
	committed, err := os.ReadFile(filepath.Join(robotOps(), "probes.jsonl"))
	if err != nil {
		t.Fatal(err)
	}
	r := agreed(t, load(t, robotOps()))
	if r.Lines() != strings.ReplaceAll(string(committed), "\r\n", "\n") {
		t.Error("cases/robot-ops/probes.jsonl is out of date; rewrite it with:\n  go run ./cmd/callpact probe robot-ops --output cases/robot-ops/probes.jsonl")
	}
	if len(r.Probes) < 300 {
		t.Errorf("%d probes, want 300 or more", len(r.Probes))
	}
	for _, bucket := range judge.Buckets {
		if n := r.inBucket(bucket); (n == 0) != (bucket == judge.Disagreement) {
			t.Errorf("%d probes are %s", n, bucket)
		}
	}
}

func everyRuleIsBrokenAlone(t *testing.T, path string) {
	t.Helper()
	r := agreedOn(t, constructOnce(t, path))
	for _, rule := range r.Rules {
		if !rule.probedAlone {
			t.Errorf("%s: %s %s is %s; %s", path, rule.Tool, rule.Name, rule.Status(), rule.Note())
		}
	}
	if r.Gaps != nil || r.Abstained > 0 {
		t.Errorf("%s: gaps %v, and %d abstentions", path, r.Gaps, r.Abstained)
	}
}

func TestEveryRuleIsBrokenAlone(t *testing.T) {
	bundled, _ := filepath.Glob(filepath.Join(testkit.Root(), "cases", "*", "suite.yaml"))
	for _, path := range append(bundled, "testdata/rules.yaml") {
		everyRuleIsBrokenAlone(t, path)
	}
}

func TestEveryKeywordIsBroken(t *testing.T) {
	r := agreed(t, load(t, "testdata/keywords.yaml"))
	for _, name := range strings.Fields(`required:id additionalProperties:unexpected dependentRequired:expiry required:expiry
		type:id type-null:id type-fraction:big format:id pattern:card enum:kind const:fixed minLength:name maxLength:name pattern:name pattern:password
		exclusiveMinimum:price exclusiveMaximum:price multipleOf:price minimum:big maximum:big maximum:maybe type:maybe
		oneOf:pet oneOf-several:either maximum:pet.lives not:user minItems:list maxItems:list uniqueItems:list items:pair
		contains:some minContains:few maxContains:few minProperties:labels maxProperties:labels propertyNames:labels.unexpected
		type:headers.x- false:headers.gone required:tree.children.children`) {
		if !r.has("everything/schema/" + name) {
			t.Errorf("no probe breaks %s", name)
		}
	}
	for _, id := range []string{"closed/schema/unevaluatedProperties:unexpected", "everything/valid/maybe=null", "everything/valid/big=at-maximum", `everything/valid/kind="b"`} {
		if !r.has(id) {
			t.Errorf("there is no probe %s", id)
		}
	}
	// It is required anyway, so leaving it out breaks two keywords.
	if want := []Gap{{"everything", "a breach of dependentRequired alone at args.id"}}; !slices.Equal(r.Gaps, want) {
		t.Errorf("gaps %v, want %v", r.Gaps, want)
	}
}

func TestConstructionIsDeterministic(t *testing.T) {
	for _, path := range []string{"testdata/keywords.yaml", "testdata/rules.yaml"} {
		if first, second := constructOnce(t, path).Lines(), construct(t, load(t, path)).Lines(); first != second {
			t.Errorf("%s gives other probes the second time", path)
		}
	}
}

// A validator that reads an edited suite behaves as one with that bug would.
func TestABrokenValidatorIsCaught(t *testing.T) {
	for _, c := range []struct{ bug, path, old, edited, kind string }{
		{"an off-by-one maximum", robotOps(), "maximum: 12", "maximum: 13", InvalidMarkedValid},
		{"an inclusive bound taken as exclusive", robotOps(), "maximum: 12", "exclusiveMaximum: 12", ValidMarkedInvalid},
		{"strict is ignored", robotOps(), ", strict: true", "", InvalidMarkedValid},
		{"an assert is off by one", robotOps(), ">= 15", ">= 14", InvalidMarkedValid},
		{"a catalog ignores case", robotOps(), "zones: [walkway", "zones: [WALKWAY, walkway", InvalidMarkedValid},
		{"a catalog loses its last entry", robotOps(), ", workshop]", "]", ValidMarkedInvalid},
		{"a guard is ignored", robotOps(), "when: {scope: zone}, ", "", ValidMarkedInvalid},
		{"the wrong clause is blamed", robotOps(), "name: one-target", "name: other", OtherMislabel},
		{"a result rule is skipped", "testdata/rules.yaml", "intent: [mode, floor]", "intent: [mode]", InvalidMarkedValid},
		{"retries go past the cap", "testdata/rules.yaml", "busy: {max_attempts: 3}", "busy: {max_attempts: 4}", OtherMislabel},
	} {
		set := constructOnce(t, c.path)
		s := set.Suite
		buggy, err := tryParse(strings.Replace(s.Spot.File.Text, c.old, c.edited, 1), s.Dir)
		if err != nil {
			t.Fatal(err)
		}
		if r, err := set.Judge((check.Checker{Suite: buggy}).Check); err != nil || r.Count(c.kind) == 0 || !r.Fails() {
			t.Errorf("%s: %s did not rise (error: %v)", c.bug, c.kind, err)
		}
	}
}

func TestStructuralLabelsDoNotComeFromTheJudge(t *testing.T) {
	s := load(t, "testdata/keywords.yaml")
	honest := construct(t, s).Lines()
	schema.Tamper = func(_ *value.Value, valid bool) bool { return !valid }
	defer func() { schema.Tamper = nil }()
	set := construct(t, s)
	if set.Lines() != honest {
		t.Error("the probes changed with the judge's answers")
	}
	if r, err := set.Judge((check.Checker{Suite: s}).Check); err != nil || r.Count(ValidMarkedInvalid) != r.inBucket(judge.Valid) {
		t.Errorf("not every valid probe shows the disagreement (error: %v)", err)
	}
}

func TestConstrainedModeTakesNullForAnOptionalArgument(t *testing.T) {
	r := agreed(t, parse(t, `{callpact: 1, mode: constrained, tools: [{name: t, parameters: {type: object, required: [a], properties: {a: {type: string}, b: {type: string}}}}]}`))
	if !r.has("t/schema/type-null:a") || r.has("t/schema/type-null:b") || !r.has("t/valid/b=null") {
		t.Error(r.Lines())
	}
}

func TestAnAgentWithoutRecordingsIsProbedByItsRules(t *testing.T) {
	r := agreed(t, parse(t, `{callpact: 1, agent: [run], tools: [{name: pay, rules: [{after: quote, same: [id]}, {from: {id: find.id}}]}]}`))
	if r.withStatus(BrokenByProbe) != 2 || len(r.Gaps) != 1 {
		t.Errorf("%d rules are broken, and the gaps are %v", r.withStatus(BrokenByProbe), r.Gaps)
	}
}

func TestEnormousSuitesStayBounded(t *testing.T) {
	dir := t.TempDir()
	var entries, definitions strings.Builder
	for n := range 100_000 {
		fmt.Fprintf(&entries, "m%d\n", n)
	}
	if err := os.WriteFile(filepath.Join(dir, "members.txt"), []byte(entries.String()), 0o644); err != nil {
		t.Fatal(err)
	}
	for n := range 40 { // a value of d0 has 2^40 leaves
		fmt.Fprintf(&definitions, "d%d: {type: object, required: [a, b], properties: {a: {$ref: '#/$defs/d%d'}, b: {$ref: '#/$defs/d%[2]d'}}}, ", n, n+1)
	}
	s, err := tryParse(`
callpact: 1
catalogs: {members: {file: members.txt}}
tools:
  - {name: greet, parameters: {properties: {who: {type: string}}}, rules: [{catalog: {who: members}}]}
  - {name: endless, parameters: {type: object, required: [next], properties: {next: {$ref: '#'}}}}
  - {name: bushy, parameters: {type: object, properties: {a: {$ref: '#'}, b: {$ref: '#'}, c: {type: array, items: {$ref: '#'}}}}}
  - {name: doubling, parameters: {$ref: '#/$defs/d0', $defs: {`+definitions.String()+`d40: {}}}}
  - {name: long, parameters: {properties: {a: {maxLength: 1000000000}, b: {minItems: 1000000000}, c: {pattern: '^((a{1000}){1000})$'}}}}
`, dir)
	if err != nil {
		t.Fatal(err)
	}
	r := agreed(t, s)
	if !r.has(`greet/valid/catalog:who/who="m99999"`) || len(r.Probes) > 400 {
		t.Errorf("%d probes, or none with the catalog's last entry", len(r.Probes))
	}
	for _, gap := range []Gap{{"endless", "a call that fits the schema"}, {"doubling", "a call that fits the schema"}, {"long", "a breach of maxLength alone at args.a"}} {
		if !slices.Contains(r.Gaps, gap) {
			t.Errorf("%v is not among %v", gap, r.Gaps)
		}
	}
}
