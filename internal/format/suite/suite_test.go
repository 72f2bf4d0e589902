package suite

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/callpact/callpact/internal/base/source"
	"github.com/callpact/callpact/internal/base/value"
	"github.com/callpact/callpact/internal/contract/schema"
	"github.com/callpact/callpact/internal/dev/testkit"
)

func bundled(t testing.TB) (files []*source.File) {
	paths, _ := filepath.Glob(filepath.Join(testkit.Root(), "cases", "*", FileName))
	for _, path := range paths {
		file, err := source.Read(path, path)
		if err != nil {
			t.Fatal(err)
		}
		files = append(files, file)
	}
	return files
}

func TestTheEditorSchemaKeepsInStepWithTheLoader(t *testing.T) {
	doc := value.MustParse(EditorSchema())
	sections := 0
	for _, definition := range doc.Get("definitions").Members() {
		if properties := definition.Get("properties"); properties != nil {
			sections++
			if !slices.Equal(properties.Keys(), Keys[definition.Key]) {
				t.Errorf("%s has %v in the schema, and %v in the loader", definition.Key, properties.Keys(), Keys[definition.Key])
			}
		}
	}
	compiled, err := schema.Compile(doc, schema.Options{})
	if err != nil || sections != len(Keys) || len(bundled(t)) < 3 {
		t.Fatalf("%d sections, want %d: %v", sections, len(Keys), err)
	}
	for _, file := range bundled(t) {
		root, _ := file.YAML()
		if findings := compiled.Check(root).Findings; len(findings) > 0 {
			t.Errorf("%s: %v", file.Name, findings)
		}
		if len(compiled.Check(root.With("mode", value.NewString("natve"))).Findings) == 0 {
			t.Error("the schema lets a misspelt mode through")
		}
	}
}

func TestFaultsSayWhatToDo(t *testing.T) {
	dir := t.TempDir()
	for name, text := range map[string]string{"tools.json": `[{"name": "go"}]`, "cases.jsonl": "{\"id\": \"a\", \"prompt\": \"x\"}\n\n{\"id\": \"b\", \"promt\": \"x\"}\n", "empty.txt": "\n"} {
		if err := os.WriteFile(filepath.Join(dir, name), []byte(text), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	for text, want := range map[string]string{
		"":                              "has no `tools`",
		"tools: {name: a}":              "make it a list",
		"tools: [{name: a}, {name: a}]": "already defined on line 2",
		"tools_from: tools.json\ntools: [{name: og, rules: []}]":                           `s:3:10: ` + "`tools_from`" + ` has no tool "og"; did you mean "go"`,
		"tools_from: nowhere.json":                                                         "s:2:1: nowhere.json: cannot be read",
		"tools: []\ncases_from: cases.jsonl":                                               `cases.jsonl:3:13: unknown key "promt"`,
		"tools: []\ncatalogs: {c: {file: empty.txt}}":                                      "has no entries",
		"tools: []\nmax_turns: 1.9":                                                        "a whole number of 1 or more",
		"tools: []\nformats: no":                                                           "make it true or false",
		"tools: []\nserver: python3 main.py":                                               "a list of the program and its arguments",
		"tools: []\nredact: ['(']":                                                         "RE2 syntax",
		"tools: []\nmodels: [a, ollama/a]":                                                 "listed twice",
		"tools: []\nmodels: [{model: a, base_url: x}]":                                     `unknown key "base_url"`,
		"agent: [a]\nsystem: x":                                                            "no effect beside `agent`",
		"tools: [{name: a, rules: [{require: [x], forbid: [y]}]}]":                         "split it in two",
		"tools: [{name: a, rules: [{when: {x: 1}}]}]":                                      "checks nothing",
		"tools: [{name: a, rules: [{exclusive: [x]}]}]":                                    "too few fields",
		"tools: [{name: a, rules: [{echo: {x: x}}]}]":                                      "checks a result",
		"tools: [{name: a, rules: [{name: n, assert: result.x}]}]":                         "only in a result contract",
		"tools: [{name: a, rules: [{name: n, assert: 'args.x >'}]}]":                       "not valid CEL",
		"tools: [{name: a, result: {failures: {timeout: retry}}}]":                         "a retry clause such as",
		"tools: [{name: a, result: {failures: {t: {max_attempts: 2, backoff: 2}}}}]":       "a duration with its unit",
		"tools: [{name: a, rules: [{from: {x: a.b}}], result: {schema: {required: [c]}}}]": `the result of a has no field "b"`,
		"tools: [{name: a}]\ncases: [{id: c, prompt: p, expect: {tools: }}]":               "or [] for no call",
	} {
		if _, err := Parse(&source.File{Name: "s", Text: "callpact: 1\n" + text}, dir); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q gives %v, want %s", text, err, want)
		}
	}
}

func TestGlobs(t *testing.T) {
	for glob, want := range map[string]bool{"*": true, "a/*": true, "*é": true, "a/?é": true, "a*b*": true, "a": false, "*a": false, "a/bé?": false} {
		if Matches([]string{glob}, "a/bé") != want {
			t.Errorf("%q: want %v", glob, want)
		}
	}
}

func FuzzParse(f *testing.F) {
	for _, file := range bundled(f) {
		f.Add(file.Text[:min(len(file.Text), 2500)])
	}
	f.Add("callpact: 1\ncatalogs: {c: [1]}\ntools: [{name: a, fixtures: [{when: {x: 1}}], rules: [{from: {x: a.b}}, {after: a, same: x}]}]\n" +
		"cases: [{id: c, messages: [{role: user, content: '{{catalogs.c}}'}], script: [{tool: a}], expect: {output: {a: 1}}}]\nmodels: [{model: a, cases: c}]")
	f.Fuzz(func(t *testing.T, text string) {
		file, err := source.Decode("f", text)
		// The fuzzer is kept from naming real files.
		if err != nil || strings.Contains(text, "file") || strings.Contains(text, "_from") {
			return
		}
		if _, err := Parse(file, t.TempDir()); err != nil && !strings.HasPrefix(err.Error(), "f:") {
			t.Fatalf("the error has no place: %v", err)
		}
	})
}

func TestOnlyCatalogPlaceholdersAreReplaced(t *testing.T) {
	const odd = `{{catalog}} {{ catalog.title }} {{catalogs.none}} \{{catalogs.c}} {"a": {{`
	text := value.NewObject("callpact", 1, "tools", value.NewArray(), "catalogs", value.NewObject("c", []string{"a", "b"}), "system", "{{ catalogs.c }} "+Literal(odd))
	if s, err := Parse(&source.File{Text: text.JSON()}, ""); err != nil || s.System != "a, b "+odd {
		t.Errorf("got %+v, %v", s, err)
	}
}
