package lint

import (
	"slices"
	"strings"
	"testing"

	"github.com/callpact/callpact/internal/base/source"
	"github.com/callpact/callpact/internal/format/suite"
	"github.com/callpact/callpact/internal/protocol/provider"
)

func fileOf(t *testing.T, name, text string) *source.File {
	t.Helper()
	file, err := source.Decode(name, text)
	if err != nil {
		t.Fatal(err)
	}
	return file
}

// lintList lints a bare list. A schema that does not compile is linted all the same.
func lintList(t *testing.T, list string, providers ...string) []Finding {
	t.Helper()
	l := Linter{Providers: slices.DeleteFunc(provider.All(), func(p *provider.Provider) bool { return !slices.Contains(providers, p.Name) })}
	if err := l.ToolList(fileOf(t, "tools.yaml", list)); l.Tools == 0 {
		t.Fatalf("%s: %v", list, err)
	}
	return l.Findings
}

// lintSuite lints a suite that has one tool, given as the members of a YAML mapping.
func lintSuite(t *testing.T, tool string) []Finding {
	t.Helper()
	s, err := suite.Parse(fileOf(t, suite.FileName, "callpact: 1\ncatalogs: {rooms: [a, b]}\ntools: [{"+tool+"}]"), t.TempDir())
	var l Linter
	if err == nil {
		err = l.Suite(s)
	}
	if err != nil {
		t.Fatalf("%s: %v", tool, err)
	}
	return l.Findings
}

func withArguments(properties string) string {
	return "[{name: get_thing, parameters: {type: object, properties: {" + properties + "}}}]"
}

// expect checks that the rule's findings hold the text in a message or a suggestion,
// or, given "", that there are none.
func expect(t *testing.T, input string, findings []Finding, rule, want string) {
	t.Helper()
	var got string
	for _, f := range findings {
		if f.Rule == rule {
			got += f.Message + " / " + f.Suggestion + "\n"
		}
	}
	if (got == "") != (want == "") || !strings.Contains(got, want) {
		t.Errorf("%s\n%s gave %q, want %q", input, rule, got, want)
	}
}

// expectOfArguments is expect for a table from properties to what is wanted.
func expectOfArguments(t *testing.T, rule string, table map[string]string) {
	t.Helper()
	for properties, want := range table {
		expect(t, properties, lintList(t, withArguments(properties)), rule, want)
	}
}

// expectOfTools is expect for a table from the members of a listed tool to what is wanted.
func expectOfTools(t *testing.T, rule string, table map[string]string, providers ...string) {
	t.Helper()
	for tool, want := range table {
		expect(t, tool, lintList(t, "[{"+tool+"}]", providers...), rule, want)
	}
}
