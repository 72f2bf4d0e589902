package redact

import (
	"slices"
	"strings"

	"github.com/callpact/callpact/internal/base/value"
)

// stringEdits redacts a string that may hold JSON, as a call's arguments and a prompted answer do.
// A model's verdict must not turn on it, so that JSON is neither broken nor mended.
func (r *Redactor) stringEdits(text string) []edit {
	if isEventStream(text) { // as a log quotes one
		return r.bodyEdits(text)
	}
	anywhere := r.textEdits(text)
	if len(anywhere) == 0 && len(r.patterns) == 0 { // an anchored pattern may still match a part
		return nil
	}
	documents := findDocuments(text)
	var edits []edit
	for _, d := range documents {
		edits = r.appendValueEdits(edits, d, d.root, 0)
	}
	edits = append(edits, r.editsBetween(text, documents, r.textEdits)...)
	for _, e := range anywhere {
		if _, inside := documentAt(documents, e.start); !inside {
			edits = append(edits, e)
		}
	}
	edits = merge(edits)
	if len(edits) > 0 && isStrictJSON(apply(text, edits)) && !isStrictJSON(text) {
		// The fault was within a match. Trailing text stands in for it.
		edits = append(edits, edit{start: len(text), end: len(text), with: mark})
	}
	return edits
}

func isEventStream(text string) bool {
	return strings.HasPrefix(text, "data: {") ||
		strings.HasPrefix(text, "event:") && strings.Contains(text, "\ndata: {")
}

func isStrictJSON(text string) bool {
	_, err := value.Parse(text)
	return err == nil
}

// editsBetween redacts the text around documents, and any secret that no document encloses.
func (r *Redactor) editsBetween(text string, documents []document, find func(string) []edit) []edit {
	var edits []edit
	from := 0
	for _, d := range documents {
		edits = append(edits, shift(find(text[from:d.start]), from)...)
		from = d.end()
	}
	edits = append(edits, shift(find(text[from:]), from)...)
	secretsOnly := Redactor{secrets: r.secrets}
	for _, e := range spareMarks(text, merge(secretsOnly.matches(text))) {
		if d, inside := documentAt(documents, e.start); !inside || e.end >= d.end() {
			edits = append(edits, e)
		}
	}
	return edits
}

func documentAt(documents []document, offset int) (document, bool) {
	i, _ := slices.BinarySearchFunc(documents, offset+1, func(d document, end int) int { return d.end() - end })
	if i == len(documents) || documents[i].start > offset {
		return document{}, false
	}
	return documents[i], true
}

// appendValueEdits redacts the keys, strings and numbers of the value at that offset of a document.
func (r *Redactor) appendValueEdits(edits []edit, d document, v *value.Value, offset int) []edit {
	switch v.Kind {
	case value.String:
		l := d.literalAt(offset)
		return append(edits, l.locate(r.stringEdits(l.contents()))...)
	case value.Number:
		if len(r.textEdits(v.Text)) > 0 {
			return append(edits, hidingNumber(d.start+offset, v))
		}
	case value.Array:
		for i := range v.Kids {
			edits = r.appendValueEdits(edits, d, &v.Kids[i], int(v.Kids[i].Offset))
		}
	case value.Object:
		edits = r.appendKeyEdits(edits, d, v)
		for i := range v.Kids {
			edits = r.appendValueEdits(edits, d, &v.Kids[i], d.valueOffset(&v.Kids[i]))
		}
	}
	return edits
}

func (r *Redactor) appendKeyEdits(edits []edit, d document, object *value.Value) []edit {
	keys := keyEditor{redactor: r, object: object}
	for _, member := range object.Kids {
		l := d.literalAt(int(member.Offset))
		edits = append(edits, l.locate(keys.edits(l.contents()))...)
	}
	return edits
}
