package source

import (
	"errors"
	"fmt"
	"io"
	"path"
	"sort"
	"strconv"
	"strings"

	"gopkg.in/yaml.v3"

	"github.com/callpact/callpact/internal/base/limits"
	"github.com/callpact/callpact/internal/base/value"
)

// Data parses the file as JSON Lines (giving an array) if it looks like them, and otherwise as its
// extension says: JSON, or else YAML.
func (f *File) Data() (*value.Value, error) {
	first, rest, _ := strings.Cut(strings.TrimSpace(f.Text), "\n")
	firstIsRecord := strings.HasPrefix(first, "{") && strings.HasSuffix(strings.TrimSpace(first), "}")
	severalRecords := firstIsRecord && strings.HasPrefix(strings.TrimSpace(rest), "{")
	switch extension := strings.ToLower(path.Ext(f.Name)); {
	case extension == ".csv" || extension == ".tsv":
		return nil, f.Errorf(0, "only a catalog can be a table; save this as JSON Lines, JSON or YAML")
	case extension == ".json" && !severalRecords:
		return f.JSON()
	case extension == ".jsonl" || extension == ".ndjson" || severalRecords:
		lines := value.NewArray()
		return lines, f.JSONLines(func(v *value.Value) { lines.Kids = append(lines.Kids, *v) })
	}
	return f.YAML()
}

// YAML parses the file's one document. A scalar is a number only if it is written as JSON writes
// one (or as .5), so 007 and dates stay as they were typed.
func (f *File) YAML() (*value.Value, error) {
	// yaml.v3 refuses some valid JSON, and is much slower.
	if v, err := value.Parse(f.Text); err == nil {
		return v, nil
	}
	if err := f.CheckYAMLSize("move its long lists to JSON Lines, CSV or text files"); err != nil {
		return nil, err
	}
	decoder := yaml.NewDecoder(strings.NewReader(hideQuestionMarks(f.Text)))
	var first, second yaml.Node
	if err := decoder.Decode(&first); errors.Is(err, io.EOF) {
		return value.NewNull(), nil
	} else if err != nil {
		return nil, f.yamlError(err)
	}
	w := &yamlWalker{file: f, open: map[*yaml.Node]bool{}}
	if err := decoder.Decode(&second); err != nil && !errors.Is(err, io.EOF) {
		return nil, f.yamlError(err)
	} else if err == nil && second.Content[0].Tag != "!!null" {
		w.fail(second.Content[0], "found a second YAML document; remove the --- above it, or move it to its own file")
	}
	v := w.walk(first.Content[0], limits.Depth)
	f.Warnings = w.warnings
	return &v, w.faults.Err()
}

// CheckYAMLSize refuses, with a remedy, a file that is too large to parse as YAML.
func (f *File) CheckYAMLSize(remedy string) error {
	if len(f.Text) > limits.YAMLBytes || strings.Count(f.Text, "\n")+strings.Count(f.Text, ",") > limits.YAMLEntries {
		return f.Errorf(0, "the file is past the limit for YAML, which is %d MiB and %d lines and commas; %s",
			limits.YAMLBytes>>20, limits.YAMLEntries, remedy)
	}
	return nil
}

// hiddenQuestionMark is a noncharacter, which Unicode keeps for a program's own use.
const hiddenQuestionMark = "\uFDD0"

// hideQuestionMarks works around yaml.v3, which refuses {prompt: Is it raining?} though YAML allows it.
// One that starts a line is an explicit key, and stays.
func hideQuestionMarks(text string) string {
	var out strings.Builder
	for line := range strings.Lines(text) {
		content := len(line) - len(strings.TrimLeft(line, " -?"))
		out.WriteString(line[:content] + strings.ReplaceAll(line[content:], "?", hiddenQuestionMark))
	}
	return out.String()
}

func textOf(node *yaml.Node) string { return strings.ReplaceAll(node.Value, hiddenQuestionMark, "?") }

func (f *File) yamlError(err error) *Error {
	if conflict := f.Conflict(); conflict != nil {
		return conflict
	}
	message, line := strings.TrimPrefix(err.Error(), "yaml: "), 1
	if number, rest, found := strings.Cut(strings.TrimPrefix(message, "line "), ": "); found {
		if n, err := strconv.Atoi(number); err == nil {
			line, message = n, rest
		}
	}
	line = f.firstLineWith(err, line)
	if rest := strings.TrimLeft(f.Text[f.lines()[line-1]:], " "); strings.HasPrefix(rest, "\t") {
		return f.Errorf(len(f.Text)-len(rest), "found a tab in the indentation; YAML is indented with spaces only")
	}
	at := strings.Index(f.Text, ":\u00a0")
	if at >= 0 && f.Place(at).Line <= line && (f.Place(at).Line >= line-1 || f.endsKey(at)) {
		return f.Errorf(at+1, "found a no-break space after the colon; type a plain space")
	}
	if strings.HasPrefix(f.Text[f.lines()[line-1]:], "```") {
		return &Error{Place{f.Name, line, 1}, "not valid YAML; remove the Markdown fence"}
	}
	if strings.Contains(message, "max depth") {
		return &Error{Place{f.Name, line, 1}, tooDeep}
	}
	const remedy = `check the indentation and brackets here, and quote any text that holds ": "`
	return &Error{Place{f.Name, line, 1}, "not valid YAML: " + message + "; " + remedy}
}

// endsKey reports whether an offset's line has only one word before it.
// The parser may fail far below a key that it misread.
func (f *File) endsKey(offset int) bool {
	return !strings.ContainsAny(strings.TrimLeft(f.Text[f.LineStart(f.Place(offset).Line):offset], " -"), ` "'#`)
}

// firstLineWith finds the line at which the text starts to give that error. The parser itself
// names the start of the enclosing block, which may be pages above.
func (f *File) firstLineWith(err error, named int) int {
	const searchedBytes = 256 << 10
	starts := f.lines()
	named = min(max(named, 1), len(starts))
	if len(f.Text) > searchedBytes {
		return named
	}
	return named + sort.Search(len(starts)-named, func(further int) bool {
		partial := yaml.Unmarshal([]byte(hideQuestionMarks(f.Text[:starts[named+further]])), new(yaml.Node))
		return partial != nil && partial.Error() == err.Error()
	})
}

var tooDeep = fmt.Sprintf("nesting is deeper than the limit of %d levels; flatten it", limits.Depth)
