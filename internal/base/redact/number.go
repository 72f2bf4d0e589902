package redact

import (
	"fmt"
	"net/mail"
	"regexp"
	"slices"
	"strconv"

	"github.com/callpact/callpact/internal/base/value"
)

// Form is how a Numbering writes its marks.
type Form int

const (
	// Bracketed is [redacted-1].
	Bracketed Form = iota
	// Addresses writes redacted-1@redacted.invalid for an e-mail address, which so stays one.
	Addresses
)

// Numbering redacts one conversation, in which unequal values get unequal marks. They are counted and
// not hashed, because a digest of a short secret gives it away. It is for one goroutine.
type Numbering struct {
	redactor *Redactor
	form     Form
	marks    map[string]string
	last     int
}

// Numbering returns one whose numbers follow those that a text has already.
func (r *Redactor) Numbering(form Form, existing string) *Numbering {
	n := &Numbering{redactor: r, form: form, marks: map[string]string{}}
	for _, bounds := range marksIn(existing, numberedMarks) {
		n.last = max(n.last, numberIn(existing[bounds[0]:bounds[1]]))
	}
	return n
}

func numberIn(found string) int {
	number, _ := strconv.Atoi(numberedMarks.ReplaceAllString(found, "$1$2$3"))
	return number
}

// Text is Redactor.Text with numbers.
func (n *Numbering) Text(text string) string { return n.redactor.text(text, n.apply) }

// Body is Redactor.Body with numbers.
func (n *Numbering) Body(body string) string { return n.redactor.body(body, n.apply) }

// Data is Redactor.Data with numbers.
func (n *Numbering) Data(text string) string { return n.redactor.data(text, n.apply) }

// Value is Redactor.Value with numbers.
func (n *Numbering) Value(v *value.Value) *value.Value { return n.redactor.value(v, n.apply) }

func (n *Numbering) apply(text string, edits []edit) string {
	for i, e := range edits {
		if e.hides != "" && e.with != "" {
			edits[i].with = anyMark.ReplaceAllLiteralString(e.with, n.markFor(e.hides))
		}
	}
	return apply(text, edits)
}

func (n *Numbering) markFor(secret string) string {
	for range escapeLayers {
		secret = urlEscaping.undo(jsonEscaping.undo(secret))
	}
	if known, ok := n.marks[secret]; ok {
		return known
	}
	n.last++
	n.marks[secret] = numberedMark(n.last)
	if n.form == Addresses && isAddress(secret) {
		n.marks[secret] = fmt.Sprintf("redacted-%d@redacted.invalid", n.last)
	}
	return n.marks[secret]
}

func isAddress(text string) bool {
	parsed, err := mail.ParseAddress(text)
	return err == nil && parsed.Address == text
}

// IgnoringNumbers returns a Redactor that also turns each numbered mark into a plain one.
// What it makes of a stored text and of today's can be compared. r may be nil.
func (r *Redactor) IgnoringNumbers() *Redactor {
	ignoring := &Redactor{patterns: []*regexp.Regexp{numberedMarks}}
	if r != nil {
		ignoring.secrets = r.secrets
		ignoring.patterns = slices.Concat(r.patterns, ignoring.patterns)
	}
	return ignoring
}

// Unnumbered returns a stored value with plain marks, as a Redactor would give it today.
func Unnumbered(v *value.Value) *value.Value {
	if v == nil || !MayBeNumbered(v.JSON()) {
		return v
	}
	return (*Redactor)(nil).IgnoringNumbers().Value(v)
}

// NumberedLike gives today's redacted text the marks of the stored one, if it has as many.
func NumberedLike(stored, today string) string {
	marks := marksIn(stored, anyMark)
	if len(marks) == 0 || len(marks) != len(marksIn(today, anyMark)) {
		return today
	}
	return anyMark.ReplaceAllStringFunc(today, func(string) string {
		next := stored[marks[0][0]:marks[0][1]]
		marks = marks[1:]
		return next
	})
}

// Renumbering counts marks afresh as it meets them, so that two redactions of one conversation read the same.
type Renumbering map[int]int

// Text returns a text with the fresh numbers.
func (fresh Renumbering) Text(text string) string {
	if !MayBeNumbered(text) {
		return text
	}
	return numberedMarks.ReplaceAllStringFunc(text, func(found string) string {
		number := numberIn(found)
		if fresh[number] == 0 {
			fresh[number] = len(fresh) + 1
		}
		return numberedMark(fresh[number])
	})
}
