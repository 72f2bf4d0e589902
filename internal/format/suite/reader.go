package suite

import (
	"fmt"
	"path"
	"path/filepath"
	"strings"

	"github.com/callpact/callpact/internal/base/source"
	"github.com/callpact/callpact/internal/base/value"
	"github.com/callpact/callpact/internal/contract"
)

// reader reads one of a suite's files.
type reader struct {
	contract.Reader
	suite *Suite
}

func (r *reader) section(v *value.Value, name string) bool { return r.Section(v, name, Keys[name]) }

func (r *reader) command(v *value.Value) []string {
	if !v.Given() {
		return nil
	}
	if len(v.Items()) == 0 {
		r.WrongType(v, "a list of the program and its arguments, such as [python3, main.py]")
		return nil
	}
	return r.Texts(v)
}

// locate returns the path of the file that v names, and its name for messages.
func (r *reader) locate(v *value.Value) (location, name string) {
	relative := strings.ReplaceAll(r.Text(v), `\`, "/")
	if filepath.IsAbs(relative) {
		return relative, relative
	}
	r.suite.Files = append(r.suite.Files, filepath.Join(r.suite.Dir, relative))
	return filepath.Join(r.suite.Dir, relative), path.Join(path.Dir(r.suite.Spot.File.Name), relative)
}

// beside returns a reader for the file that v names, or nil after reporting why not.
func (r *reader) beside(v *value.Value) *reader {
	file, err := source.Read(r.locate(v))
	return r.readerOf(file, err, v)
}

// besideIn is beside for the file of an entry that may name its encoding.
func (r *reader) besideIn(encoding source.Encoding, named, entry *value.Value) *reader {
	file, err := encoding.Read(r.locate(named))
	r.offerEncoding(err, entry)
	return r.readerOf(file, err, named)
}

func (r *reader) readerOf(file *source.File, err error, named *value.Value) *reader {
	if err != nil {
		r.Faults.Add(fmt.Errorf("%w; files are relative to the suite's folder", err), r.Spot(named))
		return nil
	}
	other := *r
	other.File = file
	return &other
}

// data parses the reader's whole file, or returns nil after reporting why not.
func (r *reader) data() *value.Value {
	v, err := r.File.Data()
	if err != nil {
		r.Faults.Add(err, source.Spot{File: r.File})
		return nil
	}
	r.suite.Warnings = append(r.suite.Warnings, r.File.Warnings...)
	return v
}
