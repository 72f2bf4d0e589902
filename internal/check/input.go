// Package check gives verdicts for calls, results and exchanges that are in no workspace.
package check

import (
	"bufio"
	"cmp"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"

	"github.com/callpact/callpact/internal/base/limits"
	"github.com/callpact/callpact/internal/base/source"
	"github.com/callpact/callpact/internal/base/spool"
	"github.com/callpact/callpact/internal/base/value"
	"github.com/callpact/callpact/internal/format/logs"
	"github.com/callpact/callpact/internal/protocol/wire"
)

// Item is one line of input, one conversation of a log, or one whole cassette.
type Item struct {
	Place source.Place
	// Text is the JSON of a line or a conversation, still to be parsed.
	Text      string
	Exchanges []wire.Exchange

	// records are a conversation's, and single is Text, parsed, once that is known to be one call, text or exchange.
	records logs.Group
	single  *value.Value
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
	faults        source.Errors
	// working gives the error of the Batch that is under way, if one is.
	working chan error
}

// Read reads each path; none, or "-", is standard input. In a folder, what holds no conversation is passed over.
func (r *Reader) Read(paths []string) (err error) {
	if len(paths) == 0 {
		paths = []string{"-"}
	}
	r.gatherer.Emit = r.emitConversation
	r.gatherer.Refuse = r.refuse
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
	return errors.Join(r.gatherer.End(), r.flush(), r.faults.Err(), err)
}

func (r *Reader) refuse(fault *source.Error) {
	if !r.faults.Full() {
		r.faults = append(r.faults, fault)
	}
}

func (r *Reader) readFile(path string, origin origin) error {
	if strings.EqualFold(filepath.Ext(path), ".eval") {
		return r.readEval(path)
	}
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
	r.file.mayPause = r.file.mayPause && packingOf(buffered) == ""
	plain, err := unpacked(buffered)
	if err != nil {
		return fmt.Errorf("%s: cannot be unpacked: %w", name, err)
	}
	defer plain.Close()
	err = r.readText(name, source.Narrow(plain))
	if _, stopped := errors.AsType[batchError](err); stopped {
		return err
	}
	return errors.Join(r.endFile(name), err)
}

func (r *Reader) readText(name string, reader *bufio.Reader) error {
	limit := source.LimitFor(name)
	head, err := readHead(reader, limit)
	if err != nil {
		return fmt.Errorf("%s:1:1: %w", name, err)
	}
	if r.file.origin != foundCassette {
		if first, err := value.ParseAround(head, isArguments); err == nil && isLine(first) {
			return r.readLines(name, head, reader)
		}
	}
	text, err := spool.ReadAll(io.MultiReader(strings.NewReader(head), reader), limit)
	if errors.Is(err, spool.ErrTooLarge) {
		const words = "%s:1:1: the input is not JSON Lines, and is larger than the limit of %d MiB; " +
			"put each record on one line"
		return fmt.Errorf(words, name, limit>>20)
	}
	if err != nil {
		return fmt.Errorf("%s: cannot be read: %w", name, err)
	}
	return r.readWhole(name, text)
}

// readHead returns the first line that is not blank, with a line end for each that came before it.
func readHead(reader *bufio.Reader, limit int) (string, error) {
	for blank := 0; blank <= limits.LineBytes; blank++ {
		line, err := readLine(reader, limit)
		if errors.Is(err, io.EOF) || err == nil && strings.TrimSpace(line) != "" {
			return strings.Repeat("\n", blank) + line, nil
		}
		if err != nil {
			return "", err
		}
	}
	return "", fmt.Errorf("the input opens with more than the limit of %d MiB of blank lines", limits.LineBytes>>20)
}

// isLine reports whether a file's first line opens JSON Lines, and is not a whole cassette or a list of records.
func isLine(first *value.Value) bool {
	return first.Kind == value.Object && !looksLikeCassette(first) || logs.IsMessageList(first)
}

func looksLikeCassette(v *value.Value) bool {
	return v.Get("log").Get("entries") != nil || v.Get("interactions") != nil || v.Get("http_interactions") != nil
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
	part, err := reader.ReadSlice('\n')
	if !errors.Is(err, bufio.ErrBufferFull) {
		return string(part), err
	}
	var long spool.Spool
	defer long.Close()
	for {
		if _, err := long.Write(part); err != nil {
			return "", err
		}
		if long.Size() > int64(limit) {
			return "", fmt.Errorf("the line is longer than the limit of %d MiB; shorten it", limit>>20)
		}
		if !errors.Is(err, bufio.ErrBufferFull) {
			line, failure := long.Text(0, int(long.Size()))
			return line, cmp.Or(failure, err)
		}
		part, err = reader.ReadSlice('\n')
	}
}
