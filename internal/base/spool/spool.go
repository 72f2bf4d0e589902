// Package spool holds text that must wait, in memory while it is small and then in a temporary file.
package spool

import (
	"errors"
	"fmt"
	"io"
	"os"
	"strings"
)

// inMemory is how much a Spool holds before it takes a file.
const inMemory = 16 << 20

// Spool only grows. The zero value is empty, and one that was written to must be closed.
type Spool struct {
	// recent are the bytes after those in the file.
	recent []byte
	file   *os.File
	filed  int64
}

// Size returns how many bytes it holds, which is where the next will stand.
func (s *Spool) Size() int64 { return s.filed + int64(len(s.recent)) }

// Write adds bytes.
func (s *Spool) Write(bytes []byte) (int, error) {
	s.recent = append(s.recent, bytes...)
	return len(bytes), s.spill()
}

// Add adds a text.
func (s *Spool) Add(text string) error {
	s.recent = append(s.recent, text...)
	return s.spill()
}

func (s *Spool) spill() (err error) {
	if len(s.recent) < inMemory {
		return nil
	}
	if s.file == nil {
		s.file, err = os.CreateTemp("", "callpact-spool-")
		if err != nil {
			return noRoom(err)
		}
		_ = os.Remove(s.file.Name()) // so that a kill leaves nothing; where that is refused, Close removes it
	}
	if _, err := s.file.Write(s.recent); err != nil {
		return noRoom(err)
	}
	s.filed += int64(len(s.recent))
	s.recent = s.recent[:0]
	return nil
}

func noRoom(err error) error {
	return fmt.Errorf("large input needs a temporary file: %w; set TMPDIR to a folder with room", err)
}

// Text returns the bytes at an offset.
func (s *Spool) Text(offset int64, size int) (string, error) {
	var text strings.Builder
	text.Grow(size)
	if filed := min(int64(size), s.filed-offset); filed > 0 {
		if _, err := io.Copy(&text, io.LimitReader(io.NewSectionReader(s.file, offset, filed), filed)); err != nil {
			return "", noRoom(err)
		}
	}
	if end := offset + int64(size) - s.filed; end > 0 {
		text.Write(s.recent[max(0, offset-s.filed):end])
	}
	return text.String(), nil
}

// Close empties it.
func (s *Spool) Close() {
	if s.file != nil {
		_ = s.file.Close()
		_ = os.Remove(s.file.Name())
	}
	*s = Spool{}
}

// ErrTooLarge is for a stream past the limit that ReadAll was given.
var ErrTooLarge = errors.New("the input is too large")

// ReadAll reads a stream of up to limit bytes. It refuses a longer one in little memory.
func ReadAll(stream io.Reader, limit int) (string, error) {
	var s Spool
	defer s.Close()
	if _, err := io.Copy(&s, io.LimitReader(stream, int64(limit)+1)); err != nil {
		return "", err
	}
	if s.Size() > int64(limit) {
		return "", ErrTooLarge
	}
	return s.Text(0, int(s.Size()))
}
