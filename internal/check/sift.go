package check

import (
	"bufio"
	"context"
	"regexp"
	"strings"

	"github.com/callpact/callpact/internal/base/limits"
	"github.com/callpact/callpact/internal/base/parallel"
	"github.com/callpact/callpact/internal/base/source"
	"github.com/callpact/callpact/internal/base/value"
	"github.com/callpact/callpact/internal/format/logs"
)

// origin is how a file came to be read, which decides what is a fault in it.
type origin uint8

const (
	named origin = iota
	foundLines
	// foundJSON counts only if it is a cassette or a log, since folders hold much other JSON.
	foundJSON
	foundCassette
)

type fileState struct {
	origin origin
	// mayPause marks a stream that a program may be feeding.
	mayPause bool
	// undecoded holds the bytes that have arrived and are not yet text.
	undecoded *bufio.Reader
	// isLog says that a record was a log's, and hasItems that one was of any use.
	hasRecords, isLog, hasItems bool
	// strays are the records of a foundJSON that came before it showed itself to be a log.
	strays []Item
}

type batch struct {
	items []Item
	bytes int
}

// add reports whether the batch is full.
func (b *batch) add(item Item, size int) bool {
	// Long records come in larger batches, or cores would wait for the last of a few.
	const batchBytes, fewItems = 256 << 10, 48
	b.items = append(b.items, item)
	b.bytes = b.bytes + size
	return b.bytes >= batchBytes && len(b.items) >= fewItems || b.bytes >= 8*batchBytes
}

func (b *batch) take() (items []Item) {
	if len(b.items) == 0 {
		return nil
	}
	items, *b = b.items, batch{items: make([]Item, 0, len(b.items)+len(b.items)/8)}
	return items
}

// batchError is one of Batch's, after which nothing more is read or given.
type batchError struct{ error }

func (e batchError) Unwrap() error { return e.error }

// add takes a record as it was read.
func (r *Reader) add(item Item, size int) error {
	if r.unsifted.add(item, size) {
		return r.sift()
	}
	return nil
}

// sift gives the pieces of logs to the gatherer, and lets all other records pass in their turn.
func (r *Reader) sift() error {
	items := r.unsifted.take()
	pieces := make([][]logs.Piece, len(items))
	siftSpan := func(start, end int) {
		for i := start; i < end; i++ {
			pieces[i] = items[i].sift()
		}
	}
	_ = parallel.Spans(context.Background(), r.Jobs, len(items), itemsAtOnce, siftSpan) // that context never ends
	for i, item := range items {
		r.file.hasRecords = true
		if pieces[i] == nil && item.Exchanges == nil && r.file.origin == foundJSON && !r.file.isLog &&
			!item.isMisencodedLog() {
			if len(r.file.strays) <= maxStrays {
				r.file.strays = append(r.file.strays, item)
			}
		} else if pieces[i] == nil {
			if err := r.pass(item); err != nil {
				return err
			}
		} else if err := r.gather(pieces[i]); err != nil {
			return err
		}
	}
	return nil
}

const maxStrays = 1000

// outline parses as much as sifting needs. A long conversation with an id is placed by that alone.
func (item *Item) outline() (Line, error) {
	const long = 2 << 10
	if len(item.Text) > long && strings.Contains(item.Text, `messages"`) { // a quote is too common to start a search
		line, err := parseJSON(*item, func(key string, depth int) bool { return depth == 2 && key == "" })
		if err == nil && line.Get("id").Given() && line.Get("messages").Is(value.Array) && !line.isSingle() &&
			logs.IsLine(line.Value) {
			return line, nil
		}
	}
	return parseJSON(*item, isArguments)
}

