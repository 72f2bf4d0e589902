package terminal

import (
	"fmt"
	"io"
)

// StatusLine keeps a line of progress at the foot of a terminal, and writes nothing to anything else.
type StatusLine struct {
	stream  io.Writer
	visible bool
}

// NewStatusLine returns the status line of a stream.
func NewStatusLine(stream io.Writer) *StatusLine {
	if !IsTerminal(stream) {
		stream = io.Discard
	}
	return &StatusLine{stream: stream}
}

// Show writes the line. It must hold only callpact's own words and figures.
func (l *StatusLine) Show(text string) {
	l.visible = true
	fmt.Fprint(l.stream, "\r", text)
}

// Clear takes the line away, so that others can be printed.
func (l *StatusLine) Clear() {
	if l.visible {
		fmt.Fprint(l.stream, "\r\x1b[K")
	}
	l.visible = false
}
