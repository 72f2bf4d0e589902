package redact

import (
	"cmp"
	"errors"
	"slices"
	"strings"
)

// With returns a Redactor that takes out those secrets too.
func (r *Redactor) With(secrets []string) *Redactor {
	more := New(secrets, nil)
	if r == nil || more == nil {
		return cmp.Or(r, more)
	}
	return &Redactor{slices.Concat(r.secrets, more.secrets), r.patterns}
}

// Printing returns a Redactor for what is printed, which takes out the Environment's secrets too.
func (r *Redactor) Printing() *Redactor { return r.With(Environment()) }

// Message is Text for a message that may quote the start of those texts, or of a secret: a match
// that was cut short by an ellipsis goes too.
func (r *Redactor) Message(message string, quoted ...string) string {
	const ellipsis, shortest = "…", 4
	if message = r.Text(message); r == nil || !strings.Contains(message, ellipsis) {
		return message
	}
	secrets := slices.Clone(r.secrets)
	for _, text := range quoted {
		for _, e := range r.textEdits(text) {
			secrets = append(secrets, text[e.start:e.end])
		}
	}
	parts := strings.Split(message, ellipsis)
	for i, part := range parts[:len(parts)-1] {
		longest := 0
		for _, secret := range secrets {
			for n := min(len(secret), len(part)); n > longest && n >= shortest; n-- {
				if strings.HasSuffix(part, secret[:n]) {
					longest, parts[i] = n, part[:len(part)-n]+mark
				}
			}
		}
	}
	return strings.Join(parts, ellipsis)
}

// Error redacts an error's message. One without a secret stays as it is.
func (r *Redactor) Error(err error) error {
	if err == nil {
		return nil
	}
	if message := r.Message(err.Error()); message != err.Error() {
		return errors.New(message)
	}
	return err
}
