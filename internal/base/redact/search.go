package redact

import (
	"net/url"
	"slices"
	"strings"

	"github.com/callpact/callpact/internal/base/value"
)

// search finds credentials by the names that they stand under.
type search struct {
	scope scope
	said  func(text string) bool
	// secrets are those that are to go wherever they are echoed.
	secrets []string
}

// value returns v without its credentials, or v itself if it has none.
func (s *search) value(v *value.Value, at place) *value.Value {
	switch {
	case v == nil || at.isSpared:
		return v
	case v.Kind == value.String:
		if edits := s.text(v.Text, at); len(edits) > 0 {
			return value.NewString(apply(v.Text, edits))
		}
	case s.takesNumber(v, at):
		return value.NewString(mark)
	}
	var kids []value.Value
	for i := range v.Kids {
		kid := s.value(&v.Kids[i], s.scope.enter(at, v, i))
		if kid == &v.Kids[i] {
			continue
		}
		if kids == nil {
			kids = slices.Clone(v.Kids)
		}
		kids[i] = kid.Named(kids[i].Key)
	}
	if kids == nil {
		return v
	}
	changed := &value.Value{Kind: v.Kind, Kids: kids}
	changed.Text = changed.JSON()
	return changed
}

// text returns the edits that take the credentials out of a text, which may hold JSON.
func (s *search) text(text string, at place) []edit {
	if at.isSecret {
		if !s.takes(text, at.mayBeSaid, partsOf(at.name, text)) {
			return nil
		}
		return []edit{hiding(text, 0, len(text))}
	}
	if !strings.ContainsAny(text, "=:> ") {
		return nil
	}
	var edits []edit
	from := 0
	for _, d := range findDocuments(text) {
		edits = append(edits, shift(s.flat(text[from:d.start], at), from)...)
		edits = s.appendDocument(edits, d, d.root, 0, at)
		from = d.end()
	}
	return append(edits, shift(s.flat(text[from:], at), from)...)
}

// appendDocument is value for JSON whose other bytes are to stay as they are.
func (s *search) appendDocument(edits []edit, d document, v *value.Value, offset int, at place) []edit {
	switch {
	case at.isSpared:
		return edits
	case v.Kind == value.String:
		if found := s.text(v.Text, at); len(found) > 0 {
			return append(edits, d.literalAt(offset).locate(found)...)
		}
	case s.takesNumber(v, at):
		return append(edits, hidingNumber(d.start+offset, v))
	}
	for i := range v.Kids {
		kid := &v.Kids[i]
		start := int(kid.Offset)
		if v.Kind == value.Object {
			start = d.valueOffset(kid)
		}
		edits = s.appendDocument(edits, d, kid, start, s.scope.enter(at, v, i))
	}
	return edits
}

// flat is text for one that holds no JSON.
func (s *search) flat(text string, at place) (edits []edit) {
	// Prose and code only mention credentials, as a rule.
	isProse := strings.ContainsAny(strings.TrimSpace(text), " \n") && !strings.HasPrefix(strings.TrimSpace(text), "<")
	for _, found := range flatCredentials(text) {
		secret := text[found.start:found.end]
		parts := partsOf(found.name, secret)
		if plain, err := url.QueryUnescape(secret); err == nil && plain != secret {
			parts = append(parts, plain)
		}
		if s.takes(secret, at.mayBeSaid || isProse || found.isDoubtful, parts) {
			edits = append(edits, hiding(text, found.start, found.end))
		}
	}
	return merge(edits)
}

// takesNumber is takes for a password of digits. A number under another name is a count or a flag.
func (s *search) takesNumber(v *value.Value, at place) bool {
	const shortest = 4
	return v.Kind == value.Number && at.isSecret && len(v.Text) >= shortest &&
		endsInAny(folded(at.name), passwordEndings) && s.takes(v.Text, at.mayBeSaid, []string{v.Text})
}

// takes reports whether what seems a credential is to go from its place, and notes the parts that may be echoed.
func (s *search) takes(secret string, isDoubtful bool, parts []string) bool {
	if secret == "" || isMark(secret) {
		return false
	}
	if s.said != nil && (isDoubtful || len(secret) < ShortestSecret) && s.said(secret) {
		return false
	}
	if (s.said != nil || !isDoubtful) && !Shows(secret) {
		s.secrets = append(s.secrets, parts...)
	}
	return true
}

// partsOf returns a credential, and the parts of it that a server may echo alone.
func partsOf(name, text string) []string {
	name = folded(name)
	switch {
	case strings.HasSuffix(name, "setcookie"):
		pair, _, _ := strings.Cut(text, ";")
		return []string{text, cookieSecret(pair)}
	case strings.HasSuffix(name, "cookie"):
		return headerSecrets("Cookie", text)
	}
	return headerSecrets("Authorization", text)
}
