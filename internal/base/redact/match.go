package redact

import (
	"slices"
	"strings"
)

// escapeLayers is enough for arguments in a body that a gateway quotes in its own error.
const escapeLayers = 4

// textEdits marks every match in a text, whatever its structure.
func (r *Redactor) textEdits(text string) []edit {
	edits := spareMarks(text, merge(r.escapedMatches(text, escapeLayers)))
	if !slices.Contains(r.patterns, numberedMarks) {
		return edits
	}
	for _, bounds := range marksIn(text, numberedMarks) { // see IgnoringNumbers
		edits = append(edits, hiding(text, bounds[0], bounds[1]))
	}
	return merge(edits)
}

// escapedMatches finds the matches in a text and under that many layers of escapes.
func (r *Redactor) escapedMatches(text string, layers int) []edit {
	found := r.matches(text)
	if layers == 0 {
		return found
	}
	for _, escaping := range [...]escaping{jsonEscaping, urlEscaping} {
		if plain := escaping.undo(text); len(plain) != len(text) {
			found = append(found, escaping.locate(text, r.escapedMatches(plain, layers-1))...)
		}
	}
	return found
}

func (r *Redactor) matches(text string) []edit {
	var found []edit
	for _, secret := range r.secrets {
		for from := 0; ; {
			i := strings.Index(text[from:], secret)
			if i < 0 {
				break
			}
			found = append(found, edit{start: from + i, end: from + i + len(secret)})
			from += i + len(secret)
		}
	}
	for _, pattern := range r.patterns {
		for _, match := range pattern.FindAllStringIndex(text, -1) {
			if match[0] < match[1] {
				found = append(found, edit{start: match[0], end: match[1]})
			}
		}
	}
	return found
}
