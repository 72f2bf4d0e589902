// Package source reads files as people save them, and words errors with the place of the fault.
package source

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"sort"
	"strings"
	"sync"
	"sync/atomic"
	"unicode/utf8"

	"github.com/callpact/callpact/internal/base/limits"
	"github.com/callpact/callpact/internal/base/spool"
	"github.com/callpact/callpact/internal/base/value"
)

// File is a text in UTF-8 with LF line ends, and the name that messages call it by.
type File struct {
	Name string
	Text string
	// Warnings are what YAML found valid, and unlikely to be meant.
	Warnings Errors

	indexOnce  sync.Once
	lineStarts []int
	lastPlaced atomic.Pointer[mark]
}

type mark struct{ offset, col int }

// Read reads and decodes the file at path. A missing file's error matches fs.ErrNotExist.
func Read(path, name string) (*File, error) { return Encoding{}.Read(path, name) }

// Read reads a file that is in this encoding.
func (e Encoding) Read(path, name string) (*File, error) {
	raw, err := readBounded(path)
	if err != nil {
		if pathError, ok := errors.AsType[*fs.PathError](err); ok {
			err = pathError.Err
		}
		return nil, fmt.Errorf("%s: cannot be read: %w", name, err)
	}
	return e.Decode(name, raw)
}

// ReadSmall is Read for a regular file that is likely to be a few kilobytes.
func ReadSmall(path, name string) (*File, error) {
	if raw, ok := readSmall(path); ok {
		return Decode(name, raw)
	}
	return Read(path, name)
}

// LimitFor returns how many bytes a file of that name may have.
func LimitFor(name string) int {
	if ending := strings.ToLower(filepath.Ext(strings.TrimSuffix(name, ".gz"))); ending == ".yaml" || ending == ".yml" {
		return limits.YAMLBytes
	}
	return limits.FileBytes
}

func readBounded(path string) (string, error) {
	file, err := os.Open(path)
	if err != nil {
		return "", err
	}
	defer file.Close()
	limit := LimitFor(path)
	tooLarge := fmt.Errorf("it is larger than the limit of %d MiB; split it", limit>>20)
	info, err := file.Stat()
	if err != nil || !info.Mode().IsRegular() {
		text, err := spool.ReadAll(file, limit)
		if errors.Is(err, spool.ErrTooLarge) {
			return "", tooLarge
		}
		return text, err
	}
	if info.Size() > int64(limit) {
		return "", tooLarge
	}
	var text strings.Builder
	text.Grow(int(info.Size()))
	_, err = io.Copy(&text, io.LimitReader(file, int64(limit)))
	return text.String(), err
}

// Place returns the line and column of a byte offset.
func (f *File) Place(offset int) Place {
	offset = min(max(offset, 0), len(f.Text))
	starts := f.lines()
	line := sort.SearchInts(starts, offset+1)
	// Counting on from the last place keeps a walk along one long line linear.
	from := &mark{starts[line-1], 1}
	if last := f.lastPlaced.Load(); last != nil && from.offset <= last.offset && last.offset <= offset {
		from = last
	}
	here := &mark{offset, from.col + utf8.RuneCountInString(f.Text[from.offset:offset])}
	if offset == len(f.Text) || utf8.RuneStart(f.Text[offset]) {
		f.lastPlaced.Store(here)
	}
	return Place{f.Name, line, here.col}
}

// LineStart returns the offset of a line, counted from 1, or of the nearest one that the file has.
func (f *File) LineStart(line int) int {
	starts := f.lines()
	return starts[min(max(line, 1), len(starts))-1]
}

func (f *File) lines() []int {
	f.indexOnce.Do(func() {
		offset := 0
		f.lineStarts = []int{0}
		for line := range strings.Lines(f.Text) {
			offset += len(line)
			if strings.HasSuffix(line, "\n") {
				f.lineStarts = append(f.lineStarts, offset)
			}
		}
	})
	return f.lineStarts
}

// Errorf returns an error at a byte offset.
func (f *File) Errorf(offset int, format string, args ...any) *Error {
	return &Error{f.Place(offset), fmt.Sprintf(format, args...)}
}

// Conflict returns an error at the first marker that a merge left in the file, if there is one.
func (f *File) Conflict() *Error {
	if !strings.Contains(f.Text, "<<<<<<<") && !strings.Contains(f.Text, ">>>>>>>") {
		return nil
	}
	text := "\n" + f.Text
	for _, marker := range [...]string{"\n<<<<<<<", "\n>>>>>>>"} {
		if at := strings.Index(text, marker+" "); at >= 0 {
			return f.Errorf(at, "found a merge conflict marker; resolve the conflict by keeping one side")
		}
	}
	return nil
}

// JSON parses the file as one strict JSON value.
func (f *File) JSON() (*value.Value, error) {
	v, err := value.Parse(f.Text)
	if err != nil {
		return nil, f.JSONError(0, err)
	}
	return v, nil
}

// JSONError places an error that value.Parse gave for the text that starts at an offset.
func (f *File) JSONError(start int, err error) *Error {
	if conflict := f.Conflict(); conflict != nil {
		return conflict
	}
	offset := min(start+err.(*value.SyntaxError).Offset, len(f.Text))
	return f.Errorf(offset, "not valid JSON: %v; %s", err, JSONRemedy(f.Text[offset:], "correct it"))
}

// JSONRemedy names the usual slips, given the text from the fault on.
func JSONRemedy(rest, otherwise string) string {
	switch after := strings.TrimLeft(rest, ", \t\n"); {
	case strings.HasPrefix(rest, "```"):
		return "remove the Markdown fence"
	case strings.HasPrefix(rest, "/"), strings.HasPrefix(rest, "#"):
		return "remove the comment, which JSON does not allow"
	case strings.HasPrefix(rest, ",") && (after == "" || after[0] == '}' || after[0] == ']'):
		return "remove the trailing comma"
	}
	return otherwise
}

// JSONLines calls each for the value on every line that is not blank. Offsets are the file's.
// A file that is one array gives its elements instead.
func (f *File) JSONLines(each func(*value.Value)) error {
	if strings.HasPrefix(strings.TrimSpace(f.Text), "[") {
		if array, err := value.Parse(f.Text); err == nil {
			for i := range array.Kids {
				each(&array.Kids[i])
			}
			return nil
		}
	}
	var faults Errors
	start := 0
	for line := range strings.Lines(f.Text) {
		if strings.TrimSpace(line) != "" && len(faults) <= shownErrors {
			if v, err := value.Parse(strings.TrimSuffix(line, "\n")); err != nil {
				faults = append(faults, f.JSONError(start, err))
			} else {
				shift(v, int32(start))
				each(v)
			}
		}
		start += len(line)
	}
	return faults.Err()
}

func shift(v *value.Value, by int32) {
	v.Offset += by
	for i := range v.Kids {
		shift(&v.Kids[i], by)
	}
}
