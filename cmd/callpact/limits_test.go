package main

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"github.com/callpact/callpact/internal/base/value"
	"github.com/callpact/callpact/internal/gate/outcome"
)

func checkIn(t *testing.T, files map[string]string) (outcome.Status, string) {
	t.Helper()
	dir := t.TempDir()
	for name, text := range files {
		writeFile(t, filepath.Join(dir, name), text)
	}
	status, out := callpact(t, "check", "--suite", dir, filepath.Join(dir, "lines.jsonl"))
	return status, strings.ReplaceAll(out, dir, "")
}

func TestWhatAModelWritesPastALimitIsAParseFailure(t *testing.T) {
	const suite = `{"callpact": 1, "tools": [{"name": "t", "parameters": {"properties": {"s": {"pattern": "^(a+)+\\1$"}, "n": {"multipleOf": 3}}}}]}`
	for name, line := range map[string]string{
		"exponent":         `{"tool": "t", "arguments": {"n": 1e999999999}}`,
		"long number":      `{"tool": "t", "arguments": {"n": ` + strings.Repeat("7", 5000) + `}}`,
		"open brackets":    value.NewObject("tool", "t", "arguments", `{"n":`+strings.Repeat("[", 200_000)).JSON(),
		"deep nesting":     `{"tool": "t", "arguments": {"n":` + strings.Repeat("[", 200_000) + strings.Repeat("]", 200_000) + `}}`,
		"unclosed objects": value.NewObject("text", strings.Repeat(`so {"tool": `, 400_000)).JSON(),
		"size":             `{"tool": "t", "arguments": {"x": "` + strings.Repeat("a", 3<<20) + `"}}`,
		"many values":      `{"tool": "t", "arguments": {"x": [` + strings.Repeat("0,", 5<<20) + `0]}}`,
		"many values in a response": value.NewObject("protocol", "anthropic", "body",
			`{"content": [{"type": "tool_use", "name": "t", "input": {"x": [`+strings.Repeat("0,", 5<<20)+`0]}}]}`).JSON(),
		"backtracking": `{"tool": "t", "arguments": {"s": "` + strings.Repeat("a", 60) + `!"}}`,
	} {
		if status, out := checkIn(t, map[string]string{"suite.yaml": suite, "lines.jsonl": line}); status != outcome.Differs || !strings.HasPrefix(out, "parse_failure") {
			t.Errorf("%s: exit %d: %.300s", name, status, out)
		}
	}
}

func TestAUsersFilePastALimitIsAnErrorWithItsPlace(t *testing.T) {
	aliases, references := "x-0: &a0 [x, x, x, x]\n", `"d0": {"type": "object"}`
	for i := 1; i <= 40; i++ {
		aliases += fmt.Sprintf("x-%d: &a%d [*a%d, *a%[3]d, *a%[3]d]\n", i, i, i-1)
		references += fmt.Sprintf(`, "d%d": {"allOf": [{"$ref": "#/$defs/d%d"}, {"$ref": "#/$defs/d%[2]d"}]}`, i, i-1)
	}
	for name, rest := range map[string]string{
		"alias bomb":          aliases + "tools: []",
		"doubling references": `tools: [{name: t, parameters: {"$ref": "#/$defs/d40", "$defs": {` + references + `}}}]`,
		"exponent":            "tools: [{name: t, parameters: {maximum: 1e999999999}}]",
		"open brackets":       "tools: " + strings.Repeat("[", 200_000),
	} {
		status, out := checkIn(t, map[string]string{"suite.yaml": "callpact: 1\n" + rest, "lines.jsonl": `{"tool": "t"}`})
		if status != outcome.Failed || !strings.HasPrefix(out, "/suite.yaml:") || !strings.Contains(out, "limit") {
			t.Errorf("%s: exit %d: %.300s", name, status, out)
		}
	}
}

func TestFilesGiveTheSameVerdictsHoweverTheyWereSaved(t *testing.T) {
	clean := map[string]string{
		"suite.yaml": "callpact: 1\ncases_from: cases.jsonl\ncatalogs:\n  a: {file: a.csv, column: id}\n  b: {file: b.txt}\n  c: [Zoë, 007, 2024-01-02]\n" +
			"tools:\n  - name: t\n    rules: [{catalog: {x: a}}, {catalog: {y: b}}, {catalog: {z: c}}]\n",
		"a.csv":       "id,name\n007,Zoë\nCafé,x\n",
		"b.txt":       "Café\n2024-01-02\n",
		"cases.jsonl": `{"id": "café", "prompt": "é"}` + "\n",
		"lines.jsonl": `{"id": "é", "tool": "t", "arguments": {"x": ["007", "Café"], "y": ["Café", "2024-01-02"], "z": ["Zoë", "007", "2024-01-02"]}}` + "\n" +
			`{"id": "no", "tool": "t", "arguments": {"x": 7, "z": "7"}}` + "\n",
	}
	status, want := checkIn(t, clean)
	if status != outcome.Differs || !strings.HasPrefix(want, "valid  é") || strings.Count(want, "which is not in") != 2 {
		t.Fatal(want)
	}
	for name, save := range map[string]func(string) (string, error){
		"BOM":                func(text string) (string, error) { return "\uFEFF" + text, nil },
		"CRLF":               func(text string) (string, error) { return strings.ReplaceAll(text, "\n", "\r\n"), nil },
		"CR":                 func(text string) (string, error) { return strings.ReplaceAll(text, "\n", "\r"), nil },
		"blank lines":        func(text string) (string, error) { return text + "\n \n\n", nil },
		"UTF-16":             unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String,
		"UTF-16, big-endian": unicode.UTF16(unicode.BigEndian, unicode.UseBOM).NewEncoder().String,
	} {
		saved := map[string]string{}
		for file, text := range clean {
			saved[file], _ = save(text)
		}
		if _, got := checkIn(t, saved); got != want {
			t.Errorf("%s: got\n%s", name, got)
		}
	}
}
