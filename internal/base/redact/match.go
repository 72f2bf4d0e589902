package redact

import (
	"strconv"
	"strings"
)

const (
	markStart = "[redacted"
	mark      = markStart + "]"
	// escapeLayers is enough for arguments in a body that a gateway quotes in its own error.
	escapeLayers = 4
)

// numberedMark tells apart the keys of one object that would otherwise become the same.
func numberedMark(n int) string { return markStart + " " + strconv.Itoa(n) + "]" }

// textEdits marks every match in a text, whatever its structure.
func (r *Redactor) textEdits(text string) []edit {
	return spareMarks(text, merge(r.escapedMatches(text, escapeLayers)))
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
			found = append(found, edit{from + i, from + i + len(secret), mark})
			from += i + len(secret)
		}
	}
	for _, pattern := range r.patterns {
		for _, match := range pattern.FindAllStringIndex(text, -1) {
			if match[0] < match[1] {
				found = append(found, edit{match[0], match[1], mark})
			}
		}
	}
	return found
}

// spareMarks cuts the text's marks out of merged edits: a pattern such as [a-z]+ matches them too.
func spareMarks(text string, edits []edit) []edit {
	if len(edits) == 0 {
		return nil
	}
	var kept []edit
	start, end := nextMark(text, 0)
	for _, e := range edits {
		for e.start < e.end {
			for end <= e.start {
				start, end = nextMark(text, end)
			}
			if e.start < start {
				kept = append(kept, edit{e.start, min(e.end, start), mark})
			}
			e.start = end
		}
	}
	return kept
}

// nextMark returns the bounds of the first mark from an offset on, or the text's end.
func nextMark(text string, from int) (start, end int) {
	for {
		i := strings.Index(text[from:], markStart)
		if i < 0 {
			return len(text), len(text)
		}
		start, from = from+i, from+i+len(markStart)
		rest := text[from:]
		if number, ok := strings.CutPrefix(rest, " "); ok {
			rest = strings.TrimLeft(number, "0123456789")
		}
		if strings.HasPrefix(rest, "]") {
			return start, len(text) - len(rest) + 1
		}
	}
}
