package redact

import (
	"cmp"
	"slices"
	"strings"

	"github.com/callpact/callpact/internal/base/value"
)

// edit replaces text[start:end].
type edit struct {
	start, end int
	with       string
	// hides is the whole match, of which the text may have only a fragment.
	hides string
}

func hiding(text string, start, end int) edit {
	return edit{start: start, end: end, with: mark, hides: text[start:end]}
}

// hidingNumber makes a string of the number at that offset.
func hidingNumber(offset int, number *value.Value) edit {
	return edit{start: offset, end: offset + len(number.Text), with: `"` + mark + `"`, hides: number.Text}
}

// applier makes edits, as apply does.
type applier func(text string, edits []edit) string

// settle edits a text until nothing matches, since one edit can open a new match, as at a word
// boundary. It ends because a mark is never edited.
func settle(text string, find func(string) []edit, apply applier) string {
	for {
		edits := find(text)
		if len(edits) == 0 {
			return text
		}
		text = apply(text, edits)
	}
}

// apply makes edits that are in order and do not overlap.
func apply(text string, edits []edit) string {
	if len(edits) == 0 {
		return text
	}
	var out strings.Builder
	done := 0
	for _, e := range edits {
		out.WriteString(text[done:e.start])
		out.WriteString(e.with)
		done = e.end
	}
	out.WriteString(text[done:])
	return out.String()
}

// merge orders edits, and joins those that overlap.
func merge(edits []edit) []edit {
	slices.SortStableFunc(edits, func(a, b edit) int { return cmp.Compare(a.start, b.start) })
	merged := edits[:0]
	for _, e := range edits {
		switch last := len(merged) - 1; {
		case last < 0 || e.start >= merged[last].end:
			merged = append(merged, e)
		case e.start == merged[last].start && e.end > merged[last].end:
			merged[last] = e
		case e.end > merged[last].end:
			merged[last].end = e.end
			merged[last].hides += e.hides
		}
	}
	return merged
}

// shift moves the edits of a part to the text in which that part starts at the offset.
func shift(edits []edit, offset int) []edit {
	for i := range edits {
		edits[i].start += offset
		edits[i].end += offset
	}
	return edits
}
