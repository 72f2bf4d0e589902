// Package redact takes secrets out of text, JSON values and response bodies. It changes as few
// bytes as it can, so that what a model wrote keeps its form.
package redact

import (
	"cmp"
	"net/url"
	"regexp"
	"slices"

	"github.com/callpact/callpact/internal/base/value"
)

// ShortestSecret spares dummy keys such as "x" or "ollama", which would mangle answers.
const ShortestSecret = 8

// placeholders are longer dummy keys that people give to local servers.
var placeholders = []string{
	"anything", "whatever", "something", "placeholder", "not-needed", "not-used", "required",
	"lm-studio", "lmstudio", "llama.cpp",
	// What other recorders leave in the place of a key.
	"REDACTED", "FILTERED", "[FILTERED]", "[REDACTED]", "__REDACTED__", mark,
}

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
		if len(secret) >= ShortestSecret && !slices.Contains(placeholders, secret) {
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
func (r *Redactor) Text(text string) string { return r.text(text, apply) }

func (r *Redactor) text(text string, apply applier) string {
	if r == nil {
		return text
	}
	return settle(text, r.textEdits, apply)
}

// Body redacts a plain JSON, SSE, NDJSON or other body. Only what matches changes, even where a
// stream cut it into fragments. Well-formed JSON stays well-formed and malformed arguments stay
// malformed. Numbers are redacted only in a call's arguments.
func (r *Redactor) Body(body string) string { return r.body(body, apply) }

func (r *Redactor) body(body string, apply applier) string {
	if r == nil {
		return body
	}
	return settle(body, r.bodyEdits, apply)
}

// Data is Body for a text that is no model's answer, such as a log or a service's.
// Its records are not fragments of one another, and any of its numbers may be a secret.
func (r *Redactor) Data(text string) string { return r.data(text, apply) }

func (r *Redactor) data(text string, apply applier) string {
	if r == nil {
		return text
	}
	return settle(text, r.stringEdits, apply)
}

// Value redacts strings and keys at any depth, also in strings that themselves hold JSON. A number
// that matches becomes the string "[redacted]". If nothing matches, the result is v itself.
func (r *Redactor) Value(v *value.Value) *value.Value { return r.value(v, apply) }

func (r *Redactor) value(v *value.Value, apply applier) *value.Value {
	if r == nil || v == nil {
		return v
	}
	changed := *v
	switch v.Kind {
	case value.String:
		changed.Text = r.data(v.Text, apply)
		if changed.Text == v.Text {
			return v
		}
	case value.Number:
		if len(r.textEdits(v.Text)) == 0 {
			return v
		}
		changed.Kind = value.String
		changed.Text = apply(v.Text, []edit{hiding(v.Text, 0, len(v.Text))})
	default:
		changed.Kids = r.changedKids(v, apply)
		if changed.Kids == nil {
			return v
		}
		if v.Text != "" { // the source text still holds the secret
			changed.Text = changed.JSON()
		}
	}
	return &changed
}

// changedKids returns the redacted elements or members, or nil if they are the same.
func (r *Redactor) changedKids(v *value.Value, apply applier) []value.Value {
	var kids []value.Value
	keys := keyEditor{redactor: r, object: v}
	for i := range v.Kids {
		kid := &v.Kids[i]
		key := kid.Key
		if v.Kind == value.Object {
			key = r.text(apply(key, keys.edits(key)), apply)
		}
		redacted := r.value(kid, apply)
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

// Patterns returns a Redactor for r's patterns alone, which are the same on every machine.
func (r *Redactor) Patterns() *Redactor {
	if r == nil {
		return nil
	}
	return New(nil, r.patterns)
}

// And returns a Redactor for what either takes out. Either may be nil.
func (r *Redactor) And(other *Redactor) *Redactor {
	if r == nil || other == nil {
		return cmp.Or(r, other)
	}
	both := &Redactor{secrets: slices.Concat(r.secrets, other.secrets), patterns: slices.Clone(r.patterns)}
	for _, pattern := range other.patterns {
		if !slices.Contains(both.patterns, pattern) {
			both.patterns = append(both.patterns, pattern)
		}
	}
	return both
}

// With returns a Redactor that takes out those secrets too.
func (r *Redactor) With(secrets []string) *Redactor { return r.And(New(secrets, nil)) }
