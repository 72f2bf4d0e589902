package redact

import (
	"cmp"
	"slices"
)

// With returns a Redactor that takes out those secrets too.
func (r *Redactor) With(secrets []string) *Redactor { return r.joined(New(secrets, nil)) }

func (r *Redactor) joined(more *Redactor) *Redactor {
	if r == nil || more == nil {
		return cmp.Or(r, more)
	}
	both := *r
	both.secrets = slices.Concat(r.secrets, more.secrets)
	both.patterns = slices.Concat(r.patterns, more.patterns)
	return &both
}

// Printing returns a Redactor for what is printed, which takes out the Environment's secrets too.
func (r *Redactor) Printing() *Redactor { return r.With(Environment()) }

// Message is Exit.Text for one message. It does not need the texts that the message quotes.
func (r *Redactor) Message(message string, _ ...string) string { return r.Exit().Text(message) }

// Error is Exit.Error for one error.
func (r *Redactor) Error(err error) error { return r.Exit().Error(err) }
