package logs

import (
	"strings"

	"github.com/callpact/callpact/internal/base/source"
)

// Group is the records of one conversation.
type Group []Piece

// Text returns the records' bytes: one as it is, and several as a JSON array.
func (g Group) Text() string {
	if len(g) == 1 && g[0].kind != message && g[0].kind != entry {
		return g[0].Text
	}
	texts := make([]string, len(g))
	for i, p := range g {
		texts[i] = p.Text
	}
	return "[" + strings.Join(texts, ",\n") + "]"
}

// Place returns the place of the record that holds an offset of Text.
func (g Group) Place(offset int) source.Place {
	for _, p := range g {
		offset -= len(p.Text) + len(",\n")
		if offset < 0 {
			return p.Place
		}
	}
	return g[0].Place
}
