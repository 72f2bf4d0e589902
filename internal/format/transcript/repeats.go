package transcript

import (
	"fmt"
	"strings"
	"unicode/utf8"

	"github.com/callpact/callpact/internal/base/limits"
	"github.com/callpact/callpact/internal/base/value"
)

// shortestRepeat is the length from which a repeat is worth what it costs a reader.
const shortestRepeat = 96

// encodeLog stores a log's bytes. Each request in a trace repeats the conversation so far, so where
// that is much of the text, a repeat is stored as [start, length] in the text before it.
func encodeLog(log string) *value.Value {
	pieces, saved := withoutRepeats(log)
	if saved < len(log)/5 || !utf8.ValidString(log) {
		return value.NewObject(encodeBody(log))
	}
	return value.NewObject("bytes", len(log), "pieces", pieces)
}

// withoutRepeats cuts only after a comma or a line's end, so that no word or character is split.
func withoutRepeats(text string) (pieces *value.Value, saved int) {
	const cuts = ",\n"
	pieces = value.NewArray()
	lastAt := map[string]int{}
	written := 0
	for at, next := 0, 0; at+shortestRepeat <= len(text); at = next {
		next = at + strings.IndexAny(text[at:], cuts) + 1
		if next == at {
			next = len(text)
		}
		from, seen := lastAt[text[at:at+shortestRepeat]]
		if lastAt[text[at:at+shortestRepeat]] = at; !seen || at < written {
			continue
		}
		length := 0
		for from+length < at && at+length < len(text) && text[from+length] == text[at+length] {
			length++
		}
		length = strings.LastIndexAny(text[at:at+length], cuts) + 1
		if length < shortestRepeat {
			continue
		}
		if written < at {
			pieces.Kids = append(pieces.Kids, *value.NewString(text[written:at]))
		}
		pieces.Kids = append(pieces.Kids, *value.Verbatim(fmt.Sprintf("[%d, %d]", from, length)))
		written, saved = at+length, saved+length
	}
	pieces.Kids = append(pieces.Kids, *value.NewString(text[written:]))
	return pieces, saved
}

// log is the reverse of encodeLog.
func (d *decoder) log(log *value.Value) string {
	pieces, size := log.Get("pieces"), log.Get("bytes").IntOr(-1)
	if pieces == nil {
		return d.body(log)
	}
	var text strings.Builder
	for _, piece := range pieces.Items() {
		from, length := piece.At(0).IntOr(-1), piece.At(1).IntOr(-1)
		switch {
		case piece.Kind == value.String:
			text.WriteString(piece.Text)
		case from < 0 || length < 0 || length > text.Len()-from || text.Len()+length > 2*limits.FileBytes:
			d.fail(&piece, "this piece of `log` does not point into the text before it")
			return ""
		default:
			text.WriteString(text.String()[from : from+length])
		}
	}
	if text.Len() != size {
		d.fail(log, "`log` no longer has its stated number of `bytes`, so its repeats point to the wrong text")
	}
	return text.String()
}
