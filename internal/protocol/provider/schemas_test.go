package provider

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/callpact/callpact/internal/base/value"
	"github.com/callpact/callpact/internal/contract/schema"
	"github.com/callpact/callpact/internal/conversation"
	"github.com/callpact/callpact/internal/protocol"
	"github.com/callpact/callpact/internal/protocol/refusal"
	"github.com/callpact/callpact/internal/protocol/wire"
)

func worded(found []refusal.Refusal) (text string) {
	for _, r := range found {
		text += r.Message + "\n"
	}
	return text
}

func withProperty(property string) string {
	return `{"type":"object","additionalProperties":false,"required":["a"],"properties":{"a":` + property + `}}`
}

func withProperties(count int, property string) string {
	var properties []string
	for i := range count {
		properties = append(properties, fmt.Sprintf(`"p%d":%s`, i, property))
	}
	return `{"type":"object","additionalProperties":false,"properties":{` + strings.Join(properties, ",") + `}}`
}

// Each row is refused as written. Strict tools then send a form that is taken and still admits the
// sound arguments or, where a row has none, leave the refusal to be found.
func TestRefusedSchemas(t *testing.T) {
	const one, other = `{"properties":{"a":{"type":"null"}},"required":["a"]}`, `{"properties":{"b":{"type":"null"}},"required":["b"]}`
	const both, anyMode, strictOnly = "openai openai-responses azure anthropic", false, true
	for _, row := range []struct {
		providers           string
		strict              bool
		schema, want, sound string
	}{
		{both, anyMode, `{"anyOf":[` + one + `,` + other + `]}`, "`anyOf` at the top", ""},
		{both, anyMode, `{"oneOf":[` + one + `,` + other + `]}`, "Of` at the top", ""},
		{both, anyMode, `{"properties":{"a":{"type":"null"}},"oneOf":[{"required":["a"]}]}`, "`oneOf` at the top", `{"a":null}`},
		{both, anyMode, `{"allOf":[{"$ref":"#/$defs/A"},` + other + `],"$defs":{"A":` + one + `}}`, "`allOf` at the top", `{"a":null,"b":null}`},
		{"openai", anyMode, `{"enum":[{}]}`, "`enum` at the top", ""},
		{"openai", anyMode, `{"not":{"required":["a"]}}`, "`not` at the top", `{}`},
		{both + " gemini", anyMode, `{"type":"string"}`, "not an object", ""},
		{"openai", anyMode, withProperty(`{"type":"array"}`), "t.a is an array with no `items`", ""},
		{"openai", anyMode, withProperty(`{"type":"array","prefixItems":[{"type":"null"},{"type":"string"}],"maxItems":2}`), "t.a is a tuple", `{"a":[null,""]}`},
		{"openai", anyMode, withProperty(`{"type":"array","items":[{"type":"null"}],"additionalItems":{"type":"string"}}`), "t.a is a tuple", `{"a":[null,""]}`},
		{"anthropic", anyMode, `{"properties":{"$top":{"type":"null"}}}`, `named "$top"`, ""},
		{both, strictOnly, one, "t is an open object", `{"a":null}`},
		{both, strictOnly, withProperty(`{"type":"object","additionalProperties":{"type":"string"}}`), "t.a is a map", ""},
		{both, strictOnly, `{"type":"object","$defs":{"Unused":{"additionalProperties":{"type":"string"}}}}`, "Unused is a map", `{}`},
		{both, strictOnly, withProperty(`{"type":"object","patternProperties":{"x":{}}}`), "t.a is a map", ""},
		{both, strictOnly, withProperty(`{"type":"object"}`), "t.a is an open object that takes any keys", ""},
		{both, strictOnly, withProperty(`{"properties":{"b":{"type":"null"}},"additionalProperties":true}`), "asks for other keys", ""},
		{both, strictOnly, withProperty(`{"properties":{"c":{"type":"null"}},"anyOf":[` + other + `]}`), "has `b` outside", ""},
		{both, strictOnly, withProperty(`{"$ref":"#x","$defs":{"x":{"$anchor":"x","type":"null"}}}`), "by its name", ""},
		{"openai", strictOnly, withProperties(1, `{"type":"string"}`), "leaves `p0` optional", `{"p0":null}`},
		{"openai", strictOnly, `{"properties":{"a":{"type":"string"},"b":{"$ref":"#/properties/a"}}}`, "t.b has a `$ref`", `{"a":"","b":""}`},
		{"openai", strictOnly, withProperty(`{"type":"string","pattern":"^(?!x)"}`), "lookaround", `{"a":"y"}`},
		{"openai", strictOnly, withProperty(`{}`), "t.a takes a value of any type", ""},
		{"openai", strictOnly, withProperty(`{"type":"array","items":{}}`), "t.a takes a value of any type", ""},
		{"openai", strictOnly, `{"$ref":"#/$defs/N","$defs":{"N":{"properties":{"a":{"$ref":"#/$defs/N"}}}}}`, "open object", `{"a":{"a":null}}`},
		{"anthropic", strictOnly, withProperty(`{"type":"array","items":{"$ref":"#"}}`), "t.a is recursive", ""},
		{"anthropic", strictOnly, withProperty(`{"type":["string","null"],"enum":["x",null]}`), "beside `enum`", `{"a":null}`},
		{"anthropic", strictOnly, withProperties(25, `{"type":"string"}`), "more than 24 optional", ""},
		{"anthropic", strictOnly, withProperties(17, `{"type":["string","null"]}`), "more than 16 parameters", ""},
	} {
		for _, p := range All() {
			if !slices.Contains(strings.Fields(row.providers), p.Name) {
				continue
			}
			tools := []conversation.Tool{{Name: "t", Parameters: value.MustParse(row.schema)}}
			if native := worded(refusal.Find(p.Name, tools)); strings.Contains(native, row.want) == row.strict {
				t.Errorf("%s, %s: without strict got %q", p.Name, row.schema, native)
			}
			tools[0].Strict = true
			if got := worded(refusal.Find(p.Name, tools)); !strings.Contains(got, row.want) {
				t.Errorf("%s, %s: got %q, want %q", p.Name, row.schema, got, row.want)
			}
			codec := protocol.ByName(p.Protocol)
			request := codec.Envelope(wire.Setup{Style: wire.StrictTools, Tools: tools})
			left, sent := worded(p.Refusals(codec, request)), codec.Offered(request)[0].Parameters
			if row.sound == "" && !strings.Contains(left, row.want) || row.sound != "" && left != "" {
				t.Errorf("%s, %s: sends %s, with %q", p.Name, row.schema, sent.JSON(), left)
			}
			if row.sound != "" {
				if compiled, err := schema.Compile(sent, schema.Options{}); err != nil || len(compiled.Check(value.MustParse(row.sound)).Findings) > 0 {
					t.Errorf("%s: %s refuses %s (%v)", p.Name, sent.JSON(), row.sound, err)
				}
			}
		}
	}
}