// sift returns the pieces of a log that the item is, each with its place, or else nil.
func (item *Item) sift() []logs.Piece {
	if item.Exchanges != nil {
		return nil
	}
	line, err := item.outline()
	if err != nil {
		return nil // ParseLine says why
	}
	if line.isSingle() {
		item.single = line.Value
		return nil
	}
	pieces, file := logs.Sift(line.Value), source.File{Text: line.text}
	for i := range pieces {
		pieces[i].Place = item.Place
		if pieces[i].Offset == 0 {
			continue
		}
		if within := file.Place(pieces[i].Offset); within.Line > 1 {
			pieces[i].Place.Line, pieces[i].Place.Col = item.Place.Line+within.Line-1, within.Col
		} else {
			pieces[i].Place.Col += within.Col - 1
		}
	}
	return pieces
}

func (r *Reader) gather(pieces []logs.Piece) (err error) {
	for _, stray := range r.file.strays {
		if err := r.pass(stray); err != nil {
			return err
		}
	}
	r.file.isLog, r.file.strays = true, nil
	for i := 0; i < len(pieces) && err == nil; i++ {
		if p := pieces[i]; p.Unknown() {
			err = r.pass(Item{Place: p.Place, Text: p.Text})
		} else {
			r.file.hasItems = r.file.hasItems || !p.Idle()
			err = r.gatherer.Add(p)
		}
	}
	return err
}

func (r *Reader) pass(item Item) error {
	// Parsed JSON takes several times the room of its text.
	const parsedFactor = 8
	size := len(item.Text)
	r.file.hasItems = true
	if item.Exchanges != nil {
		size = limits.LineBytes
	}
	if !r.gatherer.HoldsLines() {
		return r.emit(item, size)
	}
	return r.gatherer.InTurn(parsedFactor*size, func() error { return r.emit(item, size) })
}

func (r *Reader) emitConversation(records logs.Group) error {
	text := records.Text()
	return r.emit(Item{Place: records[0].Place, Text: text, records: records}, len(text))
}

func (r *Reader) emit(item Item, size int) error {
	if r.due.add(item, size) {
		return r.dispatch()
	}
	return nil
}

// dispatch hands the items that are due to Batch, and goes on reading while that works.
func (r *Reader) dispatch() error {
	if err := r.await(); err != nil {
		return err
	}
	if items := r.due.take(); len(items) > 0 {
		working := make(chan error, 1)
		r.working = working
		go func() { working <- r.Batch(items) }()
	}
	return nil
}

func (r *Reader) await() error {
	working := r.working
	r.working = nil
	if working != nil {
		if err := <-working; err != nil {
			return batchError{err}
		}
	}
	return nil
}

func (r *Reader) flush() error {
	if err := r.dispatch(); err != nil {
		return err
	}
	return r.await()
}

func (r *Reader) pause() error {
	for _, step := range []func() error{r.sift, r.gatherer.Pause, r.flush} {
		if err := step(); err != nil {
			return err
		}
	}
	return nil
}

func (r *Reader) endFile(name string) error {
	if err := r.sift(); err != nil {
		return err
	}
	switch {
	case r.file.hasItems || !r.file.hasRecords:
	case r.file.origin == named:
		r.faults = append(r.faults, &source.Error{
			Place: source.Place{File: name, Line: 1, Col: 1},
			Message: "the file holds no conversation: none of its records is about a model or a tool; " +
				"of spans, export those that have GenAI or OpenInference attributes",
		})
	default:
		r.PassedOver = append(r.PassedOver, name)
	}
	return r.gatherer.EndFile()
}

var logKeys = regexp.MustCompile(`"(messages|role|resourceSpans|span_?[iI]d|observations|run_type|tool_calls|custom_id|@message)"`)

// looksLikeLog passes over NUL bytes, so that a log in UTF-16 without a mark is refused and not left out.
func looksLikeLog(text string) bool { return logKeys.MatchString(strings.ReplaceAll(text, "\x00", "")) }

func (item *Item) isMisencodedLog() bool {
	return source.NotUTF8(item.Text) != nil && looksLikeLog(item.Text)
}

// unlessStray drops the fault of a broken file in a folder, unless it looks like a log.
func (r *Reader) unlessStray(text string, fault error) error {
	if r.file.origin == foundJSON && !looksLikeLog(text) {
		r.file.hasRecords = true
		return nil
	}
	return fault
}
