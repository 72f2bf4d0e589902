package lint

import (
	"strings"
	"testing"
)

func TestProviderName(t *testing.T) {
	long := "name: " + strings.Repeat("a", 65)
	for _, name := range []string{"openai", "openai-responses", "azure"} {
		expectOfTools(t, "provider-name", map[string]string{"name: files.read": "rename it files_read", long: "up to 64", "name: 2fa-check": ""}, name)
	}
	expectOfTools(t, "provider-name", map[string]string{"name: files.read": "up to 128", long: ""}, "anthropic")
	expectOfTools(t, "provider-name", map[string]string{"name: files.read": "", long: "", "name: 2fa-check": "start with a letter"}, "gemini")
	expectOfTools(t, "provider-name", map[string]string{"name: files.read": ""})
}

func TestProviderKeyword(t *testing.T) {
	expectOfTools(t, "provider-keyword", map[string]string{
		"name: a, parameters: {properties: {n: {type: integer, maximum: 3}}}":                               `ollama drops ` + "`maximum`" + ` of a.n`,
		"name: a, parameters: {properties: {n: {anyOf: [{pattern: x}]}}}":                                   `{"pattern":"x"}`,
		"name: a, parameters: {properties: {n: {$ref: '#/$defs/n'}}, $defs: {n: {}}}":                       "out in place",
		"name: a, parameters: {properties: {n: {title: N, default: null, enum: [1], items: {maximum: 3}}}}": "",
	}, "ollama")
	expectOfTools(t, "provider-keyword", map[string]string{
		"name: a, parameters: {properties: {n: {oneOf: [{}]}}}":           "gemini refuses `oneOf` of a.n",
		"name: a, parametersJsonSchema: {properties: {n: {oneOf: [{}]}}}": "",
		"name: a, parameters: {}, parametersJsonSchema: {}":               "has both",
		"name: a, parameters: {properties: {const: {maximum: 3}}}":        "",
	}, "gemini")
}

func TestProviderStrict(t *testing.T) {
	closed := func(property string) string {
		return "name: a, strict: true, parameters: {type: object, additionalProperties: false, required: [n], properties: {n: " + property + "}}"
	}
	const optional = "name: a, strict: true, parameters: {type: object, additionalProperties: false, properties: {n: {type: string}}}"
	expectOfTools(t, "provider-strict", map[string]string{
		"name: a, strict: true, parameters: {type: object}":               "open object",
		"name: a, parameters: {type: object}":                             "",
		optional:                                                          "leaves `n` optional",
		closed("{type: integer, maximum: 3}"):                             "",
		closed("{type: array, items: {type: string}, uniqueItems: true}"): "does not enforce `uniqueItems`",
		closed("{type: array, items: {$ref: '#'}}"):                       "",
	}, "openai")
	expectOfTools(t, "provider-strict", map[string]string{
		optional:                                    "",
		closed("{type: integer, maximum: 3}"):       "does not enforce `maximum` of a.n",
		closed("{type: array, items: {$ref: '#'}}"): "a.n is recursive",
	}, "anthropic")
	expectOfTools(t, "provider-strict", map[string]string{optional: "groq cannot enforce"}, "groq")
}