func TestAnthropicsLimitsAreOnTheWholeRequest(t *testing.T) {
	for _, row := range []struct {
		tools        int
		schema, want string
	}{
		{20, withProperties(1, `{"type":"string"}`), ""},
		{21, withProperties(0, ""), "more than 20 tools"},
		{2, withProperties(12, `{"type":"string"}`), ""},
		{2, withProperties(13, `{"type":"string"}`), "more than 24 optional"},
		{2, withProperties(8, `{"anyOf":[{"type":"string"},{"type":"null"}]}`), ""},
		{2, withProperties(9, `{"anyOf":[{"type":"string"},{"type":"null"}]}`), "more than 16"},
	} {
		tools := slices.Repeat([]conversation.Tool{{Name: "t", Parameters: value.MustParse(row.schema), Strict: true}}, row.tools)
		if got := worded(refusal.Find("anthropic", tools)); (got == "") != (row.want == "") || !strings.Contains(got, row.want) {
			t.Errorf("%d of %s: got %q, want %q", row.tools, row.schema, got, row.want)
		}
	}
}

func TestAdvicePointsToLintOnlyWhereItKnowsTheRefusal(t *testing.T) {
	for _, row := range []struct{ model, function, want string }{
		{"openai/m", `"parameters":{"properties":{"a":{"type":"array"}}}`, "`callpact lint --provider openai` shows"},
		{"openai/m", `"strict":true,"parameters":{"type":"object"}`, "`callpact lint --provider openai --mode constrained` shows"},
		{"openai/m", `"parameters":{"type":"object"}`, "--mode prompted"},
		{"groq/m", `"parameters":{"properties":{"a":{"type":"array"}}}`, "--mode prompted"},
	} {
		c := connect(t, row.model, Options{Getenv: environment("GROQ_API_KEY=k", "OPENAI_API_KEY=k")})
		request := `{"tools":[{"type":"function","function":{"name":"f",` + row.function + `}}]}`
		wantError(t, c.Judge(request, wire.Response{Status: 400, Body: errorBody("Invalid schema for function 'f'")}, nil), true, row.want)
	}
}
