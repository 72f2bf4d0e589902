// Package redact takes secrets out of text, JSON values and response bodies. It changes as few
// bytes as it can, so that what a model wrote keeps its form.
package redact

import (
	"net/url"
	"regexp"
	"slices"
	"strings"

	"github.com/callpact/callpact/internal/base/value"
)

// shortestSecret spares dummy keys such as "x" or "ollama", which would mangle answers.
const shortestSecret = 8

// placeholders are longer dummy keys that people give to local servers.
var placeholders = []string{"anything", "whatever", "something", "placeholder", "not-needed", "not-used", "required", "lm-studio", "lmstudio", "llama.cpp",
	// What other recorders leave in the place of a key.
	"REDACTED", "FILTERED", "[FILTERED]", "[REDACTED]", mark}

// Redactor replaces secrets and the matches of patterns with [redacted]. A nil *Redactor changes
// nothing. It is safe for many goroutines.
type Redactor struct {
	secrets  []string
	patterns []*regexp.Regexp
}

// New returns a Redactor, or nil if there is nothing to redact. Dummy keys are ignored.
func New(secrets []string, patterns []*regexp.Regexp) *Redactor {
	r := &Redactor{patterns: slices.Clone(patterns)}
	for _, secret := range secrets {
		if len(secret) >= shortestSecret && !slices.Contains(placeholders, secret) {
			// Undoing percent signs does not find a space that a query wrote as a plus.
			r.secrets = append(r.secrets, secret, url.QueryEscape(secret))
		}
	}
	if len(r.secrets)+len(r.patterns) == 0 {
		return nil
	}
	slices.Sort(r.secrets)
	r.secrets = slices.Compact(r.secrets)
	return r
}

// Text redacts plain text, also where a match is JSON-escaped or URL-escaped. It is idempotent.
func (r *Redactor) Text(text string) string {
	if r == nil {
		return text
	}
	return settle(text, r.textEdits)
}

// Body redacts a plain JSON, SSE, NDJSON or other body. Only what matches changes, even where a
// stream cut it into fragments. Well-formed JSON stays well-formed and malformed arguments stay
// malformed. Numbers are redacted only in a call's arguments.
func (r *Redactor) Body(body string) string {
	if r == nil {
		return body
	}
	return settle(body, r.bodyEdits)
}

// Value redacts strings and keys at any depth, also in strings that themselves hold JSON. A number
// that matches becomes the string "[redacted]". If nothing matches, the result is v itself.
func (r *Redactor) Value(v *value.Value) *value.Value {
	if r == nil || v == nil {
		return v
	}
	changed := *v
	switch v.Kind {
	case value.String:
		if changed.Text = settle(v.Text, r.stringEdits); changed.Text == v.Text {
			return v
		}
	case value.Number:
		if len(r.textEdits(v.Text)) == 0 {
			return v
		}
		changed.Kind, changed.Text = value.String, mark
	default:
		if changed.Kids = r.changedKids(v); changed.Kids == nil {
			return v
		}
		if v.Text != "" { // the source text still holds the secret
			changed.Text = changed.JSON()
		}
	}
	return &changed
}

// changedKids returns the redacted elements or members, or nil if they are the same.
func (r *Redactor) changedKids(v *value.Value) []value.Value {
	var kids []value.Value
	keys := keyEditor{redactor: r, object: v}
	for i := range v.Kids {
		kid := &v.Kids[i]
		redacted, key := r.Value(kid), kid.Key
		if v.Kind == value.Object {
			key = r.Text(apply(key, keys.edits(key)))
		}
		if redacted == kid && key == kid.Key {
			continue
		}
		if kids == nil {
			kids = slices.Clone(v.Kids)
		}
		kids[i] = redacted.Named(key)
	}
	return kids
}

// Shows reports whether something was redacted in a text.
func Shows(text string) bool { return strings.Contains(text, mark) }
