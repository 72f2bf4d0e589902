package suite

import (
	_ "embed"
	"strings"

	"github.com/callpact/callpact/internal/base/value"
	"github.com/callpact/callpact/internal/contract"
)

//go:embed suite.schema.json
var editorSchema string

// EditorSchema returns a JSON Schema for suite.yaml, which gives editors completion.
func EditorSchema() string {
	var kinds []string
	for _, kind := range contract.KindSchemas().Kids {
		kinds = append(kinds, value.Quote(kind.Key)+": "+kind.JSON())
	}
	return strings.Replace(editorSchema, `"KINDS": {}`, strings.Join(kinds, ",\n        "), 1)
}

// Keys lists what each part of a suite may hold. A test holds the editor schema to it.
var Keys = map[string][]string{
	"suite": {
		"callpact",
		"description",
		"mode",
		"system",
		"settings",
		"models",
		"max_turns",
		"samples",
		"formats",
		"server",
		"agent",
		"tests",
		"services",
		"stdout",
		"network",
		"timeouts",
		"failed_when",
		"volatile",
		"redact",
		"lint_ignore",
		"tools_from",
		"cases_from",
		"catalogs",
		"entities",
		"let",
		"rules",
		"tools",
		"answer",
		"cases",
	},
	"settings": {"temperature", "top_p", "max_tokens", "seed", "tool_choice"},
	"server":   {"url", "headers"},
	"network":  {"allow", "drop"},
	"timeouts": {"start", "call", "agent"},
	"model":    {"model", "as", "mode", "params", "cases", "samples", "must_pass"},
	"catalog":  {"file", "column", "encoding", "command"},
	"tool": {
		"name",
		"description",
		"writes",
		"parameters",
		"rules",
		"result",
		"fixtures",
		"failed_when",
		"volatile",
		"unpinned",
		"lint_ignore",
	},
	"entity":  contract.EntityKeys,
	"rule":    contract.RuleKeys,
	"result":  {"version", "schema", "rules", "failures"},
	"retry":   {"max_attempts", "backoff"},
	"fixture": {"when", "attempt", "status", "payload", "error", "partial", "contract_version"},
	"case": {
		"id",
		"description",
		"prompt",
		"turns",
		"messages",
		"system",
		"max_turns",
		"tools",
		"pending",
		"intent",
		"faults",
		"expect",
		"script",
	},
	"fault":   {"tool", "result", "service", "status", "model", "turn", "times"},
	"answer":  {"schema", "rules"},
	"turn":    {"user", "expect"},
	"part":    {"type", "text", "image_url"},
	"image":   {"url", "detail"},
	"message": {"role", "content", "calls"},
	"call":    {"tool", "arguments", "result", "failed"},
	"expect":  {"tools", "order", "never", "arguments", "output", "answer", "max_calls", "max_tokens", "max_seconds"},
	"step":    {"tool", "arguments", "text"},

	"case_file": {"file", "encoding"},
}
