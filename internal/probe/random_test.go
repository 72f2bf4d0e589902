package probe

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/callpact/callpact/internal/base/value"
	"github.com/callpact/callpact/internal/contract/judge"
	"github.com/callpact/callpact/internal/dev/differential"
)

var draws = flag.Int("draws", 12, "how many random suites to probe")

func TestRandomSchemas(t *testing.T) {
	probes, breaches := 0, 0
	for trial := range differential.Trials(6, 10**draws) {
		// A result may be of any type, and so reaches all of a schema.
		tool := value.NewObject("name", "t", "parameters", trial.Schema, "result", value.NewObject("schema", trial.Schema))
		s, err := tryParse(value.NewObject("callpact", 1, "formats", trial.Formats, "tools", value.NewArray(tool)).JSON(), "random")
		if err != nil {
			continue
		}
		r := agreed(t, s)
		probes = probes + len(r.Probes)
		breaches = breaches + r.inBucket(judge.SchemaViolation)
	}
	if t.Logf("%d probes, %d of them schema violations", probes, breaches); breaches < *draws/4 {
		t.Error("too few of the schemas were broken")
	}
}

type dice struct{ *rand.PCG }

func (d dice) pick(choices ...string) string { return choices[d.Uint64()%uint64(len(choices))] }

func (d dice) suite() string {
	leaf := func() string {
		return d.pick(`{type: integer, minimum: 0, maximum: 3}`, `{type: number, minimum: 3}`, `{enum: [x, 2]}`, `{const: x}`, `{type: [string, "null"]}`,
			`{type: boolean}`, `{type: array, items: {enum: [x, z]}}`, `{type: string, format: date}`, `{}`)
	}
	object := func() string {
		return fmt.Sprintf(`{type: object, required: [%s], properties: {a: %s, b: %s}}`, d.pick("", "a", "a, b"), leaf(), leaf())
	}
	field := func() string { return d.pick("a", "b", "o.a", "o.b", "l.a", "l.b") }
	rule := func(name string) string {
		guard := d.pick("", "", "when", "unless")
		if guard != "" {
			guard += fmt.Sprintf(": {%s: %s}, ", field(), d.pick("x", "2", "null", "[x, z]", "true"))
		}
		pair := "[" + field() + ", " + field() + "]"
		return fmt.Sprintf("{name: %s, %s%s}", name, guard, d.pick("catalog: {"+field()+": c}", "exclusive: "+pair, "at_least_one: "+pair, "together: "+pair,
			"require: "+pair, "forbid: "+pair, "ordered: "+pair, "strict: true, ordered: "+pair, "unique: "+pair, "after: u, same: "+pair,
			"from: {"+field()+": u.ids}", "assert: args."+field()+d.pick(" <= 3", " > 2", " != 1")))
	}
	return fmt.Sprintf(`{callpact: 1, catalogs: {c: [x, z, 2]}, tools: [{name: u}, {name: t, rules: [%s, %s],
  parameters: {type: object, required: [%s], properties: {a: %s, b: %s, o: %s, l: {type: array, items: %s}}}}]}`,
		rule("first"), rule("second"), d.pick("", "a", "a, b", "a, b, o, l"), leaf(), leaf(), object(), object())
}

// No proof of a dead rule may survive a breach of it.
func TestRandomRules(t *testing.T) {
	d := dice{rand.NewPCG(6, 0)}
	statuses := map[string]int{}
	for range *draws {
		text := d.suite()
		r := agreed(t, parse(t, text))
		for _, rule := range r.Rules {
			statuses[rule.Status()]++
			if rule.probed && rule.whyDead != "" {
				t.Errorf("%s is broken, and yet %s, in %s", rule.Name, rule.whyDead, strings.TrimSpace(text))
			}
		}
	}
	if t.Log(statuses); statuses[BrokenByProbe] < *draws || statuses[NeverBroken] == 0 {
		t.Error("too few rules were broken, or none was dead")
	}
}
