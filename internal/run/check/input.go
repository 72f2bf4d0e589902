// Package check gives verdicts for calls, results and exchanges that are in no workspace.
package check

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/callpact/callpact/internal/base/limits"
	"github.com/callpact/callpact/internal/base/source"
	"github.com/callpact/callpact/internal/base/value"
	"github.com/callpact/callpact/internal/format/cassette"
	"github.com/callpact/callpact/internal/protocol/wire"
)

// Item is one line of input, or one whole cassette.
type Item struct {
	Place source.Place
	// Text is a line's JSON, still to be parsed.
	Text      string
	Exchanges []wire.Exchange
}

// Reader yields the items of files, folders and standard input, holding only a few at a time.
type Reader struct {
	Stdin io.Reader
	// Batch takes the items in order. It is called whenever the input pauses, too.
	Batch   func([]Item) error
	pending []Item
	bytes   int
}

// Read reads each path; none, or "-", is standard input. In a folder, what is neither a cassette nor JSON Lines is passed over.
func (r *Reader) Read(paths []string) error {
	if len(paths) == 0 {
		paths = []string{"-"}
	}
	for _, path := range paths {
		var err error
		if path == "-" {
			err = r.readStream("stdin", r.Stdin, false)
		} else {
			err = r.readPath(path)
		}
		if err = errors.Join(r.flush(), err); err != nil {
			return err
		}
	}
	return nil
}

func (r *Reader) readPath(root string) error {
	if info, err := os.Stat(root); err != nil || !info.IsDir() {
		return r.readFile(root, false)
	}
	return filepath.WalkDir(root+string(filepath.Separator), func(path string, entry fs.DirEntry, err error) error {
		switch extension := strings.ToLower(filepath.Ext(path)); {
		case err != nil || entry.IsDir():
			return err
		case extension == ".jsonl" || extension == ".ndjson":
			return r.readFile(path, false)
		case slices.Contains([]string{".yaml", ".yml", ".json", ".har"}, extension):
			return r.readFile(path, true)
		}
		return nil
	})
}

func (r *Reader) readFile(path string, onlyCassette bool) error {
	file, err := os.Open(path)
	if err != nil {
		return fmt.Errorf("%s: cannot be read: %w", path, errors.Unwrap(err))
	}
	defer file.Close()
	return r.readStream(filepath.ToSlash(path), file, onlyCassette)
}

func (r *Reader) readStream(name string, stream io.Reader, onlyCassette bool) error {
	reader := source.Narrow(stream)
	var head strings.Builder
	for strings.TrimSpace(head.String()) == "" {
		line, err := readLine(reader, limits.FileBytes)
		if head.WriteString(line); errors.Is(err, io.EOF) {
			break
		} else if err != nil {
			return fmt.Errorf("%s:1:1: %w", name, err)
		}
	}
	if first, err := value.ParseAround(head.String(), isArguments); err == nil && first.Kind == value.Object && !onlyCassette && !looksLikeCassette(first) {
		return r.readLines(name, bufio.NewReaderSize(io.MultiReader(strings.NewReader(head.String()), reader), reader.Size()))
	}
	if n, err := io.Copy(&head, io.LimitReader(reader, limits.FileBytes+1)); err != nil {
		return fmt.Errorf("%s: cannot be read: %w", name, err)
	} else if n > limits.FileBytes {
		return fmt.Errorf("%s:1:1: the input is not JSON Lines, and is larger than the limit of %d MiB; put each record on one line", name, limits.FileBytes>>20)
	}
	return r.readWhole(name, head.String(), onlyCassette)
}

func looksLikeCassette(v *value.Value) bool {
	return v.Get("log").Get("entries") != nil || v.Get("interactions") != nil || v.Get("http_interactions") != nil
}

// readWhole reads what is not plainly JSON Lines: a cassette, a JSON array, or one indented record.
func (r *Reader) readWhole(name, text string, onlyCassette bool) error {
	if exchanges, ok, err := cassette.Read(name, text); ok && (err != nil || len(exchanges) == 0) {
		return err
	} else if ok {
		return r.add(Item{Place: source.Place{File: name, Line: 1, Col: 1}, Exchanges: exchanges}, limits.LineBytes)
	} else if onlyCassette {
		return nil
	}
	file, err := source.Decode(name, text)
	if err != nil {
		return err
	}
	whole, err := value.ParseAround(file.Text, func(_ string, depth int) bool { return depth == 1 })
	start := strings.TrimSpace(file.Text)
	switch {
	case start == "":
		return nil
	case err != nil && start[0] == '[':
		return file.JSONError(0, err)
	case err != nil:
		return r.readLines(name, bufio.NewReader(strings.NewReader(file.Text)))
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

func (r *Reader) readLines(name string, reader *bufio.Reader) error {
	for number := 1; ; number++ {
		line, err := readLine(reader, limits.LineBytes)
		if err != nil && !errors.Is(err, io.EOF) {
			return fmt.Errorf("%s:%d:1: %w", name, number, err)
		}
		// Files that were joined end to end may each bring a byte order mark.
		if line = strings.TrimPrefix(line, "\uFEFF"); strings.TrimSpace(line) != "" {
			if err := r.add(Item{Place: source.Place{File: name, Line: number, Col: 1}, Text: line}, len(line)); err != nil {
				return err
			}
		}
		if err != nil {
			return nil
		}
		// A program that feeds one line and waits for its verdict must get it.
		if reader.Buffered() == 0 {
			if err := r.flush(); err != nil {
				return err
			}
		}
	}
}

func readLine(reader *bufio.Reader, limit int) (string, error) {
	var long bytes.Buffer
	for {
		part, err := reader.ReadSlice('\n')
		if !errors.Is(err, bufio.ErrBufferFull) && long.Len() == 0 {
			return string(part), err
		}
		if long.Write(part); long.Len() > limit {
			return "", fmt.Errorf("the line is longer than the limit of %d MiB; shorten it", limit>>20)
		}
		if !errors.Is(err, bufio.ErrBufferFull) {
			return long.String(), err
		}
	}
}

func (r *Reader) add(item Item, size int) error {
	const batchBytes = 256 << 10
	r.pending = append(r.pending, item)
	if r.bytes += size; r.bytes < batchBytes {
		return nil
	}
	return r.flush()
}

func (r *Reader) flush() error {
	batch := r.pending
	if r.pending, r.bytes = nil, 0; len(batch) == 0 {
		return nil
	}
	return r.Batch(batch)
}
