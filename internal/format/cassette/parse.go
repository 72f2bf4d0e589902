package cassette

import (
	"slices"
	"strings"

	"github.com/callpact/callpact/internal/base/source"
	"github.com/callpact/callpact/internal/base/value"
)

// listKeys are the top-level keys that mark a cassette.
var listKeys = []string{"interactions", "http_interactions", "log"}

// parse returns a nil root, and no error, for a text that does not look like a cassette.
func parse(name, text string) (*source.File, *value.Value, error) {
	file, err := source.Decode(name, text)
	if err != nil {
		// Without its NUL bytes, UTF-16 that has no mark shows its keys.
		if legible := strings.ReplaceAll(text, "\x00", ""); !isYAMLCassette(legible) && !hasListKey(legible) {
			err = nil
		}
		return nil, nil, err
	}
	if isYAMLCassette(file.Text) {
		root, err := parseYAML(file)
		return file, root, err
	}
	if !hasListKey(file.Text) {
		return file, nil, nil
	}
	root, err := value.ParseLenient(file.Text)
	if err != nil && opensAsCassette(file.Text) {
		return nil, nil, file.JSONError(0, err)
	}
	return file, root, nil
}

func hasListKey(text string) bool {
	return slices.ContainsFunc(listKeys, func(key string) bool { return strings.Contains(text, `"`+key+`"`) })
}

func isYAMLCassette(text string) bool {
	return slices.ContainsFunc(listKeys, func(key string) bool {
		return strings.HasPrefix(text, key+":") || strings.Contains(text, "\n"+key+":")
	})
}

// opensAsCassette tells a cassette with broken JSON from JSON Lines, by its first characters.
func opensAsCassette(text string) bool {
	const enough = 200
	head := strings.Join(strings.Fields(text[:min(len(text), enough)]), "")
	return slices.ContainsFunc(
		[]string{`{"log":{`, `{"http_interactions":[`, `{"interactions":[`, `{"version":1,"interactions":[`},
		func(opening string) bool { return strings.HasPrefix(head, opening) },
	)
}
