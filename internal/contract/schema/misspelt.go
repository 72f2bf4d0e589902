package schema

import (
	"maps"
	"slices"
	"strings"

	"github.com/callpact/callpact/internal/base/suggest"
	"github.com/callpact/callpact/internal/base/value"
)

var keywordNames, formatNames = Keywords(), slices.Sorted(maps.Keys(formats))

// Misspelt returns each keyword and format that was surely meant to check something, and is ignored as it is written.
func Misspelt(doc *value.Value) (found []*Error) {
	Walk(doc, func(_ string, subschema *value.Value) {
		for _, member := range subschema.Members() {
			if meant := meantKeyword(&member, subschema); meant != "" {
				found = append(found, errorAt(&member,
					"`%s` is no JSON Schema keyword, so it checks nothing; write `%s`, or start its name with x-",
					member.Key, meant))
			}
		}
		if name := subschema.Get("format"); name.Is(value.String) && formats[name.Text] == nil {
			if meant := suggest.Typo(name.Text, formatNames); meant != "" {
				found = append(found, errorAt(name,
					"the format %q is not known, so it checks nothing; write %q", name.Text, meant))
			}
		}
	})
	return found
}

func meantKeyword(member, subschema *value.Value) string {
	if _, known := keywords[member.Key]; known || !member.Given() || strings.HasPrefix(member.Key, "x-") {
		return ""
	}
	meant := suggest.Typo(member.Key, keywordNames)
	switch member.Key {
	case "min", "max":
		meant = member.Key + "imum"
		suffixes := map[string]string{"string": "Length", "array": "Items"}
		if suffix := suffixes[subschema.Get("type").Str()]; suffix != "" {
			meant = member.Key + suffix
		}
	case "choices":
		meant = "enum"
	case "regex":
		meant = "pattern"
	case "ref":
		meant = "$ref"
	}
	// A word that only looks like a keyword, such as `note`, holds another kind of value.
	switch t := keywords[meant]; {
	case t&annotation != 0, subschema.Get(meant) != nil:
		return ""
	case t&(holdsBound|holdsCount) != 0 && member.Kind != value.Number:
		return ""
	case t&(holdsSchema|holdsList|holdsMap) != 0 && member.Kind < value.Array && member.Kind != value.Bool:
		return ""
	}
	return meant
}
