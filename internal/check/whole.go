package check

import (
	"bufio"
	"cmp"
	"errors"
	"io"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/callpact/callpact/internal/base/limits"
	"github.com/callpact/callpact/internal/base/source"
	"github.com/callpact/callpact/internal/base/value"
	"github.com/callpact/callpact/internal/format/cassette"
)

// readWhole reads what is not plainly JSON Lines: a cassette, a JSON array, or indented records.
func (r *Reader) readWhole(name, text string) error {
	if exchanges, ok, err := cassette.Read(name, text); ok && (err != nil || len(exchanges) == 0) {
		return err
	} else if ok {
		return r.add(Item{Place: source.Place{File: name, Line: 1, Col: 1}, Exchanges: exchanges}, limits.LineBytes)
	} else if r.file.origin == foundCassette {
		return nil
	}
	file, err := source.Decode(name, text)
	if err != nil {
		return r.unlessStray(text, err)
	}
	whole, err := value.ParseAround(file.Text, func(_ string, depth int) bool { return depth == 1 })
	if err != nil {
		whole = cmp.Or(valuesIn(file.Text), whole)
	}
	start := strings.TrimSpace(file.Text)
	switch {
	case start == "":
		return nil
	case whole == nil && (start[0] == '[' && !strings.Contains(start, "]\n[") || strings.HasPrefix(start, "{\n")):
		return r.unlessStray(start, file.JSONError(0, err))
	case whole == nil:
		r.file.mayPause = false
		return r.readLines(name, "", bufio.NewReader(strings.NewReader(file.Text)))
	case whole.Kind != value.Array:
		whole = value.NewArray(whole)
	}
	for _, record := range whole.Kids {
		item := Item{Place: file.Place(int(record.Offset)), Text: record.Text}
		if record.Kind < value.Array {
			item.Text = record.JSON()
		}
		if err := r.add(item, len(item.Text)); err != nil {
			return err
		}
	}
	return nil
}

// valuesIn returns the values of a text that has one after another, as console exporters print them, or else nil.
func valuesIn(text string) *value.Value {
	values := value.NewArray()
	decoder := jsontext.NewDecoder(
		strings.NewReader(text),
		jsontext.AllowDuplicateNames(true),
		jsontext.AllowInvalidUTF8(true),
	)
	for {
		raw, err := decoder.ReadValue()
		if errors.Is(err, io.EOF) {
			return values
		} else if err != nil {
			return nil
		}
		end := int(decoder.InputOffset())
		values.Kids = append(
			values.Kids,
			value.Value{Kind: value.Object, Offset: int32(end - len(raw)), Text: text[end-len(raw) : end]},
		)
	}
}
