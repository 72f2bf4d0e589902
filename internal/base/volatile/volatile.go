// Package volatile exempts ids and clocks from comparison.
package volatile

import (
	"regexp"
	"slices"
	"strings"

	"github.com/callpact/callpact/internal/base/value"
)

// Set is the entries of a `volatile` list.
type Set struct {
	fields   [][]string
	patterns []*regexp.Regexp
}

// Add takes one entry of `volatile`: a dotted field, which matches at any depth, or a /pattern/
// for a part of any text.
func (m *Set) Add(entry string) error {
	if len(entry) < 3 || entry[0] != '/' || entry[len(entry)-1] != '/' {
		m.fields = append(m.fields, strings.Split(entry, "."))
		return nil
	}
	pattern, err := regexp.Compile(entry[1 : len(entry)-1])
	if err == nil {
		m.patterns = append(m.patterns, pattern)
	}
	return err
}

// And returns what either exempts.
func (m Set) And(other Set) Set {
	return Set{slices.Concat(m.fields, other.fields), slices.Concat(m.patterns, other.patterns)}
}

// IsEmpty reports whether nothing is exempt.
func (m Set) IsEmpty() bool { return len(m.fields)+len(m.patterns) == 0 }

// Patterns returns what the patterns alone exempt.
func (m Set) Patterns() Set { return Set{patterns: m.patterns} }

func (m Set) exempts(path []string) bool {
	return slices.ContainsFunc(m.fields, func(field []string) bool {
		return len(field) <= len(path) && slices.Equal(field, path[len(path)-len(field):])
	})
}

// Masked stands in the place of what is volatile.
const Masked = "(volatile)"

// Mask returns v in the form in which it is compared: what is volatile is blanked,
// and a string that holds a JSON object or array is replaced by that, so that its layout does not count.
func (m Set) Mask(v *value.Value) *value.Value {
	if v == nil {
		return nil
	}
	return new(m.mask(*v, nil))
}

func (m Set) mask(v value.Value, path []string) value.Value {
	if m.exempts(path) {
		return value.NewString(Masked).Named(v.Key)
	}
	if text := strings.TrimSpace(v.Str()); strings.HasPrefix(text, "{") || strings.HasPrefix(text, "[") {
		if inner, err := value.Parse(text); err == nil {
			v = inner.Named(v.Key)
		} else if literal := m.literal(text); literal != nil {
			v = literal.Named(v.Key)
		}
	}
	if v.Kind == value.String {
		for _, pattern := range m.patterns {
			v.Text = pattern.ReplaceAllLiteralString(v.Text, Masked)
		}
	}
	v.Kids = slices.Clone(v.Kids)
	for i, kid := range v.Kids {
		if v.Kind == value.Object {
			v.Kids[i] = m.mask(kid, append(slices.Clip(path), kid.Key))
		} else {
			v.Kids[i] = m.mask(kid, path)
		}
	}
	return v
}

// literal reads the Python literal that some frameworks send for a result, where a field in it could be volatile.
func (m Set) literal(text string) *value.Value {
	if len(m.fields) == 0 {
		return nil
	}
	return value.ParsePython(text)
}

// MaskText is Mask for a text, which keeps its layout unless it is data with a volatile field.
func (m Set) MaskText(text string) string {
	whole := value.NewString(text)
	data := Set{fields: m.fields}.Mask(whole)
	if data.Kind != value.String && strings.Count(data.JSON(), Masked) > strings.Count(text, Masked) {
		text = data.JSON()
	}
	for _, pattern := range m.patterns {
		text = pattern.ReplaceAllLiteralString(text, Masked)
	}
	return text
}
