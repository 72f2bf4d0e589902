package redact

import (
	"errors"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/callpact/callpact/internal/base/value"
)

// document is a well-formed JSON object or array within a text: a body, an event, a call in prose.
type document struct {
	start int
	root  *value.Value
}

func (d document) end() int { return d.start + len(d.root.Text) }

// findDocuments returns a text's outermost objects, and the array that it may start with.
func findDocuments(text string) []document {
	at := len(text) - len(strings.TrimLeft(text, " \t\r\n"))
	if !strings.HasPrefix(text[at:], "[") {
		at = nextObject(text, at)
	}
	var documents []document
	var decoder jsontext.Decoder
	for at < len(text) {
		decoder.Reset(strings.NewReader(text[at:]), jsontext.AllowDuplicateNames(true), jsontext.AllowInvalidUTF8(true))
		raw, err := decoder.ReadValue()
		width := len(raw)
		if fault, ok := errors.AsType[*jsontext.SyntacticError](err); ok {
			width = int(fault.ByteOffset) // going on from the fault keeps the search linear
		} else if root, err := value.ParseLenient(text[at : at+width]); err == nil && len(root.Text) == width {
			documents = append(documents, document{at, root})
		}
		at = nextObject(text, at+max(width, 1))
	}
	return documents
}

func nextObject(text string, from int) int {
	if i := strings.IndexByte(text[from:], '{'); i >= 0 {
		return from + i
	}
	return len(text)
}

// literal is a string in a document, as it is written between its quotes.
type literal struct {
	start int
	raw   string
}

// literalAt returns the string whose opening quote is at that offset of the document.
func (d document) literalAt(quote int) literal {
	source, end := d.root.Text, quote+1
	for ; source[end] != '"'; end++ {
		if source[end] == '\\' {
			end++
		}
	}
	return literal{d.start + quote + 1, source[quote+1 : end]}
}

// valueOffset returns where a member's value starts in the document.
func (d document) valueOffset(member *value.Value) int {
	afterKey := int(member.Offset) + len(d.literalAt(int(member.Offset)).raw) + len(`""`)
	return len(d.root.Text) - len(strings.TrimLeft(d.root.Text[afterKey:], ": \t\r\n"))
}

func (l literal) contents() string { return jsonEscaping.undo(l.raw) }

// locate moves edits of the literal's contents to the text that holds it.
func (l literal) locate(edits []edit) []edit {
	edits = shift(jsonEscaping.locate(l.raw, edits), l.start)
	for i := range edits {
		quoted := value.Quote(edits[i].with)
		edits[i].with = quoted[1 : len(quoted)-1]
	}
	return edits
}
