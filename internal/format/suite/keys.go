package suite

import _ "embed"

// EditorSchema is a JSON Schema for suite.yaml, which gives editors completion.
//
//go:embed suite.schema.json
var EditorSchema string

// RuleKinds are the keys of which a rule has exactly one.
var RuleKinds = []string{"catalog", "exclusive", "at_least_one", "together", "require", "forbid", "ordered", "after", "from", "unique", "assert", "echo", "intent"}

// Keys lists what each part of a suite may hold. A test holds the editor schema to it.
var Keys = map[string][]string{
	"suite": {
		"callpact", "description", "mode", "system", "settings", "models", "max_turns", "formats", "server", "agent", "timeouts",
		"volatile", "redact", "lint_ignore", "tools_from", "cases_from", "catalogs", "tools", "cases",
	},
	"settings": {"temperature", "top_p", "max_tokens", "seed", "tool_choice"},
	"timeouts": {"start", "call", "agent"},
	"model":    {"model", "as", "mode", "params", "cases", "must_pass"},
	"catalog":  {"file", "column", "command"},
	"tool":     {"name", "description", "writes", "parameters", "rules", "result", "fixtures", "volatile", "lint_ignore"},
	"rule":     append([]string{"name", "message", "when", "unless", "strict", "same"}, RuleKinds...),
	"result":   {"version", "schema", "rules", "failures"},
	"retry":    {"max_attempts", "backoff"},
	"fixture":  {"when", "attempt", "status", "payload", "error", "partial", "contract_version"},
	"case":     {"id", "description", "prompt", "messages", "pending", "intent", "expect", "script"},
	"message":  {"role", "content"},
	"expect":   {"tools", "order", "arguments", "output", "max_calls", "max_tokens", "max_seconds"},
	"step":     {"tool", "arguments", "text"},
}
