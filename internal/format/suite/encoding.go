package suite

import (
	"errors"
	"fmt"

	"github.com/callpact/callpact/internal/base/source"
	"github.com/callpact/callpact/internal/base/value"
)

// CaseList returns the file's name and the encoding in an entry of `cases_from`.
func CaseList(entry *value.Value) (file *value.Value, encoding source.Encoding) {
	if !entry.Is(value.Object) {
		return entry, source.Encoding{}
	}
	encoding, _ = source.EncodingNamed(entry.Get("encoding").Str()) // loading reports an unknown name
	return entry.Get("file"), encoding
}

// encoding returns what an entry's `encoding` names, or reports that it names nothing.
func (r *reader) encoding(entry *value.Value) (encoding source.Encoding, ok bool) {
	name := entry.Get("encoding")
	if !name.Given() {
		return source.Encoding{}, true
	}
	encoding, err := source.EncodingNamed(r.Text(name))
	r.Faults.Add(err, r.Spot(name))
	return encoding, err == nil
}

// offerEncoding adds, to the fault of a file that is not UTF-8, what to write in the suite so that it is read as it is.
// The entry is a catalog or one of `cases_from`.
func (r *reader) offerEncoding(err error, entry *value.Value) {
	fault, ok := errors.AsType[*source.EncodingError](err)
	if !ok || entry.Get("encoding").Given() {
		return
	}
	name := "windows-1252"
	others := "that is Western European; others are windows-1251, shift_jis and gbk"
	if fault.Byte == 0 {
		name, others = "utf-16le", "or utf-16be"
	}
	edit := fmt.Sprintf("add `encoding: %s` beside `file`", name)
	at := entry.Get("file")
	if at == nil {
		edit = fmt.Sprintf("write `{file: %s, encoding: %s}` for its name", entry.JSON(), name)
		at = entry
	}
	fault.Otherwise = fmt.Sprintf("name its encoding: at %s, %s (%s)", r.Spot(at).Place(), edit, others)
}
