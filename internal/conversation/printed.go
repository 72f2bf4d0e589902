package conversation

import (
	"strings"

	"github.com/callpact/callpact/internal/base/dfa"
	"github.com/callpact/callpact/internal/base/source"
	"github.com/callpact/callpact/internal/base/value"
)

var yamlLine = dfa.New(`^(- +)?[\w.-]+( [\w.-]+){0,2}:( |$)`)

// printedData returns what a text says if it is a Python literal, or YAML for a list of mappings or a mapping of
// several lines. Any other gives nil.
func printedData(text string) *value.Value {
	if literal := value.ParsePython(text); literal != nil || !looksLikeYAML(text) {
		return literal
	}
	data, err := (&source.File{Text: text}).YAML()
	if err != nil || len(data.Members()) < 1 && !data.At(0).Is(value.Object) {
		return nil
	}
	return data
}

func looksLikeYAML(text string) bool {
	const longest = 1 << 20
	text = strings.TrimPrefix(strings.TrimSpace(text), "---\n")
	first, _, isSeveral := strings.Cut(text, "\n")
	if !isSeveral && !strings.HasPrefix(text, "- ") || len(text) > longest || !yamlLine.MatchString(first) {
		return false
	}
	// YAML would drop "#123" as a comment, and "Error: …" is prose.
	return !strings.Contains(text, " #") && !soundsFailed(text)
}
