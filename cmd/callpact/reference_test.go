//go:build unix

package main

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/callpact/callpact/internal/base/value"
	"github.com/callpact/callpact/internal/contract"
	"github.com/callpact/callpact/internal/dev/testkit"
	"github.com/callpact/callpact/internal/format/suite"
	"github.com/callpact/callpact/internal/gate/outcome"
)

func generatedPage(title, from string) string {
	return fmt.Sprintf("<!-- Made from %s by: %s -->\n\n# %s\n\n", from, remake, title)
}

func TestTheManualHasEveryVerbAndFlag(t *testing.T) {
	page := generatedPage("The command line", "the verbs' help") +
		"`callpact COMMAND --help` prints the same. Exit codes are in [Reviewing and CI](reviewing.md), and the variables for keys and\n" +
		"addresses in [Recording and providers](recording.md).\n\n| Command | Does |\n|---|---|\n"
	sections := ""
	for _, v := range verbs() {
		page += fmt.Sprintf("| [`%s`](#%[1]s) | %s |\n", v.name, v.summary)
		help := strings.TrimPrefix(mustExit(t, outcome.Clean, v.name, "--help"), v.summary)
		sections += fmt.Sprintf("\n## %s\n\n```text\n%s\n```\n", v.name, strings.TrimSpace(help))
	}
	mustBeCurrent(t, "commands.md", page+sections)
}

func TestTheManualHasEveryKeyOfASuite(t *testing.T) {
	parts := value.MustParse(suite.EditorSchema()).Get("definitions")
	page := generatedPage("The keys of suite.yaml", "the editor schema") +
		"[Suites](suites.md) explains the file. Its top level is a `suite`. *Texts* are one text or a list of them, a *command* is a list of a\n" +
		"program and its arguments, a *duration* is like `30s`, and *content* is text, or a list of texts and [parts](#part).\n"
	for _, part := range parts.Members() {
		keys := part.Get("properties").Members()
		if len(keys) > 0 {
			page += fmt.Sprintf("\n## %s\n\n| Key | Value | Meaning |\n|---|---|---|\n", part.Key)
		}
		for _, key := range keys {
			meaning := key.Get("description").Str()
			if meaning == "" {
				t.Errorf("the editor schema has no description of %s in %s", key.Key, part.Key)
			}
			if slices.ContainsFunc(part.Get("required").Items(), func(name value.Value) bool { return name.Text == key.Key }) {
				meaning = "Required. " + meaning
			}
			page += fmt.Sprintf("| `%s` | %s | %s |\n", key.Key, shapeOf(&key, parts), strings.NewReplacer("|", `\|`, "$", `\$`).Replace(meaning))
		}
	}
	mustBeCurrent(t, "keys.md", page)
}

// The table under each topic's heading is made from the kinds' own entries.
func TestTheManualHasEveryKindOfRule(t *testing.T) {
	tables := map[string]string{}
	for i, entry := range contract.Manual() {
		if kind := contract.RuleKinds[i]; entry.Holds == "" || len(entry.Forms) == 0 {
			t.Fatalf("the manual entry of %s needs a form, and to say when it holds", kind)
		}
		holds := strings.TrimSpace(entry.Holds + " " + entry.Details)
		tables[entry.Topic] += fmt.Sprintf("| `%s` | %s |\n", strings.Join(entry.Forms, "`, `"), holds)
	}
	page := readPage(t, filepath.Join(testkit.Root(), "docs", "rules.md"))
	const head = "| Rule | Holds when |\n|---|---|\n"
	for topic, rows := range tables {
		heading := "\n## " + topic + "\n\n" + head
		before, table, found := strings.Cut(page, heading)
		if !found {
			t.Fatalf("docs/rules.md needs a table of rules under the heading %q", topic)
		}
		_, after, _ := strings.Cut("\n"+table, "\n\n")
		page = before + heading + rows + "\n" + after
	}
	if count := strings.Count(page, head); count != len(tables) {
		t.Errorf("docs/rules.md has %d tables of rules, and the kinds have %d topics", count, len(tables))
	}
	mustBeCurrent(t, "rules.md", page)
}

func TestTheManualSaysWhichKindsTakeEachOption(t *testing.T) {
	keys := value.MustParse(suite.EditorSchema()).Get("definitions").Get("rule").Get("properties")
	for _, option := range contract.RuleKeys {
		kinds := contract.KindsWith(option)
		if kinds == nil {
			continue
		}
		opening, _, _ := strings.Cut(keys.Get(option).Get("description").Str(), ":")
		named := strings.Fields(strings.NewReplacer("With ", "", ",", "", " and ", " ").Replace(opening))
		if !slices.Equal(named, kinds) {
			t.Errorf("the editor schema says that %s is for %v, but %v take it", option, named, kinds)
		}
	}
}

// shapeOf says in words what a schema accepts.
func shapeOf(schema, parts *value.Value) string {
	either := func(options *value.Value, word func(*value.Value) string) string {
		var words []string
		for _, option := range options.Items() {
			words = append(words, word(&option))
		}
		return strings.Join(words, " or ")
	}
	literal := func(v *value.Value) string { return "`" + v.Text + "`" }
	inner := func(v *value.Value) string {
		if v.Get("anyOf") != nil {
			return "(" + shapeOf(v, parts) + ")"
		}
		return shapeOf(v, parts)
	}
	kind := func(v *value.Value) string {
		return strings.NewReplacer("string", "text", "object", "mapping").Replace(v.Str())
	}
	switch name := strings.TrimPrefix(schema.Get("$ref").Str(), "#/definitions/"); {
	case parts.Get(name).Get("properties") != nil:
		return fmt.Sprintf("[%s](#%[1]s)", name)
	case name != "":
		return name
	case schema.Get("const") != nil:
		return literal(schema.Get("const"))
	case schema.Get("enum") != nil:
		return either(schema.Get("enum"), literal)
	case schema.Get("anyOf") != nil:
		return either(schema.Get("anyOf"), inner)
	case schema.Get("items") != nil:
		return "list of " + inner(schema.Get("items"))
	case schema.Get("additionalProperties").Is(value.Object):
		return "mapping to " + inner(schema.Get("additionalProperties"))
	case schema.Get("type").Is(value.Array):
		return either(schema.Get("type"), kind)
	case schema.Get("type") != nil:
		return kind(schema.Get("type"))
	}
	return "any"
}
