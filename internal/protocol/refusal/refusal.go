// Package refusal knows which tools a provider refuses. Its one table serves lint, the advice after
// a refused request, and the check before recording in constrained mode.
package refusal

import (
	"cmp"
	"slices"
	"strings"

	"github.com/callpact/callpact/internal/base/value"
	"github.com/callpact/callpact/internal/contract/schema"
	"github.com/callpact/callpact/internal/conversation"
)

// Kind is what a refusal is about.
type Kind int

const (
	// Name is the tool's name.
	Name Kind = iota
	// Schema is a schema that is refused in any mode.
	Schema
	// Strict is a schema that is refused where the provider is to enforce it.
	Strict
)

// Refusal is one thing that a provider does not take.
type Refusal struct {
	Kind Kind
	// Tool is an index into the tools that were checked.
	Tool int
	// Path is the dotted field, or "" for the tool as a whole.
	Path string
	// Part is the part of the schema, if there is one.
	Part            *value.Value
	Message, Remedy string
	// Adapted says that the codecs avoid it by themselves, in a schema that they can adapt.
	Adapted bool
}

// family is the providers that have the same limits.
type family uint8

const (
	openAI family = 1 << iota
	anthropic
	gemini
)

var families = map[string]family{
	"openai":           openAI,
	"openai-responses": openAI,
	"azure":            openAI,
	"anthropic":        anthropic,
	"gemini":           gemini,
}

// Known reports whether any refusal of the provider is known.
func Known(provider string) bool { return families[provider] != 0 }

// Find returns what a provider refuses in the tools of one request. Their schemas are normalised.
func Find(provider string, tools []conversation.Tool) []Refusal {
	c := &checker{provider: provider}
	for i, tool := range tools {
		c.tool, c.index = tool, i
		for _, r := range table {
			c.row = r
			if r.who&families[provider] == 0 || r.kind == Strict && !tool.Strict {
				continue
			}
			c.path = ""
			if r.ofTool != nil {
				r.ofTool(c)
				continue
			}
			schema.Walk(tool.Parameters, func(path string, part *value.Value) {
				c.path = path
				r.ofPart(c, part)
			})
		}
	}
	return c.found
}

type checker struct {
	provider string
	row      row
	tool     conversation.Tool
	index    int
	path     string
	// These count over the whole request.
	strictTools, optionals, unions int
	found                          []Refusal
}

func (c *checker) label() string {
	if c.path == "" {
		return c.tool.Name
	}
	return c.tool.Name + "." + value.Shorten(c.path, 120)
}

// refuse reports that the part at hand is, or has, what fact says.
func (c *checker) refuse(part *value.Value, fact, remedy string) {
	message := c.label() + " " + fact + ", which " + c.provider + " refuses"
	if c.row.kind == Strict {
		message += " in strict mode"
	}
	c.add(part, message, remedy)
}

func (c *checker) add(part *value.Value, message, remedy string) {
	c.found = append(
		c.found,
		Refusal{c.row.kind, c.index, c.path, part, message, remedy, strings.Contains(remedy, asRecorded)},
	)
}

const asRecorded = ", as callpact does when it records"

// Allows reports whether a schema's `type` names that type.
func Allows(s *value.Value, name string) bool { return lists(s.Get("type"), name) }

func lists(names *value.Value, name string) bool {
	return names.Str() == name ||
		slices.ContainsFunc(names.Items(), func(v value.Value) bool { return v.Str() == name })
}

// present returns those of the keywords that a schema has.
func present(s *value.Value, keywords ...string) []string {
	return slices.DeleteFunc(s.Keys(), func(key string) bool { return !slices.Contains(keywords, key) })
}

func quoted(names []string) string { return "`" + strings.Join(names, "`, `") + "`" }

func portableName(name string, limit int, fallback string) string {
	words := strings.FieldsFunc(name, func(r rune) bool { return !isPlain(r) })
	name = cmp.Or(strings.TrimLeft(strings.Join(words, "_"), "0123456789-_"), fallback)
	return name[:min(len(name), limit)]
}

func isPlain(r rune) bool {
	return r == '_' || r == '-' || r >= '0' && r <= '9' || r >= 'a' && r <= 'z' || r >= 'A' && r <= 'Z'
}

// fitsName reports whether a name has up to limit characters that are plain or among the extra ones.
func fitsName(name string, limit int, extra string) bool {
	return name != "" && len(name) <= limit &&
		!strings.ContainsFunc(name, func(r rune) bool { return !isPlain(r) && !strings.ContainsRune(extra, r) })
}
