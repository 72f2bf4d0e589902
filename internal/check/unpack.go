package check

import (
	"archive/zip"
	"bufio"
	"compress/gzip"
	"encoding/binary"
	"fmt"
	"io"
	"path/filepath"
	"strings"

	"github.com/callpact/callpact/internal/base/limits"
	"github.com/callpact/callpact/internal/base/source"
	"github.com/callpact/callpact/internal/base/spool"
	"github.com/klauspost/compress/zstd"
)

// unpacked returns what a stream holds under gzip or zstd, or else the stream.
func unpacked(stream *bufio.Reader) (io.ReadCloser, error) {
	switch packingOf(stream) {
	case gzipMark:
		return gzip.NewReader(stream)
	case zstdMark:
		decoder, err := newZstd(stream)
		if err != nil {
			return nil, err
		}
		return decoder.IOReadCloser(), nil
	case collectorMark:
		decoder, err := newZstd(nil)
		return &messages{packed: stream, decoder: decoder}, err
	}
	return io.NopCloser(stream), nil
}

const gzipMark, zstdMark, collectorMark = "\x1f\x8b", "\x28\xb5", "length, then zstd"

// packingOf returns the mark that a packed stream starts with, or "".
func packingOf(stream *bufio.Reader) string {
	start, _ := stream.Peek(len(gzipMark))
	if mark := string(start); mark == gzipMark || mark == zstdMark {
		return mark
	}
	if len(start) > 0 && start[0] < '\t' { // no text starts so, and a pipe is not kept waiting for more
		start, _ = stream.Peek(lengthBytes + len(zstdMark))
		if strings.HasSuffix(string(start), zstdMark) {
			return collectorMark
		}
	}
	return ""
}

func newZstd(stream io.Reader) (*zstd.Decoder, error) {
	return zstd.NewReader(stream, zstd.WithDecoderMaxWindow(limits.LineBytes), zstd.WithDecoderConcurrency(1))
}

// lengthBytes is the size of the length before each message in a collector's packed file.
const lengthBytes = 4

// messages reads such a file as a line for each message.
type messages struct {
	packed  io.Reader
	decoder *zstd.Decoder
	// line is the rest of the message at hand, or nil.
	line io.Reader
}

func (m *messages) Read(p []byte) (int, error) {
	if m.line == nil {
		var length uint32
		if err := binary.Read(m.packed, binary.BigEndian, &length); err != nil {
			return 0, err
		}
		if err := m.decoder.Reset(io.LimitReader(m.packed, int64(length))); err != nil {
			return 0, err
		}
		m.line = io.MultiReader(m.decoder, strings.NewReader("\n"))
	}
	n, err := m.line.Read(p)
	if err == io.EOF {
		m.line = nil
		return n, nil
	}
	return n, err
}

func (m *messages) Close() error {
	m.decoder.Close()
	return nil
}

// readEval reads one of Inspect's archives. A sample's number in it stands for its line.
func (r *Reader) readEval(path string) error {
	name := filepath.ToSlash(path)
	archive, err := zip.OpenReader(path)
	if err != nil {
		return fmt.Errorf("%s: cannot be unpacked: %w; let `inspect log convert` write it as JSON", name, err)
	}
	defer archive.Close()
	archive.RegisterDecompressor(zstd.ZipMethodWinZip, zstd.ZipDecompressor())
	latest := map[string]*zip.File{} // a sample that ran again is added, and its first run stays
	for _, file := range archive.File {
		latest[file.Name] = file
	}
	r.file = fileState{origin: named}
	number := 0
	for _, file := range archive.File {
		if latest[file.Name] != file || !strings.HasPrefix(file.Name, "samples/") || file.FileInfo().IsDir() {
			continue
		}
		number++
		text, err := textOf(file)
		if err != nil {
			return fmt.Errorf("%s:%d:1: cannot be unpacked: %w", name, number, err)
		}
		if err := r.add(Item{Place: source.Place{File: name, Line: number, Col: 1}, Text: text}, len(text)); err != nil {
			return err
		}
	}
	if number == 0 {
		return fmt.Errorf("%s: holds no samples; run the eval without --no-log-samples", name)
	}
	return r.endFile(name)
}

func textOf(file *zip.File) (string, error) {
	if file.UncompressedSize64 > limits.ConversationBytes { // the reader refuses more than is stated
		return "", fmt.Errorf("the sample is larger than the limit of %d MiB", limits.ConversationBytes>>20)
	}
	stream, err := file.Open()
	if err != nil {
		return "", err
	}
	defer stream.Close()
	return spool.ReadAll(stream, limits.ConversationBytes)
}
