package value

import (
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/callpact/callpact/internal/base/limits"
)

const tooManyValues = "the JSON holds more than the limit of %d values"

// holdsTooMany counts a large text's values without building them, which would take far more memory than the text.
func (how reading) holdsTooMany(text string) bool {
	if len(text) < limits.Values ||
		strings.Count(text, ",")+strings.Count(text, "[")+strings.Count(text, "{") < limits.Values {
		return false
	}
	decoder := jsontext.NewDecoder(
		strings.NewReader(text),
		jsontext.AllowDuplicateNames(true),
		jsontext.AllowInvalidUTF8(true),
	)
	for values := 0; values <= limits.Values; values++ {
		key, err := "", error(nil)
		for kind := decoder.PeekKind(); err == nil && (kind == '}' || kind == ']'); kind = decoder.PeekKind() {
			_, err = decoder.ReadToken()
		}
		if kind, _ := decoder.StackIndex(decoder.StackDepth()); kind == '{' {
			name, _ := decoder.ReadToken()
			key = name.String()
		}
		if decoder.PeekKind() == '{' && how.unread != nil && how.unread(key, decoder.StackDepth()) {
			err = decoder.SkipValue()
		} else {
			_, err = decoder.ReadToken()
		}
		if err != nil {
			return false
		}
	}
	return true
}
