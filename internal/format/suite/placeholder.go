package suite

import (
	"regexp"
	"strings"
	"sync"

	"github.com/callpact/callpact/internal/base/suggest"
	"github.com/callpact/callpact/internal/base/value"
)

var placeholder = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(\\?)\{\{\s*(\w+)\.([^{}]*?)\s*\}\}`)
})

// expand returns a text with each {{catalogs.NAME}} replaced by the catalog's entries.
// After a backslash it stays as written, and so do all other braces.
func (r *reader) expand(v *value.Value) string {
	text := r.Text(v)
	if !strings.Contains(text, "{{") {
		return text
	}
	return placeholder().ReplaceAllStringFunc(text, func(found string) string {
		parts := placeholder().FindStringSubmatch(found)
		switch escaped, scope, name := parts[1] != "", parts[2], parts[3]; {
		case scope == "catalogs" && escaped:
			return found[1:]
		case scope == "catalogs":
			if c := r.Catalog(name, v); c != nil {
				return strings.Join(c.Entries, ", ")
			}
		case r.suite.Catalog(name) != nil && suggest.Nearest(scope, []string{"catalogs"}) != "":
			r.Fail(v, "unknown placeholder %s; did you mean {{catalogs.%s}}?", found, name)
		}
		return found
	})
}

// Literal returns what to write in a suite for a prompt to be exactly that text.
func Literal(text string) string {
	return placeholder().ReplaceAllStringFunc(text, func(found string) string {
		if placeholder().FindStringSubmatch(found)[2] == "catalogs" {
			return `\` + found
		}
		return found
	})
}
