// Package check gives verdicts for calls, results and exchanges that are in no workspace.
package check

import (
	"bufio"
	"bytes"
	"cmp"
	"compress/gzip"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/callpact/callpact/internal/base/limits"
	"github.com/callpact/callpact/internal/base/source"
	"github.com/callpact/callpact/internal/base/value"
	"github.com/callpact/callpact/internal/format/cassette"
	"github.com/callpact/callpact/internal/format/logs"
	"github.com/callpact/callpact/internal/protocol/wire"
)

// Item is one line of input, one conversation of a log, or one whole cassette.
type Item struct {
	Place source.Place
	// Text is the JSON of a line or a conversation, still to be parsed.
	Text      string
	Exchanges []wire.Exchange

	// records are a conversation's, and parsed is Text if that is done.
	records logs.Group
	parsed  *Line
}

// Reader yields the items of files, folders and standard input, holding only a few at a time.
type Reader struct {
	Stdin io.Reader
	// Batch takes the items in order, but traces last, one batch at a time on a goroutine of its own.
	// It is called whenever the input pauses, too.
	Batch func([]Item) error
	// Jobs is how many records are parsed at once; 0 is one for each core.
	Jobs int
	// PassedOver lists, after Read, the JSON files in folders that held no conversation.
	PassedOver []string

	file          fileState
	gatherer      logs.Gatherer
	unsifted, due batch
	empty         source.Errors
	// working gives the error of the Batch that is under way, if one is.
	working chan error
}

// Read reads each path; none, or "-", is standard input. In a folder, what holds no conversation is passed over.
func (r *Reader) Read(paths []string) (err error) {
	if len(paths) == 0 {
		paths = []string{"-"}
	}
	r.gatherer.Emit = r.emitConversation
	for i := 0; i < len(paths) && err == nil; i++ {
		if paths[i] == "-" {
			err = r.readStream("stdin", r.Stdin, named)
		} else {
			err = r.readPath(paths[i])
		}
	}
	if stopped, is := errors.AsType[batchError](err); is {
		return stopped.error
	}
	return errors.Join(r.gatherer.End(), r.flush(), r.empty.Err(), err)
}

func (r *Reader) readPath(root string) error {
	if info, err := os.Stat(root); err != nil || !info.IsDir() {
		return r.readFile(root, named)
	}
	return filepath.WalkDir(root+string(filepath.Separator), func(path string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		switch filepath.Ext(strings.TrimSuffix(strings.ToLower(path), ".gz")) {
		case ".jsonl", ".ndjson":
			return r.readFile(path, foundLines)
		case ".json":
			return r.readFile(path, foundJSON)
		case ".yaml", ".yml", ".har":
			return r.readFile(path, foundCassette)
		}
		return nil
	})
}

func (r *Reader) readFile(path string, origin origin) error {
	file, err := os.Open(path)
	if err != nil {
		return fmt.Errorf("%s: cannot be read: %w", path, errors.Unwrap(err))
	}
	defer file.Close()
	return r.readStream(filepath.ToSlash(path), file, origin)
}

func (r *Reader) readStream(name string, stream io.Reader, origin origin) error {
	r.file = fileState{origin: origin, mayPause: true}
	if file, is := stream.(*os.File); is {
		info, err := file.Stat()
		r.file.mayPause = err != nil || !info.Mode().IsRegular()
	}
	const bufferBytes = 64 << 10
	buffered := bufio.NewReaderSize(stream, bufferBytes)
	r.file.undecoded = buffered
	stream = buffered
	if isGzip(buffered) {
		unpacked, err := gzip.NewReader(buffered)
		if err != nil {
			return fmt.Errorf("%s: cannot be unpacked: %w", name, err)
		}
		stream, r.file.mayPause = unpacked, false
	}
	err := r.readText(name, source.Narrow(stream))
	if _, stopped := errors.AsType[batchError](err); stopped {
		return err
	}
	return errors.Join(r.endFile(name), err)
}

func isGzip(reader *bufio.Reader) bool {
	start, _ := reader.Peek(2)
	return string(start) == "\x1f\x8b"
}

func (r *Reader) readText(name string, reader *bufio.Reader) error {
	var head strings.Builder
	for strings.TrimSpace(head.String()) == "" {
		line, err := readLine(reader, limits.FileBytes)
		if head.WriteString(line); errors.Is(err, io.EOF) {
			break
		} else if err != nil {
			return fmt.Errorf("%s:1:1: %w", name, err)
		}
	}
	if first, err := value.ParseAround(head.String(), isArguments); err == nil && r.file.origin != foundCassette &&
		isLine(first) {
		return r.readLines(name, head.String(), reader)
	}
	if n, err := io.Copy(&head, io.LimitReader(reader, limits.FileBytes+1)); err != nil {
		return fmt.Errorf("%s: cannot be read: %w", name, err)
	} else if n > limits.FileBytes {
		return fmt.Errorf(
			"%s:1:1: the input is not JSON Lines, and is larger than the limit of %d MiB; put each record on one line",
			name, limits.FileBytes>>20,
		)
	}
	return r.readWhole(name, head.String())
}

// isLine reports whether a file's first line opens JSON Lines, and is not a whole cassette or a list of records.
func isLine(first *value.Value) bool {
	return first.Kind == value.Object && !looksLikeCassette(first) || logs.IsMessageList(first)
}

func looksLikeCassette(v *value.Value) bool {
	return v.Get("log").Get("entries") != nil || v.Get("interactions") != nil || v.Get("http_interactions") != nil
}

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

// readLines reads the lines of head, which may be "", and then the reader's.
func (r *Reader) readLines(name, head string, reader *bufio.Reader) error {
	for number := 1; ; number++ {
		var err error
		line, rest, _ := strings.Cut(head, "\n")
		if head == "" {
			line, err = readLine(reader, limits.LineBytes)
		}
		head = rest
		if err != nil && !errors.Is(err, io.EOF) {
			return fmt.Errorf("%s:%d:1: %w", name, number, err)
		}
		// Files that were joined end to end may each bring a byte order mark.
		line = strings.TrimPrefix(line, "\uFEFF")
		if strings.TrimSpace(line) != "" {
			if err := r.add(
				Item{Place: source.Place{File: name, Line: number, Col: 1}, Text: line},
				len(line),
			); err != nil {
				return err
			}
		}
		if err != nil {
			return nil
		}
		// A program that feeds one line and waits for its verdict must get it.
		if r.file.mayPause && head == "" && reader.Buffered()+r.file.undecoded.Buffered() == 0 {
			if err := r.pause(); err != nil {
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
