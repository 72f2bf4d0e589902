package wire

import (
	"strings"

	"github.com/callpact/callpact/internal/base/limits"
	"github.com/callpact/callpact/internal/base/value"
)

func opensContainer(text string) bool { return text != "" && (text[0] == '{' || text[0] == '[') }

// ParseEnvelope also reads the NaN and Infinity that Python servers write. Objects and arrays keep
// their true text, so arguments that hold one are still judged as they were written.
func ParseEnvelope(text string) (*value.Value, error) {
	parsed, err := parseSparingly(text)
	if err == nil || err.(*value.SyntaxError).Code != "syntax" {
		return parsed, err
	}
	masked := maskNonFinite(text)
	parsed, err = parseSparingly(masked)
	if err == nil && len(parsed.Text) == len(TrimSpace(text)) {
		unmask(parsed, text, false)
	}
	return parsed, err
}

// parseSparingly builds no tree for arguments that are past the size limit: it could take forty times their bytes.
func parseSparingly(text string) (*value.Value, error) {
	if len(text) <= limits.ArgumentBytes {
		return value.ParseLenient(text)
	}
	parsed, err := value.ParseAround(text, func(key string, _ int) bool {
		return key == "input" || key == "args" || key == "arguments"
	})
	if err == nil {
		readSmallArguments(parsed)
	}
	return parsed, err
}

func readSmallArguments(v *value.Value) {
	for i := range v.Kids {
		readSmallArguments(&v.Kids[i])
	}
	if v.Kind == value.Object && len(v.Kids) == 0 && len(v.Text) <= limits.ArgumentBytes {
		if read, err := value.ParseLenient(v.Text); err == nil {
			v.Kids = read.Kids
		}
	}
}

// maskNonFinite puts a zero of the same width for each NaN and Infinity.
func maskNonFinite(text string) string {
	masked := []byte(text)
	for i := 0; i < len(text); i++ {
		switch {
		case text[i] == '"':
			i = stringEnd(text, i) - 1
		case strings.HasPrefix(text[i:], "NaN"):
			copy(masked[i:], "0.0")
		case strings.HasPrefix(text[i:], "Infinity"):
			copy(masked[i:], "0.000000")
		}
	}
	return string(masked)
}

func unmask(v *value.Value, text string, isMember bool) {
	if v.Kind == value.Null || v.Kind == value.Bool || v.Kind == value.String {
		return
	}
	start := int(v.Offset)
	if isMember {
		start = len(text) - len(strings.TrimLeft(text[stringEnd(text, start):], ":"+jsonSpace))
	}
	original := text[start : start+len(v.Text)]
	if v.Kind == value.Number && original != v.Text {
		v.Kind = value.String // JSON has no such number
	}
	v.Text = original
	for i := range v.Kids {
		unmask(&v.Kids[i], text, v.Kind == value.Object)
	}
}
