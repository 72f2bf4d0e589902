package schema

import (
	"fmt"
	"strings"
	"testing"

	"github.com/callpact/callpact/internal/base/value"
)

func joined(count int, item func(i int) string) string {
	parts := make([]string, count)
	for i := range parts {
		parts[i] = item(i)
	}
	return strings.Join(parts, ",")
}

// chain is a schema of definitions, each of which refers to the next where its link says NEXT.
func chain(length int, link string) string {
	definitions := joined(length, func(i int) string {
		return fmt.Sprintf(`"d%d":%s`, i, strings.ReplaceAll(link, "NEXT", fmt.Sprintf(`{"$ref":"#/$defs/d%d"}`, i+1)))
	})
	return fmt.Sprintf(`{"$ref":"#/$defs/d0","$defs":{%s,"d%d":{"type":"integer"}}}`, definitions, length)
}

func nested(depth int, open, core, end string) string {
	return strings.Repeat(open, depth) + core + strings.Repeat(end, depth)
}

func TestExplosiveSchemasAreRefused(t *testing.T) {
	for name, doc := range map[string]string{
		"doubling references": chain(60, `{"allOf":[NEXT,NEXT]}`),
		"an endless chain":    chain(2*maxNesting, `NEXT`),
		"many large patterns": `{"allOf":[` + joined(500, func(i int) string { return fmt.Sprintf(`{"pattern":"\\p{L}%d"}`, i) }) + `]}`,
	} {
		t.Run(name, func(t *testing.T) {
			if _, err := Compile(value.MustParse(doc), Options{}); err == nil || !strings.Contains(err.Error(), "the limit of") {
				t.Errorf("got %v", err)
			}
		})
	}
}

type heavyCase struct {
	name, schema, data string
	limit              string
	abstention         Abstention
	findings           int
}

func heavyCases() []heavyCase {
	numbers := func(count int) string { return joined(count, func(i int) string { return fmt.Sprint(i) }) }
	members := "{" + joined(100_000, func(i int) string { return fmt.Sprintf(`"k%d":1`, i) }) + "}"
	operation := func(name string) string {
		return `{"type":"object","properties":{"of":{"$ref":"#"},"op":{"const":"` + name + `"}}}`
	}
	return []heavyCase{
		{name: "references that double at each level", schema: chain(60, `{"allOf":[{"items":NEXT},{"items":NEXT}]}`), data: nested(60, "[", "1", "]"), limit: tooManySteps},
		{name: "references that double short of the limit", schema: chain(14, `{"anyOf":[NEXT,NEXT]}`), data: `"a"`, abstention: TooCostly, findings: 1},
		{name: "a long chain at each level", schema: strings.Replace(chain(500, `NEXT`), `{"type":"integer"}`, `{"items":{"$ref":"#"}}`, 1), data: nested(100, "[", "", "]"), limit: tooDeep},
		{name: "a deep tagged union", schema: `{"oneOf":[` + operation("not") + "," + operation("neg") + `]}`, data: nested(100, `{"of":`, `{"op":"neg"}`, `,"op":"not"}`), abstention: TooCostly},
		{name: "a deep fault", schema: `{"type":"array","items":{"$ref":"#"}}`, data: nested(120, "[", "1", "]"), findings: 1},
		{name: "nested repeats in linear time", schema: `{"pattern":"^(a+)+$"}`, data: `"` + strings.Repeat("a", 10_000) + `!"`, findings: 1},
		{name: "a backtracking pattern", schema: `{"pattern":"^(a+)+\\1$"}`, data: `"` + strings.Repeat("a", 60) + `!"`, limit: tooSlow},
		{name: "a wide pattern on a long text", schema: `{"pattern":"a.{1000}b"}`, data: `"` + strings.Repeat("a", 1_000_000) + `"`, limit: tooManySteps},
		{name: "a wide pattern short of the limit", schema: `{"pattern":"a.{1000}b"}`, data: `"` + strings.Repeat("a", 9_000) + `"`, findings: 1},
		{name: "a length as a pattern", schema: `{"items":{"pattern":"^.{0,1000}$"}}`, data: "[" + joined(200, func(int) string { return `"` + strings.Repeat("a", 1000) + `"` }) + "]"},
		{name: "a megabyte of base64", schema: `{"pattern":"^[A-Za-z0-9+/]*={0,2}$"}`, data: `"` + strings.Repeat("a", 1<<20) + `"`},
		{name: "a huge array of unique items", schema: `{"uniqueItems":true}`, data: "[" + numbers(250_000) + ",7]", abstention: TooCostly, findings: 1},
		{name: "a huge array of faults", schema: `{"items":{"maximum":-1}}`, data: "[" + numbers(60_000) + "]", findings: maxAlike},
		{name: "a huge valid array", schema: `{"items":{"type":"integer","minimum":0}}`, data: "[" + numbers(500_000) + "]", abstention: TooCostly},
		{name: "a huge object", schema: `{"additionalProperties":false}`, data: members, findings: maxFindings},
		{name: "a long enum for each of many items", schema: `{"items":{"enum":[` + numbers(10_000) + `]}}`, data: "[" + numbers(10_000) + "]", limit: tooManySteps},
		{name: "long divisions", schema: `{"items":{"multipleOf":1e-999}}`, data: "[" + joined(8_000, func(int) string { return "7e999" }) + "]"},
		{name: "the largest schema for the oracle", schema: `{"minContains":1,"properties":{` + joined(maxOracleSubschemas-1, func(i int) string { return fmt.Sprintf(`"k%d":{}`, i) }) + `}}`, data: `{}`},
	}
}

func TestHeavyWorkEndsInAnAnswer(t *testing.T) {
	for _, test := range heavyCases() {
		t.Run(test.name, func(t *testing.T) {
			got, reason := mustCompile(t, test.schema).CheckExplained(value.MustParse(test.data))
			if got.Limit != test.limit || reason != test.abstention || len(got.Findings) != test.findings || got.Disagreement {
				t.Errorf("got limit %q, abstention %q, %d findings, disagreement %v", got.Limit, reason, len(got.Findings), got.Disagreement)
			}
		})
	}
}
